package matrixonewriter.write;

import java.util.function.Consumer;
import matrixonewriter.server.Retry;
import matrixonewriter.server.StopSignal;
import org.jspecify.annotations.Nullable;

/** What a task shares with its job. */
public final class TaskContext {
  final String name;
  final TableWriter outlet;
  final Retry retry;
  final StopSignal stop;
  final @Nullable Ledger ledger;
  final Consumer<Rejection> rejections;

  public TaskContext(
      String name,
      TableWriter outlet,
      Retry retry,
      StopSignal stop,
      @Nullable Ledger ledger,
      Consumer<Rejection> rejections) {
    this.name = name;
    this.outlet = outlet;
    this.retry = retry;
    this.stop = stop;
    this.ledger = ledger;
    this.rejections = rejections;
  }
}
