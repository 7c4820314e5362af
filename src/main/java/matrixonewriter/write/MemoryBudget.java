package matrixonewriter.write;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import matrixonewriter.send.Layout;

/** The heap that the writer may fill: one bound for the whole JVM, shared by the running tasks. */
final class MemoryBudget {
  private static final long HEAP = Runtime.getRuntime().maxMemory();
  private static final long FOR_BATCHES = Math.min(HEAP / 4, 512 << 20);
  private static final int FOR_PLANS = (int) Math.min(HEAP / 8, 256 << 20);

  /** What settling conflicts takes for one key of one row. */
  private static final int PLAN_BYTES = 300;

  private static final AtomicInteger BATCHES = new AtomicInteger();
  private static final Semaphore PLANS = new Semaphore(FOR_PLANS, true);

  private MemoryBudget() {}

  static void join(int batches) {
    BATCHES.addAndGet(batches);
  }

  static void leave(int batches) {
    BATCHES.addAndGet(-batches);
  }

  /** A batch is full once it holds this much, so it can exceed it by one row. */
  static long batchBytes() {
    return FOR_BATCHES / Math.max(1, BATCHES.get());
  }

  /** The most rows of a batch whose conflicts can be settled within the budget. */
  static int batchRows(Layout layout) {
    return FOR_PLANS / planBytes(layout);
  }

  /**
   * Waits for room to settle the conflicts of so many rows, and gives what {@link #endPlan} takes.
   */
  static int beginPlan(Layout layout, int rows) {
    int bytes = (int) Math.min(FOR_PLANS, (long) rows * planBytes(layout));
    PLANS.acquireUninterruptibly(bytes);
    return bytes;
  }

  static void endPlan(int bytes) {
    PLANS.release(bytes);
  }

  private static int planBytes(Layout layout) {
    int keys = layout.keys.size() + layout.parents.size();
    return keys == 0
        ? Integer.BYTES
        : PLAN_BYTES + (keys - 1) * PLAN_BYTES / 2 + Integer.BYTES * layout.fields.size();
  }
}
