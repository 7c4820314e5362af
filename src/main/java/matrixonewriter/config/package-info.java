/** The job's parameters, parsed once into an immutable value. */
@NullMarked
package matrixonewriter.config;

import org.jspecify.annotations.NullMarked;
