package matrixonewriter.server;

import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps writes away from a node that would confirm a commit and store nothing. See {@link
 * Trait#FORGETS_COMMITS_AFTER_RESTART}.
 *
 * <p>Such a node does not know where the storage is, and a transaction keeps what its node knew
 * when it began. So the check comes before a transaction, and no commit has to be doubted
 * afterwards.
 */
final class StorageCheck {
  /**
   * For this long a node still knows where the storage is. Even an empty one takes three times as
   * long to restart.
   */
  private static final long FRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

  /** By itself, a node asks this often where the storage is. */
  private static final long REFRESH_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final String EXACT_STATISTICS = "SET mo_table_stats.force_update = ";

  /** What is known of one connection's node. */
  static final class State {
    private boolean checked;
    private boolean hasStored;
    private boolean asksStorage;
    private long checkedAt;
  }

  private final TrialTables trials;
  private volatile long settledAt = System.nanoTime();
  private volatile long vouchedUntil = System.nanoTime();

  StorageCheck(TrialTables trials) {
    this.trials = trials;
  }

  /** The server may be restarting. */
  void noteLostConnection() {
    settledAt = System.nanoTime() + REFRESH_NANOS;
    vouchedUntil = System.nanoTime();
  }

  /** A connection has just been answered, so its node has not restarted since it was checked. */
  void noteAnswer(TargetConnection connection) {
    if (connection.storage.hasStored) {
      vouchedUntil = System.nanoTime() + 2 * FRESH_NANOS;
    }
  }

  /**
   * Returns if the connection's next transaction will be stored, and otherwise throws a transient
   * error. A connection for batches may be left in that transaction.
   */
  void require(TargetConnection connection, ServerInfo server, boolean forBatches)
      throws SQLException {
    State state = connection.storage;
    if (!server.dialect.has(Trait.FORGETS_COMMITS_AFTER_RESTART)
        || (forBatches && beginsInTime(connection, state))) {
      return;
    }
    boolean oneNode = false;
    if (!state.checked || System.nanoTime() - state.checkedAt > 2 * FRESH_NANOS) {
      // This makes the node ask at once where the storage is.
      oneNode = connection.query("SHOW BACKEND SERVERS").size() == 1;
    }
    if (!state.checked) {
      // Sixteen trials would take a short job's time. The only node has had no time to restart.
      state.hasStored =
          (oneNode && vouchedUntil - System.nanoTime() > 0) || trials.prove(connection, server);
      if (!state.hasStored && settledAt - System.nanoTime() > 0) {
        throw notYet(
            "this user may not create a table to try that, so the writer waits 10 s after a lost connection",
            null);
      }
    }
    askStorage(connection, state, forBatches);
    // This transaction began before the node had passed.
    connection.rollback();
    state.checked = true;
    state.checkedAt = System.nanoTime();
  }

  /** A node holds new transactions back while its storage is away, so the clock is read again. */
  private static boolean beginsInTime(TargetConnection connection, State state)
      throws SQLException {
    if (!isFresh(state)) {
      return false;
    }
    connection.execute("SELECT 1");
    if (isFresh(state)) {
      return true;
    }
    connection.rollback();
    return false;
  }

  private static boolean isFresh(State state) {
    return state.checked && System.nanoTime() - state.checkedAt < FRESH_NANOS;
  }

  /**
   * Asks for exact statistics, which any user may. The node then sends the storage a question by
   * the way that commits take. For a view there is nothing to count or to write.
   */
  private static void askStorage(TargetConnection connection, State state, boolean forBatches)
      throws SQLException {
    try {
      if (!state.asksStorage) {
        connection.execute(EXACT_STATISTICS + "yes");
      }
      connection.query("SELECT mo_table_rows('information_schema', 'views')");
      state.asksStorage = forBatches;
      if (!forBatches) {
        connection.execute(EXACT_STATISTICS + "no");
      }
    } catch (SQLException e) {
      if (Fault.isConnectionLost(e)) {
        throw e;
      }
      // Before MatrixOne 4, the lack of an answer shows as an index out of range.
      if (Fault.of(e) == Fault.TRANSIENT
          || String.valueOf(e.getMessage()).contains("index out of range")) {
        throw notYet("it cannot reach its storage", e);
      }
      if (!state.hasStored) {
        throw new SQLException(
            "this server cannot be shown to store a commit unless the user may create and drop a table: "
                + e.getMessage(),
            e);
      }
    }
  }

  static SQLException notYet(String why, @Nullable SQLException cause) {
    return new SQLException(
        "the server has not shown that it stores commits, as after a restart: " + why,
        Fault.TRY_AGAIN,
        cause);
  }
}
