package matrixonewriter.write;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.send.BulkSender;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Sender;
import matrixonewriter.server.Server;

/** One table, ready to be written to. All tasks for that table share it. */
public final class TableWriter {
  public final Server server;
  public final Layout layout;
  public final Sender sender;
  final WriterConfig config;

  /** Whether rows wait in a staging table, which has no foreign keys to catch a missing parent. */
  final boolean staged;

  /**
   * MatrixOne takes one load at a time into a keyed table. Tasks wait here instead, so their
   * batches fill meanwhile, and they cannot deadlock each other.
   */
  final Semaphore turns;

  final BatchSize batchSize;
  private final boolean oneAtATime;
  private final Deque<Batch> spares = new ArrayDeque<>();
  private int tasks;

  /** Whether an update may go as a delete and a load, which take MatrixOne half the time. */
  final boolean updatesByReplacing;

  public TableWriter(
      Server server,
      Layout layout,
      Sender sender,
      WriterConfig config,
      boolean updatesByReplacing) {
    this.updatesByReplacing = updatesByReplacing;
    this.server = server;
    this.layout = layout;
    this.sender = sender;
    this.config = config;
    staged = config.publish != null;
    batchSize = new BatchSize(layout, config);
    oneAtATime =
        layout.keyed
            && server.info().matrixOne
            && (sender instanceof BulkSender || config.writeMode.overwrites());
    turns = new Semaphore(oneAtATime ? 1 : Integer.MAX_VALUE, true);
  }

  /**
   * MySQL takes the rows of a statement one at a time, and compares keys by rules that only it
   * knows.
   */
  public boolean serverSettlesConflicts() {
    return config.writeMode.overwrites() && !server.info().matrixOne;
  }

  /** A task starts. It has one batch to fill, and one for each sender that can be at work. */
  synchronized void enter(int senders) {
    MemoryBudget.join(oneAtATime && tasks > 0 ? 1 : 1 + senders);
    tasks++;
  }

  synchronized void leave(int senders) {
    tasks--;
    MemoryBudget.leave(oneAtATime && tasks > 0 ? 1 : 1 + senders);
    spares.clear();
  }

  synchronized Batch emptyBatch() {
    return spares.isEmpty() ? new Batch(layout) : spares.pop();
  }

  synchronized void recycle(Batch batch) {
    if (batch.recycle(MemoryBudget.batchBytes())) {
      spares.push(batch);
    }
  }
}
