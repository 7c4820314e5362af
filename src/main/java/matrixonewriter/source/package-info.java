/** Reads a database exactly and at one instant, whichever engine it is. */
@NullMarked
package matrixonewriter.source;

import org.jspecify.annotations.NullMarked;
