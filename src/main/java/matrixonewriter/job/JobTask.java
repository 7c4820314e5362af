package matrixonewriter.job;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import matrixonewriter.config.WriterException;
import matrixonewriter.reader.Records;
import matrixonewriter.server.Retry;
import matrixonewriter.server.StopSignal;
import matrixonewriter.write.RowCounts;
import matrixonewriter.write.SinkWriter;
import matrixonewriter.write.WriterContext;
import org.jspecify.annotations.Nullable;

/** One task of a job: its status row, its writer and the thread that runs it. */
final class JobTask {
  final Target target;
  final @Nullable StatusTable status;
  final int number;

  private volatile Supplier<RowCounts> totals = () -> RowCounts.ZERO;
  private @Nullable Thread runner;
  private boolean started;
  private volatile boolean succeeded;

  JobTask(int number, Target target, @Nullable StatusTable status) {
    this.number = number;
    this.target = target;

    this.status = status;
  }

  void run(
      Records source,
      WriterContext.Listener listener,
      Retry retry,
      StopSignal stop,
      boolean onlyTask,
      boolean raggedLines) {
    String name = "Task " + number + " for " + target.layout.table.name;
    begin(name);
    try {
      stop.check();
      if (status != null) {
        status.taskStarted(retry, number);
      }
      SinkWriter writer =
          new SinkWriter(
              new WriterContext(
                  name,
                  target.writer(),
                  retry,
                  stop,
                  status == null ? null : status.progress(number),
                  listener),
              onlyTask,
              raggedLines);
      totals = writer::totals;
      try {
        writer.run(source);
      } finally {
        // Only the counts are kept, so that the writer's buffers can go.
        RowCounts last = writer.totals();
        totals = () -> last;
      }
      if (status != null) {
        status.taskSucceeded(retry, number);
      }
      succeeded = true;
    } finally {
      end();
    }
  }

  private synchronized void begin(String name) {
    if (started) {
      throw new WriterException(name + " was started twice, which would store its rows twice");
    }
    started = true;
    runner = Thread.currentThread();
  }

  private synchronized void end() {
    runner = null;
    notifyAll();
  }

  RowCounts totals() {
    return totals.get();
  }

  boolean succeeded() {
    return succeeded;
  }

  /** DataX leaves a writer whose reader failed waiting for ever. */
  synchronized void interrupt() {
    if (runner != null) {
      runner.interrupt();
    }
  }

  /** Tells whether it has ended. Interrupts are put off, since stopping a job sends them. */
  synchronized boolean awaitEnd(long deadlineNanos) {
    boolean interrupted = false;
    while (runner != null && deadlineNanos - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, deadlineNanos - System.nanoTime());
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return runner == null;
  }
}
