package matrixonewriter.migration;

import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Threads;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shows that a follow is alive and how far behind it is, in its table and in its log, also during a
 * long round.
 */
final class Heartbeat implements AutoCloseable {
  private static final long LINE_MILLIS = 10_000;
  private static final Logger LOG = LoggerFactory.getLogger(Heartbeat.class);

  private final FollowState state;
  private final Report report;
  private final ScheduledThreadPoolExecutor timer = Threads.timer("heartbeat");
  private final Thread onSignal = new Thread(() -> stop(null));
  private volatile @Nullable Progress last;
  private volatile long roundAt = System.currentTimeMillis();
  private volatile String farewell = "";
  private final LongAdder rows = new LongAdder();

  @SuppressWarnings("FutureReturnValueIgnored") // They end with the timer.
  Heartbeat(FollowState state, Report report) {
    this.state = state;
    this.report = report;
    timer.scheduleWithFixedDelay(this::beat, 0, FollowState.BEAT_MILLIS, TimeUnit.MILLISECONDS);
    timer.scheduleWithFixedDelay(
        this::sayPosition, LINE_MILLIS, LINE_MILLIS, TimeUnit.MILLISECONDS);
    Runtime.getRuntime().addShutdownHook(onSignal);
  }

  /** The last line of a run that stops. */
  void setFarewell(String line) {
    farewell = line;
  }

  void note(Progress progress) {
    boolean first = last == null;
    last = progress;
    roundAt = System.currentTimeMillis();
    rows.add(progress.rows);
    if (first) {
      sayPosition();
    }
  }

  private void beat() {
    Progress progress = last;
    try {
      if (System.currentTimeMillis() - roundAt > FollowState.BEAT_MILLIS / 2) {
        state.beat(progress == null ? null : progress.asOf);
      }
    } catch (SQLException | WriterException e) {
      LOG.debug("A heartbeat was not stored; the next round will meet the same fault");
    }
  }

  private void sayPosition() {
    Progress progress = last;
    if (progress != null && !progress.position.isEmpty()) {
      report.say(
          String.format(
              Locale.ROOT,
              "%s lag %s s, %,d rows changed, position %s",
              Instant.now().truncatedTo(ChronoUnit.SECONDS),
              FollowState.lag(progress.asOf),
              rows.sumThenReset(),
              Findings.oneLine(progress.position)));
    }
  }

  /** Records the end, unless the row is another run's or sealed. */
  void stop(@Nullable String error) {
    timer.shutdown();
    try {
      state.stop(error);
      if (!farewell.isEmpty()) {
        report.say("Stopped. " + farewell);
      }
    } catch (SQLException | WriterException e) {
      LOG.debug("The end of the run was not stored");
    }
  }

  @Override
  public void close() {
    timer.shutdown();
    try {
      Runtime.getRuntime().removeShutdownHook(onSignal);
    } catch (IllegalStateException e) {
      LOG.debug("A signal is ending the run already");
    }
  }
}
