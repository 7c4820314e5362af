package matrixonewriter.server;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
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
}
