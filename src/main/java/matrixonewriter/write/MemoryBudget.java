package matrixonewriter.write;

import java.util.concurrent.Semaphore;
import matrixonewriter.send.Layout;

/** The heap that the sink may fill: one bound, shared by the open writers. */
final class MemoryBudget {
  private static final long MAX_BATCH_BYTES = 80L << 20;

  /** What a connection's own buffers take while it sends. */
  static final int CONNECTION_BYTES = 2 << 20;

  /** What resolving conflicts takes for one key of one row. */
  private static final int PLAN_BYTES = 300;

  /** Batches that travel beside their writer's first. */
  final Pool extraBatches;

  /** Look-ups and plans. */
  final Pool plans;

  /** Rows that are too large for a writer's share, each with its copy in a statement. */
  final Pool largeRows;

  /** Two for each writer: one that fills, and one that is sent. */
  private final long forBatches;

  private int writers;
  private volatile long batchBytes = MAX_BATCH_BYTES;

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

  MemoryBudget(long heap) {
    forBatches = Math.min(heap / 5, 512 << 20);
    extraBatches = new Pool(Math.min(heap / 10, 256 << 20));
    plans = new Pool(Math.min(heap / 8, 256 << 20));
    largeRows = new Pool(Math.min(heap / 4, 1 << 30));
  }

  synchronized void addWriters(int more) {
    writers += more;
    batchBytes = Math.min(MAX_BATCH_BYTES, forBatches / 2 / Math.max(1, writers));
  }

  /** A batch is full once it holds this much. */
  long batchBytes() {
    return batchBytes;
  }

  /** The most rows of a batch whose conflicts can be resolved within the budget. */
  int batchRows(Layout layout) {
    return plans.size / planBytes(layout);
  }

  static int planBytes(Layout layout) {
    int keys = layout.keys.unique.size() + layout.keys.parents.size();
    return keys == 0
        ? Integer.BYTES
        : PLAN_BYTES + (keys - 1) * PLAN_BYTES / 2 + Integer.BYTES * layout.fields.size();
  }
}
