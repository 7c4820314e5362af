/** MySQL and MariaDB as sources. */
@NullMarked
package matrixonewriter.source.mysql;

import org.jspecify.annotations.NullMarked;
