/** Compares a source's tables with their copies, value by value. */
@NullMarked
package matrixonewriter.verify;

import org.jspecify.annotations.NullMarked;
