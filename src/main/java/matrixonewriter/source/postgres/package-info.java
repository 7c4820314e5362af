/** PostgreSQL as a source. */
@NullMarked
package matrixonewriter.source.postgres;

import org.jspecify.annotations.NullMarked;
