package matrixonewriter.write;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import matrixonewriter.config.WriterException;
import matrixonewriter.reader.Records;
import matrixonewriter.server.Threads;
import org.jspecify.annotations.Nullable;

/**
 * Runs one task: the caller's thread fills a batch while other threads send the ones before it. No
 * transaction waits for the source.
 */
public final class SinkWriter {
  private static final ScheduledThreadPoolExecutor FLUSHER = Threads.timer("flush");
  private static final long POLL_MILLIS = 50;

  private final WriterContext context;
  private final TableSink table;
  private final RecordWidth width;
  private final RowEncoder encoder;
  private final BatchWriter writer;
  private final Object lock = new Object();
  private final Senders senders;
  private Batch filling;
  private long fillingSince;

  /** With {@code raggedLines}, a later record of another width than the first is only rejected. */
  public SinkWriter(WriterContext context, boolean onlyWriter, boolean raggedLines) {
    this.context = context;
    table = context.table;
    width = new RecordWidth(table.layout, raggedLines);
    encoder = new RowEncoder(table);
    writer = new BatchWriter(context);
    senders = new Senders(context, writer, lock, onlyWriter);
    filling = table.pool.take();
  }

  public RowCounts totals() {
    return writer.totals();
  }

  /** Returns after the last commit. Whatever fails here or in a sender stops the whole job. */
  public void run(Records source) {
    MemoryBudget.addTasks(1);
    Future<?> flusher =
        FLUSHER.scheduleWithFixedDelay(
            this::sendIfOld, POLL_MILLIS, POLL_MILLIS, TimeUnit.MILLISECONDS);
    long read = 0;
    try {
      for (@Nullable Object[] values = source.next(); values != null; values = source.next()) {
        if (width.isEmptyRow(values)) {
          skip();
        } else {
          add(read + 1, values);
        }
        read++;
      }
      synchronized (lock) {
        sendFilling();
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      context.stop.raise(e);
    } finally {
      flusher.cancel(false);
      awaitSenders();
      table.pool.clear();
      MemoryBudget.addTasks(-1);
      encoder.reportRounding(context.listener);
    }
    context.stop.check();
    if (read != totals().rows()) {
      throw new WriterException(
          context.name + " read " + read + " rows, but accounts for " + totals().rows());
    }
  }

  private void add(long recordNumber, @Nullable Object[] record) throws InterruptedException {
    @Nullable Object[] values = width.fit(recordNumber, record);
    Rejection rejection = values == null ? width.reject(record) : encoder.checkSize(values);
    int largeRowBytes =
        values == null || rejection != null ? 0 : encoder.largeRowBytes(recordNumber);
    if (largeRowBytes > 0) {
      synchronized (lock) {
        sendFilling();
      }
      MemoryBudget.LARGE_ROWS.take(largeRowBytes);
    }
    synchronized (lock) {
      noteFirstRecord();
      filling.largeRowBytes += largeRowBytes;
      context.stop.check();
      if (values != null && rejection == null) {
        rejection = encoder.add(recordNumber, values, filling);
      }
      filling.refused += rejection == null ? 0 : 1;
      if (largeRowBytes > 0) {
        sendFilling();
      } else if (table.batchSize.isFull(filling)) {
        // The limit may grow meanwhile, and the batch then goes on filling.
        sendFillingWhile(table.batchSize::isFull);
      } else if (BatchSize.isWorthSending(filling) && table.batchesInFlight.get() == 0) {
        trySendFilling();
      } else {
        table.batchSize.reserve(filling);
      }
    }
    if (rejection != null) {
      context.listener.rejected(rejection);
    }
  }

  private void skip() {
    synchronized (lock) {
      noteFirstRecord();
      filling.emptyRows++;
    }
  }

  private void noteFirstRecord() {
    if (filling.isEmpty()) {
      fillingSince = System.nanoTime();
    }
  }

  private void sendFilling() throws InterruptedException {
    sendFillingWhile(batch -> true);
  }

  private void sendFillingWhile(Predicate<Batch> due) throws InterruptedException {
    while (!filling.isEmpty() && due.test(filling) && !trySendFilling()) {
      // A trial of more batches at once takes the server's time from the one that holds the lock.
      if (!table.neighbours.arePresent()) {
        table.concurrency.noteSourceWaited();
      }
      lock.wait(POLL_MILLIS);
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
  private void sendIfOld() {
    synchronized (lock) {
      long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - fillingSince);
      if (!filling.isEmpty()
          && millis >= table.config.flushMillis
          && context.stop.cause() == null) {
        trySendFilling();
      }
    }
  }

  private void awaitSenders() {
    synchronized (lock) {
      while (!senders.areIdle()) {
        try {
          lock.wait();
        } catch (InterruptedException e) {
          // A sender still owns a transaction; the stop signal ends it.
          context.stop.raise(e);
        }
      }
      MemoryBudget.LARGE_ROWS.giveBack(filling.largeRowBytes);
    }
  }
}
