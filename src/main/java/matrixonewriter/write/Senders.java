package matrixonewriter.write;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Route;
import matrixonewriter.server.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads that send one task's batches. Its caller holds the task's lock, which guards it. */
final class Senders {
  private static final Logger LOG = LoggerFactory.getLogger(Senders.class);
  private static final ExecutorService THREADS = Threads.pool("send");

  /** The connections of the whole JVM beyond one for each task. */
  private static final Semaphore EXTRA_CONNECTIONS = new Semaphore(Pace.MAX_LANES - 1);

  private final TaskContext task;
  private final TableWriter table;
  private final BatchWriter writer;
  private final Object lock;
  private final boolean onlyTask;
  private final List<Batch> inFlight = new ArrayList<>();
  private CommitOrder nextOrder = CommitOrder.first();

  /** {@code lock} is notified whenever a batch ends. */
  Senders(TaskContext task, BatchWriter writer, Object lock, boolean onlyTask) {
    this.task = task;
    this.writer = writer;
    this.lock = lock;
    this.onlyTask = onlyTask;
    table = task.table;
  }

  boolean areIdle() {
    return inFlight.isEmpty();
  }

  /** Starts sending the batch if there is a lane for it. A task always has one. */
  boolean trySend(Batch batch) {
    Pace.Setting setting = table.pace.setting();
    int extraBytes = 0;
    if (!inFlight.isEmpty()) {
      extraBytes = (int) batch.heapBytes() + MemoryBudget.CONNECTION_BYTES;
      // Two tasks' row locks and commit orders could wait for each other in a ring.
      boolean shared = !onlyTask && table.routes.first == Route.INSERT && table.layout.isKeyed();
      if (shared || table.batchesInFlight.get() >= setting.lanes || !takeExtraLane(extraBytes)) {
        return false;
      }
    }
    Shipment shipment = new Shipment(batch, nextOrder, setting, isIndependent(batch));
    nextOrder = nextOrder.next();
    inFlight.add(batch);
    table.batchesInFlight.incrementAndGet();
    int taken = extraBytes;
    THREADS.execute(() -> send(shipment, taken));
    return true;
  }

  private static boolean takeExtraLane(int bytes) {
    if (!EXTRA_CONNECTIONS.tryAcquire()) {
      return false;
    }
    boolean fits = MemoryBudget.EXTRA_BATCHES.tryTake(bytes);
    if (!fits) {
      EXTRA_CONNECTIONS.release();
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

  private void send(Shipment shipment, int extraBytes) {
    Batch batch = shipment.batch;
    try {
      writer.write(shipment);
      LOG.debug(
          "{}: a batch of {} rows and {} bytes took {} ms, {} of them locked",
          task.name,
          batch.rows.count(),
          batch.rows.buffer.size(),
          TimeUnit.NANOSECONDS.toMillis(shipment.timing.busyNanos),
          TimeUnit.NANOSECONDS.toMillis(shipment.timing.lockedNanos));
      table.pace.noteBatch(shipment.setting, batch.rows.buffer.size(), System.nanoTime());
      table.batchSize.learn(
          batch.rows.count(),
          batch.rows.buffer.size(),
          shipment.timing,
          table.neighbours.arePresent(),
          table.pace.setting().lanes);
    } catch (RuntimeException | Error e) {
      task.stop.raise(e);
    } finally {
      shipment.order.finish();
      MemoryBudget.LARGE_ROWS.giveBack(batch.largeRowBytes);
      if (extraBytes > 0) {
        MemoryBudget.EXTRA_BATCHES.giveBack(extraBytes);
        EXTRA_CONNECTIONS.release();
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
