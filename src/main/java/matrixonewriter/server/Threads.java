package matrixonewriter.server;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import matrixonewriter.config.WriterException;

/** The writer's own threads: named, and never what keeps a JVM alive. */
public final class Threads {
  private Threads() {}

  public static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, "matrixonewriter-" + name);
    thread.setDaemon(true);
    return thread;
  }

  /** The failure for a wait that was interrupted. The thread stays marked. */
  public static WriterException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    return new WriterException("a wait was interrupted", cause);
  }

  /** As many threads as there is work. An idle one ends after a second. */
  public static ExecutorService pool(String name) {
    return new ThreadPoolExecutor(
        0,
        Integer.MAX_VALUE,
        1,
        TimeUnit.SECONDS,
        new SynchronousQueue<>(),
        work -> daemon(name, work));
  }

  public static ScheduledThreadPoolExecutor timer(String name) {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(1, work -> daemon(name, work));
    timer.setRemoveOnCancelPolicy(true);
    return timer;
  }

  /** Starts work on a thread of its own. {@link #await} gives its result. */
  public static <T> CompletableFuture<T> inBackground(String name, Supplier<T> work) {
    return CompletableFuture.supplyAsync(work, task -> daemon(name, task).start());
  }

  /** Throws what the work threw. */
  public static <T> T await(CompletableFuture<T> work) {
    try {
      return work.join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error) {
        throw (Error) e.getCause();
      }
      throw e.getCause() instanceof RuntimeException ? (RuntimeException) e.getCause() : e;
    }
  }

  public static void sleep(long millis) {
    try {
      Thread.sleep(Math.max(0, millis));
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }
}
