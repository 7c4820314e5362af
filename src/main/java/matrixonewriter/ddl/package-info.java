/** The statements that give a source's table a place in the target. */
@NullMarked
package matrixonewriter.ddl;

import org.jspecify.annotations.NullMarked;
