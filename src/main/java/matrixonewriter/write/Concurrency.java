package matrixonewriter.write;

import static java.util.Arrays.asList;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import matrixonewriter.send.Action;
import matrixonewriter.send.Route;
import matrixonewriter.send.Routes;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Trait;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Chooses how many of a table's batches travel at once, from what the job measures. More at once
 * cost the server more for each row, so they pay only where one connection or one core is the
 * limit. Each step is tried for a moment, and kept if rows then move faster.
 */
final class Concurrency {
  /** One way of running. */
  static final class Setting {
    /** How many batches may be in flight. */
    final int atOnce;

    final boolean gzip;

    private Setting(int atOnce, boolean gzip) {
      this.atOnce = atOnce;
      this.gzip = gzip;
    }
  }

  static final int MAX_AT_ONCE = 16;

  private static final Logger LOG = LoggerFactory.getLogger(Concurrency.class);

  /** Bytes a second. A near server takes a load five times as fast as this, or more. */
  private static final double SLOW_NETWORK = 4e6;

  private static final double QUICK_NETWORK = 3 * SLOW_NETWORK;

  /** An inline load costs more for each row, so above this a scratch table is worth making. */
  private static final int MAX_INLINE_ROWS = 4000;

  private static final int LEAST_TIMED_BYTES = 1 << 17;
  private static final long TRIAL_NANOS = TimeUnit.SECONDS.toNanos(2);
  private static final long FIRST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(8);

  /** Leaving the direct route writes each row twice, and a trial that fails loses about 2.5 s. */
  private static final long DIRECT_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(25);

  private static final double WORTHWHILE_GAIN = 1.15;

  /**
   * A key check that takes this long, and this share of its batch's other work, costs more than a
   * scratch table.
   */
  private static final long SLOW_CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final double SLOW_CHECK_SHARE = 0.5;

  private final Routes routes;
  private final boolean overlapsByScratch;
  private final List<Setting> steps = new ArrayList<>();
  private volatile Setting setting;
  private int kept;
  private double keptRate;
  private int slowChecks;

  /**
   * Whether batches already queue for the table's lock, so that more of them would gain nothing.
   */
  private boolean lockBound;

  private boolean upwards = true;
  private boolean suspectsNetwork = true;
  private boolean lastLoadWasQuick;
  private long pauseNanos = FIRST_PAUSE_NANOS;
  private long windowStart;
  private long windowBytes = -1;
  private volatile boolean sourceWaited;

  /**
   * {@code ordered} batches take effect one after the other, so only their journeys can overlap.
   */
  Concurrency(Routes routes, boolean ordered, boolean oneAtATime) {
    this.routes = routes;
    Dialect dialect = routes.layout.dialect;
    overlapsByScratch = ordered && routes.first == Route.DIRECT;
    boolean overlaps =
        dialect.has(Trait.LOCKS_ONLY_ITS_KEYS)
            && (routes.first != Route.INSERT || !(oneAtATime || routes.layout.orderMatters()));
    steps.add(new Setting(overlaps && !overlapsByScratch ? 2 : 1, false));
    if (overlaps) {
      steps.addAll(
          asList(new Setting(4, false), new Setting(8, false), new Setting(MAX_AT_ONCE, false)));
      if (routes.first != Route.INSERT && dialect.has(Trait.GZIP_LOAD)) {
        steps.add(new Setting(MAX_AT_ONCE, true));
      }
    }
    setting = steps.get(0);
  }

  Setting setting() {
    return setting;
  }

  /** The route for a transaction of so many rows. */
  Route route(Setting used, int rows) {
    if (overlapsByScratch && used.atOnce > 1) {
      return Route.SCRATCH;
    }
    return isTooLargeInline(rows) && routes.allowsScratch(Action.Kind.INSERT)
        ? Route.SCRATCH
        : routes.first;
  }

  private boolean isTooLargeInline(int rows) {
    return routes.first == Route.DIRECT
        && routes.layout.quirks.localLoadUsesUpIds
        && rows > MAX_INLINE_ROWS;
  }

