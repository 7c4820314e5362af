package matrixonewriter.write;

import java.util.ArrayDeque;
import java.util.Deque;
import matrixonewriter.send.Layout;

/** Keeps a table's emptied batches, so that their buffers are grown only once. */
final class BatchPool {
  private final Layout layout;
  private final MemoryBudget memory;
  private final Deque<Batch> spares = new ArrayDeque<>();

  BatchPool(Layout layout, MemoryBudget memory) {
    this.memory = memory;
    this.layout = layout;
  }

  synchronized Batch take() {
    return spares.isEmpty() ? new Batch(layout) : spares.pop();
  }

  synchronized void giveBack(Batch batch) {
    if (batch.recycle(memory.batchBytes()) && spares.size() < 2) {
      spares.push(batch);
    }
  }

  /** A writer has closed, and its share of the heap goes to the others. */
  synchronized void clear() {
    spares.clear();
  }
}
