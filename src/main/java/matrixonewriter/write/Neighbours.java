package matrixonewriter.write;

import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Link;
import matrixonewriter.server.Trait;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether other sessions have lately had to wait for a lock, so that batches should be short. */
final class Neighbours {
  private static final Logger LOG = LoggerFactory.getLogger(Neighbours.class);
  private static final long MEMORY_NANOS = TimeUnit.MINUTES.toNanos(5);

  private static final long UNNOTICED_NANOS = TimeUnit.MILLISECONDS.toNanos(30);

  private final boolean blocksOthers;
  private volatile boolean visible;
  private volatile long presentUntil = System.nanoTime();

  Neighbours(Dialect dialect, boolean blocksOthers) {
    this.blocksOthers = blocksOthers;
    visible = dialect.has(Trait.SHOWS_LOCK_WAITS);
  }

  /** Where waits cannot be seen, they are assumed. */
  boolean arePresent() {
    return blocksOthers && (!visible || presentUntil - System.nanoTime() > 0);
  }

  /** Runs just before a commit, when whoever came during the batch is still waiting. */
  void look(Link link, long lockedNanos) throws SQLException {
    if (!blocksOthers || arePresent() || lockedNanos < UNNOTICED_NANOS) {
      return;
    }
    try {
      if (link.queryNumber("SELECT COUNT(*) FROM mo_locks() AS l WHERE lock_wait <> ''") > 0) {
        presentUntil = System.nanoTime() + MEMORY_NANOS;
        LOG.debug("Other sessions wait for locks, so batches get shorter");
      }
    } catch (SQLException e) {
      visible = Fault.isLinkLost(e);
      // The error may have ended the transaction.
      throw new SQLException("the server's lock waits could not be read", Fault.TRY_AGAIN, e);
    }
  }
}