  /**
   * Gives up direct loads for good once they have stopped paying. With scattered keys, their key
   * check searches every earlier batch in turn, where an INSERT reads the stored keys once.
   */
  synchronized void noteCost(Setting used, int rows, Timing timing) {
    lockBound =
        used.atOnce > 1
            && used.atOnce * WORTHWHILE_GAIN * (double) timing.lockedNanos > timing.busyNanos
            && routes.locksTable();
    if (used != setting || used.atOnce > 1 || !overlapsByScratch || steps.size() == 1) {
      return;
    }
    boolean slow =
        timing.transactions == 1
            && timing.loadNanos > 0
            && timing.commitNanos > SLOW_CHECK_NANOS
            && timing.commitNanos
                > SLOW_CHECK_SHARE * (double) (timing.lockedNanos - timing.commitNanos);
    slowChecks = slow ? slowChecks + 1 : 0;
    // Twice, so that one stall changes nothing.
    if ((slowChecks > 1 || isTooLargeInline(rows)) && routes.allowsScratch(Action.Kind.INSERT)) {
      steps.set(0, new Setting(2, false));
      change(0);
    }
  }

  /** The reader was held up, so sending faster would help. */
  void noteSourceWaited() {
    sourceWaited = true;
  }

  /** Tells a slow network from the time that one batch took to travel. */
  synchronized void noteLoad(Setting used, long bytes, long loadNanos) {
    if (used != setting
        || steps.size() == 1
        || !suspectsNetwork
        || bytes < LEAST_TIMED_BYTES
        || loadNanos == 0) {
      return;
    }
    int step = steps.indexOf(used);
    double networkRate = bytes * 1e9 / loadNanos;
    // One slow load after a quick one is a stall of the server.
    boolean slow = networkRate < SLOW_NETWORK && !lastLoadWasQuick;
    lastLoadWasQuick = networkRate >= SLOW_NETWORK;
    if (step == 0 && slow) {
      keptRate = used.atOnce * networkRate;
      change(indexOfWidest());
    } else if (step > kept + 1 && networkRate > QUICK_NETWORK) {
      // The network is quick after all: it was the table or the start of the job that was slow.
      suspectsNetwork = false;
      change(kept);
    }
  }

  /**
   * {@code polite} says that other sessions wait for the table. No trial starts then: it would take
   * the server's time from the batch that holds the lock.
   */
  synchronized void noteBatch(Setting used, long bytes, long now, boolean polite) {
    sourceWaited &= !polite;
    if (used != setting || steps.size() == 1) {
      return;
    }
    int step = steps.indexOf(used);
    if (windowBytes < 0) {
      windowStart = now;
      windowBytes = 0;
    } else {
      windowBytes += bytes;
      double rate = windowBytes * 1e9 / (now - windowStart);
      boolean quickAndDirect = overlapsByScratch && used.atOnce == 1 && rate > QUICK_NETWORK;
      long pause = quickAndDirect ? Math.max(pauseNanos, DIRECT_PAUSE_NANOS) : pauseNanos;
      if (now - windowStart >= (step == kept ? pause : TRIAL_NANOS)) {
        endWindow(step, rate);
      }
    }
  }

  private int indexOfWidest() {
    return steps.size() - (steps.get(steps.size() - 1).gzip ? 2 : 1);
  }

  private void endWindow(int step, double rate) {
    if (step == kept) {
      keptRate = rate;
      upwards = kept == 0 || (upwards && kept < steps.size() - 1);
      change(!sourceWaited || lockBound ? kept : upwards ? kept + 1 : kept - 1);
      return;
    }
    boolean jumped = step > kept + 1;
    suspectsNetwork = false;
    if (rate > keptRate * (step > kept ? WORTHWHILE_GAIN : 1)) {
      kept = step;
      pauseNanos = TRIAL_NANOS;
      change(kept);
    } else if (jumped && step < steps.size() - 1) {
      // All connections share one narrow network, so only fewer bytes can help.
      change(step + 1);
    } else {
      upwards = !upwards;
      pauseNanos = Math.max(FIRST_PAUSE_NANOS, 3 * pauseNanos);
      change(kept);
    }
  }

  private void change(int step) {
    if (step > 0 && overlapsByScratch && !routes.allowsScratch(Action.Kind.INSERT)) {
      steps.subList(1, steps.size()).clear();
      return;
    }
    setting = steps.get(step);
    windowBytes = -1;
    sourceWaited = false;
    LOG.debug(
        "{}: {} batches at once{}",
        routes.layout.table.name,
        setting.atOnce,
        setting.gzip ? ", compressed" : "");
  }
}
