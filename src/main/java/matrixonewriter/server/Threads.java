package matrixonewriter.server;

import java.util.concurrent.ScheduledThreadPoolExecutor;

/** The writer's own threads: named, and never what keeps a JVM alive. */
public final class Threads {
  private Threads() {}

  public static Thread daemon(String name, Runnable work) {
    Thread thread = new Thread(work, "matrixonewriter-" + name);
    thread.setDaemon(true);
    return thread;
  }

  public static ScheduledThreadPoolExecutor timer(String name) {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(1, work -> daemon(name, work));
    timer.setRemoveOnCancelPolicy(true);
    return timer;
  }
}
