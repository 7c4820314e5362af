package matrixonewriter.tools;

import java.net.URI;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.Db;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Installation;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.TestServer;

/** Times the jar's commands on a database of one large table and many small ones. */
final class CommandTrial {
  static final int SMALL_TABLES = 50;

  private static final String MYSQLDUMP =
      "MYSQL_PWD=$SOURCE_PASSWORD mysqldump --no-defaults -h127.0.0.1 -P\"$1\" -u\"$2\""
          + " --compact --skip-lock-tables --no-tablespaces --set-gtid-purged=OFF \"$3\""
          + " | MYSQL_PWD=$MATRIXONE_PASSWORD mysql --no-defaults -h\"$4\" -P\"$5\" -u\"$6\" \"$7\"";
  private static final String MYDUMPER =
      "mydumper -h 127.0.0.1 -P \"$1\" -u \"$2\" -p \"$SOURCE_PASSWORD\" -B \"$3\" -o \"$8\" -r 250000 --no-locks"
          + " && myloader -h \"$4\" -P \"$5\" -u \"$6\" -p \"$MATRIXONE_PASSWORD\" -B \"$7\" -d \"$8\" --enable-binlog";

  private final SourceDb source;
  private final int largeRows;
  private final long rows;
  private int changes;

  CommandTrial(SourceDb.Kind kind, int largeRows) throws Exception {
    source = new SourceDb(kind);
    this.largeRows = largeRows;
    int smallRows = Math.max(1, largeRows / 1000);
    Inputs.createOrders(source, "large", largeRows);
    for (int table = 0; table < SMALL_TABLES; table++) {
      Inputs.createOrders(source, "small" + table, smallRows);
    }
    rows = largeRows + (long) SMALL_TABLES * smallRows;
  }

  /**
   * Runs migrate, verify, sync and follow in turn. A copy that verify does not find equal has
   * failed.
   */
  Map<String, Timing> timeCommands() throws Exception {
    Map<String, Timing> timings = new HashMap<>();
    try (Db db = new Db()) {
      Timing migrate = time(command("migrate", db));
      Timing verify = time(command("verify", db));
      timings.put("migrate", verify == Timing.FAILED ? verify : migrate);
      timings.put("verify", verify);
      changes++;
      source.execute(
          "UPDATE large SET qty = qty + 1, ts = '"
              + LocalDate.of(2026, 1, 1).plusDays(changes)
              + "' WHERE id % 100 = "
              + changes % 100);
      Timing sync = time(command("sync", db, "--cursor", "ts"));
      timings.put("sync", time(command("verify", db)) == Timing.FAILED ? Timing.FAILED : sync);
      timings.put("follow", timeBacklog(db));
    }
    return timings;
  }

  /**
   * Half of the large table's rows change, four by an update to one by a delete. The deleted ones
   * are put back afterwards.
   */
  private Timing timeBacklog(Db db) throws Exception {
    source.grantLog();
    time(command("follow", db, "--until-caught-up"));
    String scattered = "(id * 7919) % 10007 % 10";
    source.execute(
        "CREATE TABLE aside AS SELECT * FROM large WHERE " + scattered + " = 1",
        "DELETE FROM large WHERE " + scattered + " = 1",
        "UPDATE large SET qty = qty + 1 WHERE " + scattered + " > 5");
    Timing backlog = time(command("follow", db, "--until-caught-up", "--exclude", "aside"));
    Timing verify = time(command("verify", db));
    time(command("release", db));
    source.execute("INSERT INTO large SELECT * FROM aside", "DROP TABLE aside");
    return verify == Timing.FAILED ? verify : backlog;
  }

  Timing timeDump(Peer tool) throws Exception {
    try (Db db = new Db()) {
      String[] target = db.server.address.split(":", 2);
      ProcessBuilder pipe =
          new ProcessBuilder(
              "sh",
              "-c",
              tool == Peer.MYSQLDUMP ? MYSQLDUMP : MYDUMPER,
              "dump",
              Integer.toString(URI.create(source.url().replace("jdbc:", "")).getPort()),
              SourceDb.USER,
              source.name,
              target[0],
              target[1],
              TestServer.USER,
              db.name,
              Folders.scratch().toString());
      pipe.environment().putAll(Installation.command().environment());
      Timing timing = time(pipe);
      return db.rows("SHOW TABLES").size() > SMALL_TABLES && db.count("large") == largeRows
          ? timing
          : Timing.FAILED;
    }
  }

  private ProcessBuilder command(String verb, Db db, String... more) throws Exception {
    return command(verb, source, db, more);
  }

  static ProcessBuilder command(String verb, SourceDb source, Db db, String... more)
      throws Exception {
    ProcessBuilder command = Installation.command(verb, source, db, more);
    // Tests turn the optimising compiler off to start sooner. Users do not.
    command.command().removeIf(argument -> argument.startsWith("-XX:"));
    return command;
  }

  private Timing time(ProcessBuilder command) throws Exception {
    long start = System.nanoTime();
    Outcome outcome = Commands.run(command);
    double seconds = Timing.secondsSince(start);
    if (!outcome.ok()) {
      System.err.println(outcome.log);
      return Timing.FAILED;
    }
    return new Timing(rows, seconds, String.format(Locale.ROOT, "%.1f s", seconds));
  }
}
