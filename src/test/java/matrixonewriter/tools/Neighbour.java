package matrixonewriter.tools;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import matrixonewriter.testing.Db;

/** An application that updates one row of table t, again and again, while a job loads the table. */
final class Neighbour {
  private static final int PAUSE_MILLIS = 50;

  private final Db db;
  private final FutureTask<List<Double>> waits = new FutureTask<>(this::write);
  private volatile boolean stopped;

  Neighbour(Db db) {
    this.db = db;
    db.execute("INSERT INTO t (id, qty) VALUES (-1, 0)");
    Thread thread = new Thread(waits, "neighbour");
    thread.setDaemon(true);
    thread.start();
  }

  private List<Double> write() throws InterruptedException {
    // Writes during the job's start-up would meet no lock, and flatter the result.
    while (!stopped && db.count("t") == 1) {
      Thread.sleep(PAUSE_MILLIS);
    }
    List<Double> seconds = new ArrayList<>();
    do {
      long start = System.nanoTime();
      db.execute("UPDATE t SET qty = 1 - qty WHERE id = -1");
      seconds.add(Timing.secondsSince(start));
      Thread.sleep(PAUSE_MILLIS);
    } while (!stopped);
    return seconds;
  }

  /** Stops, removes its row, and gives the seconds that 19 writes in 20 took at most. */
  double stop() throws InterruptedException, ExecutionException {
    stopped = true;
    List<Double> seconds = waits.get();
    db.execute("DELETE FROM t WHERE id = -1");
    Collections.sort(seconds);
    return seconds.get((int) Math.ceil(0.95 * seconds.size()) - 1);
  }
}
