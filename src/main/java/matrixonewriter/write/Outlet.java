package matrixonewriter.write;

import java.util.concurrent.Semaphore;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.send.BulkSender;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Sender;
import matrixonewriter.server.Server;

/** One table, ready to be written to. All tasks for that table share it. */
public final class Outlet {
  public final Server server;
  public final Layout layout;
  public final Sender sender;
  final WriterConfig config;

  /** Whether rows wait in a staging table, which has no foreign keys to catch a missing parent. */
  final boolean staged;

  /**
   * MatrixOne takes one load at a time into a keyed table. Waiting here instead keeps the wait out
   * of a batch's time, and the job's tasks from deadlocking each other.
   */
  final Semaphore turns;

  /** Whether an update may go as a delete and a load, which take MatrixOne half the time. */
  final boolean updatesByReplacing;

  public Outlet(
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
    boolean alone =
        layout.keyed
            && server.info().matrixOne
            && (sender instanceof BulkSender || config.writeMode.overwrites());
    turns = new Semaphore(alone ? 1 : Integer.MAX_VALUE, true);
  }

  /**
   * MySQL takes the rows of a statement one at a time, and compares keys by rules that only it
   * knows.
   */
  public boolean serverSettlesConflicts() {
    return config.writeMode.overwrites() && !server.info().matrixOne;
  }
}
