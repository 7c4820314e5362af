/** Batches: filling, settling conflicts, isolating bad rows and committing. */
@NullMarked
package matrixonewriter.write;

import org.jspecify.annotations.NullMarked;
