package matrixonewriter.write;

import java.util.concurrent.TimeUnit;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.send.Layout;

/**
 * How large one table's batches get: as large as the job, the heap and the time for one batch
 * allow.
 */
final class BatchSize {
  /** Small, so that the server starts early and a slow table is found out. */
  private static final int FIRST_ROWS = 8192;

  private static final int LEAST_ROWS = 256;
  private static final int MAX_GROWTH = 8;

  /** A load into a keyed table blocks other writers until its commit. */
  private static final long BLOCKING_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);

  /** Where nobody is blocked, larger loads cost the server less for each row. */
  private static final long UNHURRIED_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** A batch that gets this far is likely to fill. */
  private static final int LARGE_BYTES = 4 << 20;

  private final int mostRows;
  private final int mostBytes;
  private final long allowedNanos;
  private volatile int rows;

  /** Until a batch has been sent, other tasks may still come for their share of the heap. */
  private volatile boolean started;

  BatchSize(Layout layout, WriterConfig config) {
    mostRows =
        Math.min(
            config.maxBatchRows, Math.min(layout.quirks.maxRows, MemoryBudget.batchRows(layout)));
    mostBytes = Math.min(config.maxBatchBytes, layout.quirks.maxBytes);
    allowedNanos = layout.keyed && config.publish == null ? BLOCKING_NANOS : UNHURRIED_NANOS;
    rows = Math.min(mostRows, FIRST_ROWS);
  }

  boolean isFull(Batch batch) {
    return batch.rows.count() >= rows
        || batch.rows.buffer.size() >= (started ? mostBytes : Math.min(mostBytes, LARGE_BYTES))
        || batch.heapBytes() >= MemoryBudget.batchBytes();
  }

  /**
   * Gives a large batch its final buffers at once: grown step by step, the collector copies each of
   * them.
   */
  void reserve(Batch batch) {
    if (started && batch.rows.buffer.size() >= LARGE_BYTES && !batch.isReserved()) {
      double byRows = (double) mostRows / batch.rows.count();
      double byBytes = (double) mostBytes / batch.rows.buffer.size();
      double byHeap = (double) MemoryBudget.batchBytes() / batch.heapBytes();
      double lastRow = 1.0 / batch.rows.count();
      batch.reserve(Math.min(Math.min(byRows, byBytes), byHeap) + lastRow);
    }
  }

  synchronized void learn(int sentRows, long busyNanos) {
    started = true;
    long fitting = sentRows * allowedNanos / Math.max(1, busyNanos);
    // A small batch is mostly fixed cost, so it says nothing against the limit unless it was slow.
    if (fitting > rows || busyNanos > allowedNanos) {
      rows =
          (int)
              Math.min(mostRows, Math.max(LEAST_ROWS, Math.min(fitting, (long) MAX_GROWTH * rows)));
    }
  }
}
