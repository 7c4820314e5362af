/** What can be learnt about a DataX reader's records, and what its drivers do to values. */
@NullMarked
package matrixonewriter.reader;

import org.jspecify.annotations.NullMarked;
