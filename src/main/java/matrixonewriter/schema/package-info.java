/** The one model of a table, for sources and targets alike. */
@NullMarked
package matrixonewriter.schema;

import org.jspecify.annotations.NullMarked;
