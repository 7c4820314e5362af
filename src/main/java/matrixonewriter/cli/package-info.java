/** The commands of the plugin's jar: their options, output and exit status. */
@NullMarked
package matrixonewriter.cli;

import org.jspecify.annotations.NullMarked;
