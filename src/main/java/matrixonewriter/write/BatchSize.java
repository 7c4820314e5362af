package matrixonewriter.write;

import java.util.concurrent.TimeUnit;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Route;
import matrixonewriter.send.Routes;
import matrixonewriter.send.Rows;

/** How large one table's batches get: as large as the job, the heap and the time for one allow. */
final class BatchSize {
  /** Small, so that the server starts early and a slow link is found out. */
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
  private static final long POLITE_NANOS = TimeUnit.MILLISECONDS.toNanos(170);

  private static final long UNHURRIED_NANOS = TimeUnit.SECONDS.toNanos(1);

  /**
   * With many batches at once, each takes this long for every lane. They commit one at a time, so
   * shorter ones would queue there, and longer ones would leave the last to finish alone.
   */
  private static final long LANE_NANOS = TimeUnit.MILLISECONDS.toNanos(90);

  /** A batch lasts at least so many checks of its table, or round trips would take its time. */
  private static final int LEAST_CHECKS = 12;

  /** A batch that gets this far is likely to fill. */
  private static final int LARGE_BYTES = 2 << 20;

  private final int mostRows;
  private final int mostBytes;
  private volatile int rows;
  private volatile int bytes;
  private long checkNanos = Long.MAX_VALUE;

  BatchSize(Routes routes, WriterConfig config) {
    Layout layout = routes.layout;
    int lockable =
        routes.first == Route.INSERT && layout.isKeyed() ? MAX_ROW_LOCKS : Integer.MAX_VALUE;
    mostRows =
        Math.min(
            Math.min(config.maxBatchRows, lockable),
            Math.min(layout.quirks.maxRows, MemoryBudget.batchRows(layout)));
    mostBytes = Math.min(config.maxBatchBytes, layout.quirks.maxBytes);
    rows = Math.min(mostRows, FIRST_ROWS);
    bytes = Math.min(mostBytes, FIRST_BYTES);
  }

  boolean isFull(Batch batch) {
    return batch.rows.count() >= rows
        || batch.rows.buffer.size() >= bytes
        || batch.heapBytes() >= MemoryBudget.batchBytes();
  }

  static boolean isWorthSending(Batch batch) {
    return batch.rows.count() >= WORTHWHILE_ROWS || batch.rows.buffer.size() >= WORTHWHILE_BYTES;
  }

  /** Gives a large batch its final buffers at once, since growing copies them again and again. */
  void reserve(Batch batch) {
    if (batch.rows.buffer.size() >= LARGE_BYTES && !batch.isReserved()) {
      double byRows = (double) rows / batch.rows.count();
      double byBytes = (double) bytes / batch.rows.buffer.size();
      double byHeap = (double) MemoryBudget.batchBytes() / batch.heapBytes();
      double lastRow = 1.0 / batch.rows.count();
      batch.reserve(Math.min(Math.min(byRows, byBytes), byHeap) + lastRow);
    }
  }

  synchronized void learn(Rows sent, Timing timing, boolean polite, int lanes) {
    checkNanos = Math.min(checkNanos, timing.checkNanos);
    double least = checkNanos == Long.MAX_VALUE ? 0 : (double) LEAST_CHECKS * checkNanos;
    // Each of a halved batch's transactions gives its locks back.
    double locked = (double) timing.lockedNanos / Math.max(1, timing.transactions);
    long wanted = lanes > 2 ? Math.max(lanes, Pace.MAX_LANES / 2) * LANE_NANOS : UNHURRIED_NANOS;
    double factor = Math.max(least, (double) wanted) / Math.max(1, timing.busyNanos);
    if (polite) {
      factor = Math.min(factor, Math.max(least, (double) POLITE_NANOS) / Math.max(1, locked));
    }
    rows = next(rows, sent.count(), factor, Math.min(LEAST_ROWS, mostRows), mostRows);
    bytes =
        next(bytes, sent.buffer.size(), factor, Math.min(FIRST_BYTES / 4, mostBytes), mostBytes);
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
