/** Connections and hosts, the catalog, quoting, error classes and retries. */
@NullMarked
package matrixonewriter.server;

import org.jspecify.annotations.NullMarked;
