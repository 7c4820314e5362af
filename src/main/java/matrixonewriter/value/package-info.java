/** One codec per column type: it checks a value and converts it once, for both ways of sending. */
@NullMarked
package matrixonewriter.value;

import org.jspecify.annotations.NullMarked;
