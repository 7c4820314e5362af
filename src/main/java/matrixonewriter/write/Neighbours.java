package matrixonewriter.write;

import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import matrixonewriter.send.Routes;
import matrixonewriter.server.Fault;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether other sessions have lately had to wait for a lock, so that batches should be short. */
final class Neighbours {
  private static final Logger LOG = LoggerFactory.getLogger(Neighbours.class);
  private static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(5);
  private static final long UNNOTICED_NANOS = TimeUnit.MILLISECONDS.toNanos(30);
  private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(40);

  private final boolean blocksOthers;
  private final boolean mayCross;
  private volatile boolean visible;
  private volatile boolean waiting;
  private final SinkRuntime runtime;
  private volatile long presentUntil;

  Neighbours(Routes routes, boolean blocksOthers, SinkRuntime runtime) {
    this.runtime = runtime;
    presentUntil = runtime.nanoTime();
    this.blocksOthers = blocksOthers;
    mayCross = routes.lock != null && routes.lock.mayCrossOthers();
    visible = routes.layout.dialect.has(Trait.SHOWS_LOCK_WAITS);
  }

  /** Where waits cannot be seen, they are assumed. */
  boolean arePresent() {
    return blocksOthers && (!visible || presentUntil - runtime.nanoTime() > 0);
  }

  /** Runs just before a commit, when whoever came during the batch is still waiting. */
  void look(TargetConnection connection, long lockedNanos) throws SQLException {
    if (!blocksOthers
        || !visible
        || (!mayCross && (arePresent() || lockedNanos < UNNOTICED_NANOS))) {
      return;
    }
    try {
      waiting =
          connection.queryNumber("SELECT COUNT(*) FROM mo_locks() AS l WHERE lock_wait <> ''") > 0;
    } catch (SQLException e) {
      visible = Fault.isConnectionLost(e);
      // The error may have ended the transaction.
      throw new SQLException("the server's lock waits could not be read", Fault.TRY_AGAIN, e);
    }
    if (waiting) {
      presentUntil = runtime.nanoTime() + MEMORY_NANOS;
      LOG.debug("Other sessions wait for locks, so batches stay short");
    }
  }

  /** Where the next load could deadlock with a session that was waiting, lets that one finish. */
  void giveWay() {
    if (mayCross && waiting) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }
}
