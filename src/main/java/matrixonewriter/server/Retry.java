package matrixonewriter.server;

import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import matrixonewriter.config.Secrets;
import matrixonewriter.config.WriterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats work through transient faults, with growing pauses, for a bounded time. */
public final class Retry {
  /** Work that is safe to do again. */
  public interface Attempt<T> {
    T run() throws SQLException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(Retry.class);
  private static final long FIRST_PAUSE_MILLIS = 20;
  private static final long LONGEST_PAUSE_MILLIS = 5000;

  private final Duration patience;
  private final Secrets secrets;
  private final StopSignal stop;
  private final AtomicLong count = new AtomicLong();

  public Retry(Duration patience, Secrets secrets, StopSignal stop) {
    this.patience = patience;
    this.secrets = secrets;
    this.stop = stop;
  }

  /** For work that any lasting error should end the job over. */
  public <T> T run(String what, Attempt<T> attempt) {
    try {
      return attempt(what, attempt);
    } catch (SQLException e) {
      throw new WriterException(what + " failed", e);
    }
  }

  /** Passes on the errors that are not transient, for the caller to judge. */
  public <T> T attempt(String what, Attempt<T> attempt) throws SQLException {
    long firstFailure = 0;
    long pause = FIRST_PAUSE_MILLIS;
    for (int failures = 1; ; failures++) {
      stop.check();
      try {
        return attempt.run();
      } catch (SQLException e) {
        if (Fault.of(e) != Fault.TRANSIENT) {
          throw e;
        }
        stop.check();
        firstFailure = failures == 1 ? System.nanoTime() : firstFailure;
        if (System.nanoTime() - firstFailure > patience.toNanos()) {
          throw new WriterException(
              what + " still failed after " + patience.toMillis() / 1000 + " s of retries", e);
        }
        count.incrementAndGet();
        // Writers that collided should not come back together.
        long millis = pause + ThreadLocalRandom.current().nextLong(pause / 2);
        LOG.warn("{}: retry {} in {} ms after: {}", what, failures, millis, secrets.describe(e));
        stop.sleep(millis);
        pause = Math.min(pause * 2, LONGEST_PAUSE_MILLIS);
      }
    }
  }

  public long count() {
    return count.get();
  }
}
