/** What the job's reader reads: its schema, and how each source type is stored and read. */
@NullMarked
package matrixonewriter.source;

import org.jspecify.annotations.NullMarked;
