package matrixonewriter.write;

import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.function.LongSupplier;
import matrixonewriter.server.Threads;

/** The memory, threads and clock that writers share. */
public final class SinkRuntime {
  private static final SinkRuntime OF_THIS_JVM =
      new SinkRuntime(
          Runtime.getRuntime().maxMemory(),
          Threads.pool("send"),
          Threads.timer("flush"),
          System::nanoTime);

  final MemoryBudget memory;
  final Executor senders;
  final ScheduledExecutorService timer;

  /** The connections beyond one for each writer. */
  final Semaphore extraConnections = new Semaphore(Concurrency.MAX_AT_ONCE - 1);

  private final LongSupplier clock;

  SinkRuntime(
      long heapBytes, Executor senders, ScheduledExecutorService timer, LongSupplier clock) {
    memory = new MemoryBudget(heapBytes);
    this.senders = senders;
    this.timer = timer;
    this.clock = clock;
  }

  /** There is one, so that the heap's bound holds however many jobs and writers run. */
  public static SinkRuntime ofThisJvm() {
    return OF_THIS_JVM;
  }

  long nanoTime() {
    return clock.getAsLong();
  }
}
