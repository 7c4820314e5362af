/** Moves a whole database, and keeps it equal to its source: the work of migrate and sync. */
@NullMarked
package matrixonewriter.migration;

import org.jspecify.annotations.NullMarked;
