package matrixonewriter.write;

import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/**
 * Takes one thread's rows for one table. That thread fills a batch while others send the ones
 * before it, so no transaction waits for the source. A failure in a sender raises the context's
 * stop signal, and is thrown by the next call.
 */
public final class SinkWriter implements AutoCloseable {
  private static final long POLL_MILLIS = 50;

  private final WriterContext context;
  private final TableSink table;
  private final SinkRuntime runtime;
  private final RowEncoder encoder;
  private final BatchConsumer writer;
  private final Object lock = new Object();
  private final Senders senders;
  private final Future<?> flusher;
  private Batch filling;
  private long fillingSince;
  private long taken;

  /** The {@code onlyWriter} of a table can overlap more kinds of batch. */
  public SinkWriter(WriterContext context, boolean onlyWriter) {
    this(context, onlyWriter, new BatchWriter(context));
  }

  SinkWriter(WriterContext context, boolean onlyWriter, BatchConsumer writer) {
    this.context = context;
    this.writer = writer;
    table = context.table;
    runtime = table.runtime;
    encoder = new RowEncoder(table);
    senders = new Senders(context, writer, lock, onlyWriter);
    filling = table.pool.take();
    runtime.memory.addWriters(1);
    flusher =
        runtime.timer.scheduleWithFixedDelay(
            this::sendIfOld, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** Of the batches that have ended. Any thread may ask. */
  public RowCounts totals() {
    return writer.totals();
  }

  /**
   * Takes a value for each listed column; the array may be reused. {@code position} says where the
   * source goes on after this row. It is asked only for a batch's last row, and commits with it.
   */
  public void write(RowKind kind, @Nullable Object[] values, @Nullable Supplier<String> position) {
    long recordNumber = ++taken;
    Rejection rejection = encoder.checkSize(values);
    int largeRowBytes = rejection == null ? encoder.largeRowBytes(recordNumber) : 0;
    if (largeRowBytes > 0) {
      synchronized (lock) {
        sendFilling();
      }
      runtime.memory.largeRows.take(largeRowBytes);
    }
    synchronized (lock) {
      noteFirstRecord();
      filling.largeRowBytes += largeRowBytes;
      context.stop.check();
      if (rejection == null) {
        rejection = encoder.add(recordNumber, kind, values, filling);
      }
      filling.refused += rejection == null ? 0 : 1;
      filling.position = position;
      if (largeRowBytes > 0) {
        sendFilling();
      } else if (isFull(filling)) {
        // The limit may grow meanwhile, and the batch then goes on filling.
        sendFillingWhile(this::isFull);
      } else if (BatchSize.isWorthSending(filling) && table.batchesInFlight.get() == 0) {
        trySendFilling();
      } else {
        table.batchSize.reserve(filling, runtime.memory);
      }
    }
    if (rejection != null) {
      context.listener.rejected(rejection);
    }
  }

  /** Counts and reports a record that the host has refused. */
  public void reject(Rejection rejection) {
    synchronized (lock) {
      context.stop.check();
      noteFirstRecord();
      filling.refused++;
    }
    taken++;
    context.listener.rejected(rejection);
  }

  /** Counts a record that holds no row. */
  public void skip() {
    synchronized (lock) {
      noteFirstRecord();
      filling.emptyRows++;
    }
    taken++;
  }

  /** Returns once every row so far is committed, skipped or reported. */
  public RowCounts flush() {
    synchronized (lock) {
      sendFilling();
      awaitSenders();
    }
    context.stop.check();
    if (taken != totals().rows()) {
      throw new WriterException(
          context.name + " read " + taken + " rows, but accounts for " + totals().rows());
    }
    return totals();
  }

  /** Waits for the batches on their way, and drops the rows that were not flushed. */
  @Override
  public void close() {
    flusher.cancel(false);
    synchronized (lock) {
      runtime.memory.largeRows.giveBack(filling.largeRowBytes);
      filling.recycle(0);
      awaitSenders();
    }
    table.pool.clear();
    runtime.memory.addWriters(-1);
    encoder.reportRounding(context.listener);
  }

  private boolean isFull(Batch batch) {
    return table.batchSize.isFull(batch, runtime.memory);
  }

  private void noteFirstRecord() {
    if (filling.isEmpty()) {
      fillingSince = runtime.nanoTime();
    }
  }

  private void sendFilling() {
    sendFillingWhile(batch -> true);
  }

  private void sendFillingWhile(Predicate<Batch> due) {
    while (!filling.isEmpty() && due.test(filling) && !trySendFilling()) {
      table.concurrency.noteSourceWaited();
      awaitNews(POLL_MILLIS);
      context.stop.check();
    }
  }

  private boolean trySendFilling() {
    boolean sent = senders.trySend(filling);
    if (sent) {
      filling = table.pool.take();
    }
    return sent;
  }

  /** A slow source's rows do not wait for a full batch. */
  void sendIfOld() {
    synchronized (lock) {
      long millis = TimeUnit.NANOSECONDS.toMillis(runtime.nanoTime() - fillingSince);
      if (!filling.isEmpty()
          && millis >= table.options.flushMillis
          && context.stop.cause() == null) {
        trySendFilling();
      }
    }
  }

  private void awaitSenders() {
    while (!senders.areIdle()) {
      awaitNews(0);
    }
  }

  @SuppressWarnings("WaitNotInLoop") // Each caller loops.
  private void awaitNews(long millis) {
    try {
      lock.wait(millis);
    } catch (InterruptedException e) {
      // A sender still owns a transaction; the stop signal ends it.
      context.stop.raise(e);
    }
  }
}
