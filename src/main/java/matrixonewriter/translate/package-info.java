/** Turns a source's expressions and queries into the target's SQL. */
@NullMarked
package matrixonewriter.translate;

import org.jspecify.annotations.NullMarked;
