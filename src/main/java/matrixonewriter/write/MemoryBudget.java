package matrixonewriter.write;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import matrixonewriter.send.Layout;

/** The heap that the writer may fill: one bound for the whole JVM, shared by the running tasks. */
final class MemoryBudget {
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  /** Two for each task: one that fills, and one that is sent. */
  private static final long FOR_BATCHES = Math.min(HEAP / 5, 512 << 20);

  private static final long MAX_BATCH_BYTES = 48L << 20;

  /** Batches that travel beside their task's first. */
  static final Pool EXTRA_BATCHES = new Pool(Math.min(HEAP / 10, 256 << 20));

  /** Look-ups and plans. */
  static final Pool PLANS = new Pool(Math.min(HEAP / 8, 256 << 20));

  /** Rows that are too large for a task's share, each with its copy in a statement. */
  static final Pool LARGE_ROWS = new Pool(Math.min(HEAP / 4, 1 << 30));

  /** What a connection's own buffers take while it sends. */
  static final int CONNECTION_BYTES = 2 << 20;

  /** What resolving conflicts takes for one key of one row. */
  private static final int PLAN_BYTES = 300;

  private static final AtomicInteger TASKS = new AtomicInteger();
  private static volatile long batchBytes = MAX_BATCH_BYTES;

  /** Bytes that are taken and given back. */
  static final class Pool {
    final int size;
    private final Semaphore free;

    private Pool(long size) {
      this.size = (int) size;
      free = new Semaphore(this.size, true);
    }

    /** Waits for the bytes, or for the whole pool if that is less. Gives what it took. */
    int take(long bytes) {
      int taken = (int) Math.min(bytes, size);
      if (taken > 0) {
        free.acquireUninterruptibly(taken);
      }
      return taken;
    }

    boolean tryTake(int bytes) {
      return free.tryAcquire(bytes);
    }

    void giveBack(int bytes) {
      free.release(bytes);
    }
  }

  private MemoryBudget() {}

  static synchronized void addTasks(int tasks) {
    batchBytes = Math.min(MAX_BATCH_BYTES, FOR_BATCHES / 2 / Math.max(1, TASKS.addAndGet(tasks)));
  }

  /** A batch is full once it holds this much. */
  static long batchBytes() {
    return batchBytes;
  }

  /** The most rows of a batch whose conflicts can be resolved within the budget. */
  static int batchRows(Layout layout) {
    return PLANS.size / planBytes(layout);
  }

  static int planBytes(Layout layout) {
    int keys = layout.keys.unique.size() + layout.keys.parents.size();
    return keys == 0
        ? Integer.BYTES
        : PLAN_BYTES + (keys - 1) * PLAN_BYTES / 2 + Integer.BYTES * layout.fields.size();
  }
}
