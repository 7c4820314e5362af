/** Staging tables, and the one transaction that applies their rows. */
@NullMarked
package matrixonewriter.commit;

import org.jspecify.annotations.NullMarked;
