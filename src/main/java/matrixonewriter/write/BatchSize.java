package matrixonewriter.write;

import java.util.concurrent.TimeUnit;
import matrixonewriter.config.WriteOptions;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Route;
import matrixonewriter.send.Routes;

/** How large one table's batches get: as large as the job, the heap and the time for one allow. */
final class BatchSize {
  /** Small, so that the server starts early and a slow network is found out. */
  private static final int FIRST_ROWS = 2048;

  private static final int FIRST_BYTES = 1 << 20;
  private static final int LEAST_ROWS = 256;
  private static final int MAX_GROWTH = 8;

  /** From here on a batch's fixed cost is small, so an idle server need not wait for more. */
  private static final int WORTHWHILE_ROWS = 32_768;

  private static final int WORTHWHILE_BYTES = 8 << 20;

  /** MatrixOne merges more row locks than 20,000 into a range, which would block other keys. */
  private static final int MAX_ROW_LOCKS = 16_384;

  /** How long a batch may keep another session waiting. */
  private static final long POLITE_NANOS = TimeUnit.MILLISECONDS.toNanos(120);

  private static final long UNHURRIED_NANOS = TimeUnit.SECONDS.toNanos(1);

  /**
   * With many batches at once, each takes this long for each of them. They commit one at a time, so
   * shorter ones would queue there, and longer ones would leave the last to finish alone.
   */
  private static final long NANOS_PER_BATCH_AT_ONCE = TimeUnit.MILLISECONDS.toNanos(90);

  /** A batch lasts at least so many checks of its table, or round trips would take its time. */
  private static final int LEAST_CHECKS = 12;

  /** A batch lasts at least so many times its fixed cost, even while others wait. */
  private static final double POLITE_FIXED_COSTS = 1.5;

  private static final int UNHURRIED_FIXED_COSTS = 4;

  /**
   * A session that holds the lock for long gains little from short batches, so they may last this
   * many times as long as they waited. Two jobs thus work each other up to unhurried ones.
   */
  private static final int WAITS = 2;

  /** A batch that gets this far is likely to fill. */
  private static final int LARGE_BYTES = 2 << 20;

  private final int mostRows;
  private final int mostBytes;
  private final boolean oneAtATime;
  private volatile int rows;
  private volatile int bytes;
  private long checkNanos = Long.MAX_VALUE;
  private long lastWaitNanos;
  private int lastAtOnce;
  private FixedCost fixedCost = new FixedCost();

  /** With {@code oneAtATime}, batches cannot hide their fixed cost by overlapping. */
  BatchSize(int mostRows, int mostBytes, boolean oneAtATime) {
    this.mostRows = mostRows;
    this.mostBytes = mostBytes;
    this.oneAtATime = oneAtATime;
    rows = Math.min(mostRows, FIRST_ROWS);
    bytes = Math.min(mostBytes, FIRST_BYTES);
  }

  static BatchSize of(
      Routes routes, WriteOptions options, MemoryBudget memory, boolean oneAtATime) {
    Layout layout = routes.layout;
    int lockable =
        routes.first == Route.INSERT && layout.isKeyed() ? MAX_ROW_LOCKS : Integer.MAX_VALUE;
    return new BatchSize(
        Math.min(
            Math.min(options.maxBatchRows, lockable),
            Math.min(layout.quirks.maxRows, memory.batchRows(layout))),
        Math.min(options.maxBatchBytes, layout.quirks.maxBytes),
        oneAtATime);
  }

  boolean isFull(int rowCount, int byteCount) {
    return rowCount >= rows || byteCount >= bytes;
  }

  boolean isFull(Batch batch, MemoryBudget memory) {
    return isFull(batch.rows.count(), batch.rows.buffer.size())
        || batch.heapBytes() >= memory.batchBytes();
  }

  static boolean isWorthSending(Batch batch) {
    return batch.rows.count() >= WORTHWHILE_ROWS || batch.rows.buffer.size() >= WORTHWHILE_BYTES;
  }

  /** Gives a large batch its final buffers at once, since growing copies them again and again. */
  void reserve(Batch batch, MemoryBudget memory) {
    if (batch.rows.buffer.size() >= LARGE_BYTES && !batch.isReserved()) {
      double byRows = (double) rows / batch.rows.count();
      double byBytes = (double) bytes / batch.rows.buffer.size();
      double byHeap = (double) memory.batchBytes() / batch.heapBytes();
      double lastRow = 1.0 / batch.rows.count();
      batch.reserve(Math.min(Math.min(byRows, byBytes), byHeap) + lastRow);
    }
  }

  /** {@code polite} says that other sessions wait for the table. */
  synchronized void learn(int sentRows, int sentBytes, Timing timing, boolean polite, int atOnce) {
    if (sentRows == 0) {
      return;
    }
    if (atOnce != lastAtOnce) {
      // Another number of batches at once may mean another route, with costs of its own.
      fixedCost = new FixedCost();
      lastAtOnce = atOnce;
    }
    if (oneAtATime && timing.transactions == 1) {
      fixedCost.observe(sentBytes, timing.lockedNanos);
    }
    checkNanos = Math.min(checkNanos, timing.checkNanos);
    double least = checkNanos == Long.MAX_VALUE ? 0 : (double) LEAST_CHECKS * checkNanos;
    long usual =
        atOnce > 2
            ? Math.max(atOnce, Concurrency.MAX_AT_ONCE / 2) * NANOS_PER_BATCH_AT_ONCE
            : UNHURRIED_NANOS;
    // Once they queue for the table, only fewer turns at it gain anything.
    long round =
        oneAtATime && atOnce > 2 ? Math.min(2 * usual, 3L * atOnce * timing.lockedNanos / 2) : 0;
    double wanted = Math.max(least, (double) Math.max(usual, round));
    // Each of a halved batch's transactions gives its locks back.
    int transactions = Math.max(1, timing.transactions);
    double locked = Math.max(1, (double) timing.lockedNanos / transactions);
    double fixed = fixedCost.nanos();
    // Of two that take turns at the table, each travels during the other's turn.
    long taken =
        oneAtATime && atOnce == 2
            ? Math.max(timing.lockedNanos, timing.busyNanos / 2)
            : timing.busyNanos;
    double factor = Math.max(wanted, UNHURRIED_FIXED_COSTS * fixed) / Math.max(1, taken);
    long waited = timing.lockWaitNanos / transactions;
    if (polite) {
      long allowed =
          Math.max(
              POLITE_NANOS, Math.min(UNHURRIED_NANOS, WAITS * Math.min(waited, lastWaitNanos)));
      // Once the fixed cost alone keeps others waiting too long, short batches gain them ever less.
      double excess = Math.max(0, fixed - POLITE_NANOS);
      double unavoidable = Math.max(least, POLITE_FIXED_COSTS * (fixed + excess));
      factor = Math.min(factor, Math.max(unavoidable, (double) allowed) / locked);
    }
    lastWaitNanos = waited;
    rows = next(rows, sentRows, factor, Math.min(LEAST_ROWS, mostRows), mostRows);
    bytes = next(bytes, sentBytes, factor, Math.min(FIRST_BYTES / 4, mostBytes), mostBytes);
  }

  /**
   * A small batch is mostly fixed cost, so it says nothing against the limit unless it was slow.
   */
  private static int next(int limit, int sent, double factor, int least, int most) {
    double fitting = sent * factor;
    return fitting > limit || factor < 1
        ? (int) Math.min(most, Math.max(least, Math.min(fitting, (double) MAX_GROWTH * limit)))
        : limit;
  }
}
