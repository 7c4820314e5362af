package matrixonewriter.write;

import java.util.ArrayList;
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

  private static final long POLL_MILLIS = 200;

  private final TaskContext task;
  private final WriterConfig config;

  private final RowEncoder encoder;
  private final BatchWriter writer;
  private final List<Thread> senders = new ArrayList<>();
  private final BatchSize size;

  private final Object lock = new Object();

  private Batch filling;
  private long fillingSince;

  private boolean ended;

  /** The source waits for room, so the batch goes now even if the limit has grown since. */
  private boolean stalled;

  private CommitOrder nextTurn = CommitOrder.first();

  /**
   * A job's only task sends two batches at once where rows do not interact; they still commit in
   * order.
   */
  public TaskWriter(TaskContext task, boolean onlyTask) {
    this.task = task;
    config = task.outlet.config;
    Layout layout = task.outlet.layout;
    ServerInfo server = task.outlet.server.info();
    encoder = new RowEncoder(layout, config.emptyAsNull, server);
    writer = new BatchWriter(task);
    filling = new Batch(layout);
    size = task.outlet.batchSize;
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
    task.outlet.enter(senders.size());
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
      task.outlet.leave(senders.size());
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
      while (size.isFull(filling)) {
        stalled = true;
        lock.notifyAll();
        lock.wait(POLL_MILLIS);
        task.stop.check();
      }
      if (filling.isEmpty()) {
        fillingSince = System.nanoTime();
        lock.notifyAll();
      }
      rejection = encoder.add(recordNumber, values, filling);
      size.reserve(filling);
    }
    if (rejection != null) {
      task.rejections.accept(rejection);
    }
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
    try {
      while (awaitBatch()) {
        task.outlet.turns.acquire();
        try {
          sendNext();
        } finally {
          task.outlet.turns.release();
        }
      }
    } catch (InterruptedException e) {
      stopJob(e);
    }
  }

  private void sendNext() {
    CommitOrder turn = null;
    try {
      Batch batch;
      synchronized (lock) {
        if (filling.isEmpty() || millisUntilDue() > 0) {
          // The task's other sender came first.
          return;
        }
        batch = filling;
        filling = task.outlet.emptyBatch();
        stalled = false;

        turn = nextTurn;
        nextTurn = turn.next();
        lock.notifyAll();
      }
      long busyNanos = writer.write(batch, turn);
      LOG.debug(
          "{}: a batch of {} rows and {} bytes took {} ms",
          task.name,
          batch.rows.count(),
          batch.rows.buffer.size(),
          TimeUnit.NANOSECONDS.toMillis(busyNanos));
      size.learn(batch.rows.count(), busyNanos);
      task.outlet.recycle(batch);
    } catch (RuntimeException | Error e) {
      stopJob(e);
    } finally {
      if (turn != null) {
        turn.finish();
      }
    }
  }

  /** Waits for a batch that is full, old or the last. False if none will come. */
  private boolean awaitBatch() throws InterruptedException {
    synchronized (lock) {
      while (task.stop.reason() == null) {
        long left = millisUntilDue();
        if (left <= 0) {
          return !filling.isEmpty();
        }
        lock.wait(Math.min(left, POLL_MILLIS));
      }
      return false;
    }
  }

  private long millisUntilDue() {
    if (stalled || ended) {
      return 0;
    }
    return filling.isEmpty()
        ? POLL_MILLIS
        : config.flushMillis - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - fillingSince);
  }

  private void stopJob(Throwable failure) {
    task.stop.raise(config.secrets.describe(failure));
    if (!(failure instanceof WriterException) && !(failure instanceof InterruptedException)) {
      LOG.debug("{} stopped", task.name, config.secrets.clean(failure));
    }
  }
}
