/** A job's life: checks, the user's SQL, tasks, publishing, status, reject files and the log. */
@NullMarked
package matrixonewriter.job;

import org.jspecify.annotations.NullMarked;
