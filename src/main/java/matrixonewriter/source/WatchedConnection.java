package matrixonewriter.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Threads;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A connection that is cut once it has been silent for the source's limit. Counting or sorting a
 * large table is silent too, so a second connection first asks whether the source is at work on it.
 */
final class WatchedConnection implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WatchedConnection.class);
  private static final int LOOKS_IN_LIMIT = 4;

  final SourceConnection connection;
  private final Source source;
  private final Connection jdbc;
  private final ScheduledThreadPoolExecutor timer = Threads.timer("source-watch");
  private volatile String sessionId = "0";
  private volatile @Nullable WriterException verdict;
  private long lastWait;
  private int silentLooks;

  @SuppressWarnings("FutureReturnValueIgnored") // It ends with the timer.
  WatchedConnection(Source source) throws SQLException {
    this.source = source;
    jdbc = source.connect();
    connection = new SourceConnection(source.engine, jdbc);
    long millis = source.silenceLimit.toMillis() / LOOKS_IN_LIMIT;
    timer.scheduleWithFixedDelay(this::look, millis, millis, TimeUnit.MILLISECONDS);
  }

  /** Any query starts a transaction's snapshot, so this comes after that has been chosen. */
  void learnSessionId() throws SQLException {
    sessionId = source.engine.sessionId(connection);
  }

  /** Why the connection was cut, if a new one would do no better. */
  @Nullable WriterException verdict() {
    return verdict;
  }

  private void look() {
    long wait = connection.currentWait();
    silentLooks = wait != 0 && wait == lastWait ? silentLooks + 1 : 0;
    lastWait = wait;
    if (silentLooks < LOOKS_IN_LIMIT) {
      return;
    }
    silentLooks = 0;
    long seconds = source.silenceLimit.toMillis() / 1000;
    String cure = "; run again later, or raise --source-timeout";
    WriterException found = null;
    try (Connection other = source.connect()) {
      other.setNetworkTimeout(Runnable::run, SourceEngine.LOGIN_SECONDS * 1000);
      SourceEngine.Activity activity =
          source.engine.activity(new SourceConnection(source.engine, other), sessionId);
      if (activity == SourceEngine.Activity.WORKING) {
        return;
      }
      if (activity == SourceEngine.Activity.LOCKED) {
        found =
            new LockedSourceException(
                "another session at the source has kept a table locked for "
                    + seconds
                    + " s"
                    + cure);
      }
    } catch (SQLException e) {
      found =
          new WriterException(
              "the source has been silent for "
                  + seconds
                  + " s"
                  + cure
                  + ". A new connection failed too",
              e);
    }
    if (connection.currentWait() == wait) {
      verdict = found;
      abort();
    }
  }

  private void abort() {
    abort(jdbc, work -> Threads.daemon("source-abort", work).start());
  }

  static void abort(Connection jdbc, Executor executor) {
    try {
      jdbc.abort(executor);
    } catch (SQLException e) {
      LOG.trace("The connection was closed already");
    }
  }

  @Override
  public void close() {
    timer.shutdown();
    try {
      // Saying goodbye keeps the source's log clean, but must not wait for a dead server.
      jdbc.setNetworkTimeout(Runnable::run, 1000);
      jdbc.close();
    } catch (SQLException e) {
      abort();
    }
  }
}
