package matrixonewriter.write;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Route;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The threads that send one writer's batches. Its caller holds the writer's lock, which guards it.
 */
final class Senders {
  private static final Logger LOG = LoggerFactory.getLogger(Senders.class);

  private final WriterContext context;
  private final TableSink table;
  private final SinkRuntime runtime;
  private final BatchConsumer writer;
  private final Object lock;
  private final boolean onlyWriter;
  private final List<Batch> inFlight = new ArrayList<>();
  private CommitOrder nextOrder = CommitOrder.first();

  /** {@code lock} is notified whenever a batch ends. */
  Senders(WriterContext context, BatchConsumer writer, Object lock, boolean onlyWriter) {
    this.context = context;
    this.writer = writer;
    this.lock = lock;
    this.onlyWriter = onlyWriter;
    table = context.table;
    runtime = table.runtime;
  }

  boolean areIdle() {
    return inFlight.isEmpty();
  }

  /** Starts sending the batch if one more may travel. A writer always has one. */
  boolean trySend(Batch batch) {
    Concurrency.Setting setting = table.concurrency.setting();
    int extraBytes = 0;
    if (!inFlight.isEmpty()) {
      extraBytes = (int) batch.heapBytes() + MemoryBudget.CONNECTION_BYTES;
      // Two writers' row locks and commit orders could wait for each other in a ring.
      boolean shared = !onlyWriter && table.routes.first == Route.INSERT && table.layout.isKeyed();
      if (shared
          || table.batchesInFlight.get() >= setting.atOnce
          || !takeExtraConnection(extraBytes)) {
        return false;
      }
    }
    PendingBatch pending = new PendingBatch(batch, nextOrder, setting, isIndependent(batch));
    nextOrder = nextOrder.next();
    inFlight.add(batch);
    table.batchesInFlight.incrementAndGet();
    int taken = extraBytes;
    runtime.senders.execute(() -> send(pending, taken));
    return true;
  }

  private boolean takeExtraConnection(int bytes) {
    if (!runtime.extraConnections.tryAcquire()) {
      return false;
    }
    boolean fits = runtime.memory.extraBatches.tryTake(bytes);
    if (!fits) {
      runtime.extraConnections.release();
    }
    return fits;
  }

  private boolean isIndependent(Batch batch) {
    Layout layout = table.layout;
    return !table.oneAtATime
        && !layout.orderMatters()
        && (!layout.isKeyed()
            || (table.routes.first == Route.INSERT
                && layout.keys.unique.stream().noneMatch(Key::isPrefixed)
                && inFlight.stream()
                    .noneMatch(earlier -> batch.keyHashes.mayShareWith(earlier.keyHashes))));
  }

  private void send(PendingBatch pending, int extraBytes) {
    Batch batch = pending.batch;
    try {
      writer.write(pending);
      LOG.debug(
          "{}: a batch of {} rows and {} bytes took {} ms, {} of them locked",
          context.name,
          batch.rows.count(),
          batch.rows.buffer.size(),
          TimeUnit.NANOSECONDS.toMillis(pending.timing.busyNanos),
          TimeUnit.NANOSECONDS.toMillis(pending.timing.lockedNanos));
      table.concurrency.noteCost(pending.setting, batch.rows.count(), pending.timing);
      boolean polite = table.neighbours.arePresent();
      table.concurrency.noteBatch(
          pending.setting, batch.rows.buffer.size(), runtime.nanoTime(), polite);
      table.batchSize.learn(
          batch.rows.count(),
          batch.rows.buffer.size(),
          pending.timing,
          polite,
          table.concurrency.setting().atOnce);
    } catch (RuntimeException | Error e) {
      context.stop.raise(e);
    } finally {
      pending.order.finish();
      runtime.memory.largeRows.giveBack(batch.largeRowBytes);
      if (extraBytes > 0) {
        runtime.memory.extraBatches.giveBack(extraBytes);
        runtime.extraConnections.release();
      }
      synchronized (lock) {
        inFlight.remove(batch);
        table.batchesInFlight.decrementAndGet();
        table.pool.giveBack(batch);
        lock.notifyAll();
      }
    }
  }
}
