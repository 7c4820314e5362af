package matrixonewriter.server;

import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Table;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the server write a table's rows from memory to its disk, for {@link
 * Trait#LARGE_DELETE_MISPLACES_NULLS}. That takes half a second if there are any, so it runs in the
 * background. Only an administrator may ask for it.
 */
public final class TableFlush {
  /** Well below the 5,000 at which the fault starts, since plain indexes are not known here. */
  private static final int HARMLESS_ENTRIES = 2000;

  private static final Logger LOG = LoggerFactory.getLogger(TableFlush.class);

  private final Server server;
  private final TableName table;
  private volatile boolean wanted;
  private @Nullable CompletableFuture<Boolean> first;
  private volatile CompletableFuture<Boolean> latest = CompletableFuture.completedFuture(true);

  /** It does nothing unless the caller {@code removesRows} from a table that can hold a NULL. */
  public TableFlush(Server server, Dialect dialect, Table table, boolean removesRows) {
    this.server = server;
    this.table = table.name;
    wanted =
        removesRows
            && dialect.has(Trait.LARGE_DELETE_MISPLACES_NULLS)
            && table.columns.stream().anyMatch(column -> column.nullable);
  }

  /** What the server deletes with so many rows: each once for the table, and once for each key. */
  public static long entries(Table table, long rows) {
    return rows * (1 + table.keys.size());
  }

  /** Whether a transaction that deletes so many {@link #entries} needs a flush. */
  public static boolean isNeeded(long entries) {
    return entries >= HARMLESS_ENTRIES;
  }

  /** Starts a flush unless one is running. */
  public synchronized void start() {
    if (wanted && latest.isDone()) {
      latest = Threads.inBackground("table-flush", this::flush);
    }
  }

  /** Waits for the flush that is running, if one is. */
  public void await() {
    Threads.await(latest);
  }

  /** Gives the first flush, and starts it if there has been none. */
  public synchronized CompletableFuture<Boolean> startOnce() {
    if (first == null) {
      start();
      first = latest;
    }
    return first;
  }

  private boolean flush() {
    try {
      server.withRollback(connection ->
          connection.query(
              "SELECT mo_ctl('dn', 'flush', ?)", table.database() + "." + table.name()));
      return true;
    } catch (SQLException e) {
      wanted = Fault.of(e) == Fault.TRANSIENT;
      LOG.debug("{} was not flushed: {}", table, server.secrets.describe(e));
      return false;
    }
  }
}
