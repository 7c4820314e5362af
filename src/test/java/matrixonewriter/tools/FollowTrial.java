package matrixonewriter.tools;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.Random;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Db;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;

/** Follows an application that writes steadily to many tables, and then cuts over. */
final class FollowTrial {
  static final String HEADING =
      """
      | Source | Minutes | Changes a second | 95% visible within | In the first fifth | In the last fifth | Memory, second and last fifth | cutover |
      |---|--:|--:|--:|--:|--:|--:|--:|\
      """;

  private static final int TABLES = 20;
  private static final int TRANSACTIONS_A_SECOND = 200;
  private static final int CHANGES_A_TRANSACTION = 10;
  private static final int SESSIONS = 4;
  private static final int PARTS = 5;

  private final SourceDb source;
  private final int rows;

  /** For each transaction, when it began, and how long it then took to show. */
  private final AtomicLongArray committedAt;

  private final double[] lags;

  /** At the usual scale, it runs for 20 minutes on tables of 50,000 rows. */
  FollowTrial(SourceDb.Kind kind, int scale) throws Exception {
    source =
        new SourceDb(
            kind,
            "CREATE TABLE clock (id INT PRIMARY KEY, tick INT)",
            SourceTest.fill("clock", "n, -1", SESSIONS));
    source.grantLog();
    rows = Math.max(SESSIONS, scale / TABLES);
    for (int table = 0; table < TABLES; table++) {
      Inputs.createOrders(source, "t" + table, rows);
    }
    lags =
        new double[(int) Math.max(PARTS, 1200L * TRANSACTIONS_A_SECOND * scale / Load.USUAL_SCALE)];
    committedAt = new AtomicLongArray(lags.length);
  }

  /** Gives a line of the table. */
  String run(String engine) throws Exception {
    try (Db db = new Db()) {
      require(CommandTrial.command("follow", source, db, "--until-caught-up"));
      Process follow =
          CommandTrial.command("follow", source, db)
              .redirectErrorStream(true)
              .redirectOutput(new File("target/follow.log"))
              .start();
      try {
        DatabaseTest.await(() ->
            db.text("SELECT rounds > 1 AND state = 'following' FROM datax_follow")
                .matches("1|true"));
        List<FutureTask<Double>> application =
            IntStream.range(0, SESSIONS)
                .mapToObj(session -> new FutureTask<>(() -> write(session)))
                .toList();
        application.forEach(Thread.ofPlatform().daemon()::start);
        long[] megabytes = watch(db, follow, application);
        double seconds = 0;
        for (FutureTask<Double> session : application) {
          seconds = Math.max(seconds, session.get());
        }
        long start = System.nanoTime();
        require(CommandTrial.command("cutover", source, db));
        double cutover = Timing.secondsSince(start);
        require(CommandTrial.command("verify", source, db));
        int part = lags.length / PARTS;
        return String.format(
            Locale.ROOT,
            "| %s | %.0f | %,.0f | %.2f s | %.2f s | %.2f s | %d MB, %d MB | %.1f s |",
            engine,
            seconds / 60,
            lags.length * CHANGES_A_TRANSACTION / seconds,
            usualLag(0, lags.length),
            usualLag(0, part),
            usualLag(lags.length - part, lags.length),
            megabytes[1],
            megabytes[PARTS - 1],
            cutover);
      } finally {
        follow.destroyForcibly();
      }
    }
  }

  private static void require(ProcessBuilder command) throws Exception {
    Commands.run(command).assertOk(0);
  }

  /** Each session takes every fourth transaction, on rows of its own. Gives the seconds. */
  private double write(int session) throws SQLException {
    Random random = new Random(session);
    Queue<String> added = new ArrayDeque<>();
    try (Connection connection = source.connectForScripts();
        Statement statement = connection.createStatement()) {
      long start = System.nanoTime();
      for (int tick = session; tick < lags.length; tick += SESSIONS) {
        LockSupport.parkNanos(
            start + tick * 1_000_000_000L / TRANSACTIONS_A_SECOND - System.nanoTime());
        committedAt.set(tick, System.nanoTime());
        statement.execute(transaction(tick, random, added));
      }
      return Timing.secondsSince(start);
    }
  }

  /** Seven updates, two inserts, and the delete of a row that was added ten seconds ago. */
  private String transaction(int tick, Random random, Queue<String> added) {
    int session = tick % SESSIONS;
    StringJoiner sql =
        new StringJoiner(
            "; ",
            "BEGIN; ",
            "; UPDATE clock SET tick = " + tick + " WHERE id = " + session + "; COMMIT");
    for (int change = 0; change < 6; change++) {
      sql.add(
          "UPDATE t%d SET qty = qty + 1 WHERE id = %d"
              .formatted(
                  random.nextInt(TABLES),
                  random.nextInt(rows / SESSIONS) * SESSIONS + session + 1));
    }
    boolean deletes = added.size() > 10 * TRANSACTIONS_A_SECOND / SESSIONS;
    for (int change = deletes ? 1 : 0; change < 3; change++) {
      int table = random.nextInt(TABLES);
      long id = rows + 3L * tick + change + 1;
      sql.add(
          "INSERT INTO t%d VALUES (%d, %d, 1, 9.90, 0.5, 'user-%d', '%s', '2026-01-02', '2026-01-02 03:04:05', TRUE)"
              .formatted(table, id, random.nextInt(10_000), id, new UUID(random.nextLong(), id)));
      if (change == 2) {
        added.add("DELETE FROM t" + table + " WHERE id = " + id);
      }
    }
    return (deletes ? sql.add(added.remove()) : sql).toString();
  }

  /**
   * The copy is always as of a commit, so its clocks tell which transactions show. Gives the most
   * memory in each part.
   */
  private long[] watch(Db db, Process follow, List<FutureTask<Double>> application)
      throws Exception {
    long[] megabytes = new long[PARTS];
    for (int shown = 0; shown < lags.length; Thread.sleep(100)) {
      if (!follow.isAlive()) {
        throw new IllegalStateException("follow has ended; see target/follow.log");
      }
      for (FutureTask<Double> session : application) {
        if (session.isDone()) {
          session.get();
        }
      }
      for (String clock : db.rows("SELECT tick FROM clock")) {
        for (int tick = Integer.parseInt(clock); tick >= 0 && lags[tick] == 0; tick -= SESSIONS) {
          lags[tick] = Timing.secondsSince(committedAt.get(tick));
          shown++;
        }
      }
      int part = Math.min(PARTS - 1, shown / (lags.length / PARTS));
      String status = Files.readString(Path.of("/proc", Long.toString(follow.pid()), "status"));
      megabytes[part] =
          Math.max(
              megabytes[part],
              Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1")) / 1024);
    }
    return megabytes;
  }

  private double usualLag(int from, int to) {
    return Arrays.stream(lags, from, to).sorted().toArray()[(to - from - 1) * 95 / 100];
  }
}
