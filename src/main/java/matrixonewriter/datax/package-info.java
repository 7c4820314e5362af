/** Thin adapters. The only code that imports DataX. */
@NullMarked
package matrixonewriter.datax;

import org.jspecify.annotations.NullMarked;
