package matrixonewriter.job;

import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import matrixonewriter.config.DeleteMarker;
import matrixonewriter.config.WriterException;
import matrixonewriter.reader.Records;
import matrixonewriter.server.Retry;
import matrixonewriter.server.StopSignal;
import matrixonewriter.write.RowCounts;
import matrixonewriter.write.RowKind;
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
      WriterContext context =
          new WriterContext(
              name,
              target.sink(),
              retry,
              stop,
              status == null ? null : status.progress(number),
              listener);
      try (SinkWriter writer = new SinkWriter(context, onlyTask)) {
        totals = writer::totals;
        try {
          push(source, writer, raggedLines);
          writer.flush();
        } catch (RuntimeException | Error e) {
          // Before the writer is closed, which waits for its senders.
          stop.raise(e);
        }
      } finally {
        // Only the counts are kept, so that the writer's buffers can go.
        RowCounts last = totals.get();
        totals = () -> last;
      }
      stop.check();
      if (status != null) {
        status.taskSucceeded(retry, number);
      }
      succeeded = true;
    } finally {
      end();
    }
  }

  /** With {@code raggedLines}, a later record of another width than the first is only rejected. */
  private void push(Records source, SinkWriter writer, boolean raggedLines) {
    RecordWidth width = new RecordWidth(target.sink().layout, raggedLines);
    DeleteMarker marker = target.table.mapping.deleteMarker;
    int markerPlace = marker == null ? 0 : target.table.mapping.position(marker.column);
    long recordNumber = 0;
    for (@Nullable Object[] record = source.next(); record != null; record = source.next()) {
      recordNumber++;
      if (width.isEmptyRow(record)) {
        writer.skip();
        continue;
      }
      @Nullable Object[] values = width.fit(recordNumber, record);
      if (values == null) {
        writer.reject(width.reject(record));
      } else {
        writer.write(
            marker != null && marker.marks(values[markerPlace]) ? RowKind.DELETE : RowKind.STORE,
            values,
            null);
      }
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
