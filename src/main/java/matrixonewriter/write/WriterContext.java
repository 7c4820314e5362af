package matrixonewriter.write;

import matrixonewriter.server.Retry;
import matrixonewriter.server.StopSignal;
import org.jspecify.annotations.Nullable;

/** What a writer shares with its host. */
public final class WriterContext {
  /** What a writer tells its host. Any of its threads may call. */
  public interface Listener {
    void rejected(Rejection rejection);

    /** So many values of the column lost digits or their time of day. */
    void rounded(String column, long values);

    /** A commit was not confirmed. The text names its records. */
    void inDoubt(String records);
  }

  final String name;
  final TableSink table;
  final Retry retry;
  final StopSignal stop;
  final @Nullable ProgressStore progress;
  final Listener listener;

  public WriterContext(
      String name,
      TableSink table,
      Retry retry,
      StopSignal stop,
      @Nullable ProgressStore progress,
      Listener listener) {
    this.name = name;
    this.table = table;
    this.retry = retry;
    this.stop = stop;
    this.progress = progress;
    this.listener = listener;
  }
}
