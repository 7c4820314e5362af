/** The statements that carry rows: bulk loads, prepared batches and key look-ups. */
@NullMarked
package matrixonewriter.send;

import org.jspecify.annotations.NullMarked;
