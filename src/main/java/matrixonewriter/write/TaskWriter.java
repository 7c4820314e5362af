package matrixonewriter.write;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.send.Layout;
import matrixonewriter.server.ServerInfo;
import matrixonewriter.server.Threads;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs one task: the caller's thread fills a batch while other threads send the ones before it. No
 * transaction is open while the source is awaited.
 */
public final class TaskWriter {
  private static final Logger LOG = LoggerFactory.getLogger(TaskWriter.class);

  /** Small, so that the server starts early and a slow table is found out. */
  private static final int FIRST_BATCH_ROWS = 8192;

  private static final int LEAST_BATCH_ROWS = 256;
  private static final int MAX_GROWTH = 8;

  /** A load into a keyed table blocks other writers until its commit. */
  private static final long BLOCKING_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);

  /** Where nobody is blocked, larger loads cost the server less for each row. */
  private static final long UNHURRIED_NANOS = TimeUnit.SECONDS.toNanos(3);

  private static final long POLL_MILLIS = 200;

  private final TaskContext task;
  private final WriterConfig config;
  private final Layout layout;
  private final RowEncoder encoder;
  private final BatchWriter writer;
  private final List<Thread> senders = new ArrayList<>();
  private final int mostRows;
  private final int mostBytes;

  private final Object lock = new Object();
  private final Deque<Batch> spares = new ArrayDeque<>();
  private Batch filling;
  private long fillingSince;
  private boolean full;
  private boolean ended;
  private int rowLimit;
  private Turn nextTurn = Turn.first();

  /**
   * A job's only task sends two batches at once where rows do not interact; they still commit in
   * order.
   */
  public TaskWriter(TaskContext task, boolean onlyTask) {
    this.task = task;
    config = task.outlet.config;
    layout = task.outlet.layout;
    ServerInfo server = task.outlet.server.info();
    encoder = new RowEncoder(layout, config.emptyAsNull, server);
    writer = new BatchWriter(task);
    filling = new Batch(layout);
    mostRows =
        Math.min(
            config.maxBatchRows, Math.min(layout.quirks.maxRows, MemoryBudget.batchRows(layout)));
    mostBytes = Math.min(config.maxBatchBytes, layout.quirks.maxBytes);
    rowLimit = Math.min(mostRows, FIRST_BATCH_ROWS);
    for (int lane = onlyTask && server.matrixOne && !layout.rowsInteract ? 2 : 1;
        lane > 0;
        lane--) {
      senders.add(Threads.daemon("send", this::sendAll));
    }
  }

  public Tally totals() {
    return writer.totals();
  }

  /** Returns after the last commit. Whatever fails here or in a sender stops the whole job. */
  public void run(Source source) {
    MemoryBudget.join(senders.size() + 1);
    long read = 0;
    try {
      senders.forEach(Thread::start);
      for (@Nullable Object[] values = source.next(); values != null; values = source.next()) {
        add(++read, values);
      }
    } catch (InterruptedException | RuntimeException | Error e) {
      stopJob(e);
    } finally {
      finish();
      MemoryBudget.leave(senders.size() + 1);
    }
    task.stop.check();
    if (read != totals().rows()) {
      throw new WriterException(
          task.name + " read " + read + " rows, but wrote, skipped or rejected " + totals().rows());
    }
  }

  private void add(long recordNumber, @Nullable Object[] values) throws InterruptedException {
    Rejection rejection;
    synchronized (lock) {
      task.stop.check();
      while (full) {
        lock.wait(POLL_MILLIS);
        task.stop.check();
      }
      if (filling.isEmpty()) {
        fillingSince = System.nanoTime();
        lock.notifyAll();
      }
      rejection = encoder.add(recordNumber, values, filling);
      if (isFull()) {
        full = true;
        lock.notifyAll();
      }
    }
    if (rejection != null) {
      task.rejections.accept(rejection);
    }
  }

  private boolean isFull() {
    return filling.rows.count() >= rowLimit
        || filling.rows.buffer.size() >= mostBytes
        || filling.heapBytes() >= MemoryBudget.batchBytes();
  }

  private void finish() {
    synchronized (lock) {
      ended = true;
      lock.notifyAll();
    }
    for (Thread sender : senders) {
      while (sender.isAlive()) {
        try {
          sender.join();
        } catch (InterruptedException e) {
          // The sender still owns a transaction; the stop signal ends it.
          stopJob(e);
        }
      }
    }
  }

  private void sendAll() {
    while (true) {
      Turn turn = null;
      try {
        Batch batch;
        synchronized (lock) {
          if (!awaitBatch()) {
            return;
          }
          batch = filling;
          filling = spares.isEmpty() ? new Batch(layout) : spares.pop();
          full = false;
          turn = nextTurn;
          nextTurn = turn.next();
          lock.notifyAll();
        }
        recycle(batch, writer.write(batch, turn));
      } catch (InterruptedException | RuntimeException | Error e) {
        stopJob(e);
      } finally {
        if (turn != null) {
          turn.finish();
        }
      }
    }
  }

  /** Waits for a batch that is full, old or the last. False if none will come. */
  private boolean awaitBatch() throws InterruptedException {
    while (task.stop.reason() == null) {
      long left =
          filling.isEmpty()
              ? POLL_MILLIS
              : config.flushMillis
                  - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - fillingSince);
      if (full || ended || left <= 0) {
        return !filling.isEmpty();
      }
      lock.wait(Math.min(left, POLL_MILLIS));
    }
    return false;
  }

  private void recycle(Batch batch, long busyNanos) {
    long allowedNanos = layout.keyed && !task.outlet.staged ? BLOCKING_NANOS : UNHURRIED_NANOS;
    long fitting = batch.rows.count() * allowedNanos / Math.max(1, busyNanos);
    LOG.debug(
        "{}: a batch of {} rows and {} bytes took {} ms",
        task.name,
        batch.rows.count(),
        batch.rows.buffer.size(),
        TimeUnit.NANOSECONDS.toMillis(busyNanos));
    synchronized (lock) {
      // A small batch is mostly fixed cost, so it says nothing against the limit unless it was
      // slow.
      if (fitting > rowLimit || busyNanos > allowedNanos) {
        rowLimit =
            (int)
                Math.min(
                    mostRows,
                    Math.max(LEAST_BATCH_ROWS, Math.min(fitting, (long) MAX_GROWTH * rowLimit)));
        full = isFull();
        lock.notifyAll();
      }
      if (batch.recycle(MemoryBudget.batchBytes())) {
        spares.push(batch);
      }
    }
  }

  private void stopJob(Throwable failure) {
    task.stop.raise(config.secrets.describe(failure));
    if (!(failure instanceof WriterException) && !(failure instanceof InterruptedException)) {
      LOG.debug("{} stopped", task.name, config.secrets.clean(failure));
    }
  }
}
