package matrixonewriter.write;

import matrixonewriter.server.Retry;
import matrixonewriter.server.StopSignal;
import org.jspecify.annotations.Nullable;

/** What a task shares with its job. */
public final class TaskContext {
  /** What a task tells its job. Any of its threads may call. */
  public interface Listener {
    void rejected(Rejection rejection);

    /** So many values of the column lost digits or their time of day. */
    void rounded(String column, long values);

    /** A commit was not confirmed. The text names its records. */
    void inDoubt(String records);
  }

  final String name;
  final TableWriter table;
  final Retry retry;
  final StopSignal stop;
  final @Nullable Ledger ledger;
  final Listener listener;

  public TaskContext(
      String name,
      TableWriter table,
      Retry retry,
      StopSignal stop,
      @Nullable Ledger ledger,
      Listener listener) {
    this.name = name;
    this.table = table;
    this.retry = retry;
    this.stop = stop;
    this.ledger = ledger;
    this.listener = listener;
  }
}
