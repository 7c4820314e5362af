/** What each write mode means, and the plan that carries it out. Nothing here does I/O. */
@NullMarked
package matrixonewriter.conflict;

import org.jspecify.annotations.NullMarked;
