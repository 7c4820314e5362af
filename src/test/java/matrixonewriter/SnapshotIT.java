package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.singleton;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import matrixonewriter.source.Snapshot;
import matrixonewriter.source.Source;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceRelay;
import matrixonewriter.testing.SourceTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** How the commands use a source's connections: one instant, few of them, and little memory. */
class SnapshotIT extends SourceTest {
  private static final String WIDE = "CREATE TABLE t (id INT PRIMARY KEY, v TEXT)";

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void whatIsWrittenDuringARunIsInNoTable(SourceDb.Kind kind) throws Exception {
    source = new SourceDb(kind);
    List<String> tables = IntStream.range(0, 9).mapToObj(number -> "t" + number).collect(toList());
    for (String table : tables) {
      source.execute(
          "CREATE TABLE " + table + " (id INT PRIMARY KEY, v INT)",
          "INSERT INTO " + table + " VALUES (1, 0)");
    }
    // Before each read, one transaction changes every table.
    SourceRelay.Cue write =
        (relay, chunk, toServer) -> {
          if (toServer && chunk.contains(" t WHERE ")) {
            synchronized (this) {
              source.execute("BEGIN");
              for (String table : tables) {
                source.execute("UPDATE " + table + " SET v = v + 1");
              }
              source.execute("COMMIT");
            }
          }
        };
    try (SourceRelay relay = new SourceRelay(source, write)) {
      for (String verb : asList("migrate", "sync")) {
        String before = source.text("SELECT v FROM t0");
        Commands.run(through(relay.url(), null, verb, "--parallel", "3")).assertOk(0);
        assertEquals(
            singleton(before),
            tables.stream().map(table -> db.text("SELECT v FROM " + table)).collect(toSet()));
        assertTrue(
            Integer.parseInt(source.text("SELECT v FROM t0"))
                >= Integer.parseInt(before) + tables.size());
      }
      assertTrue(relay.mostConnections.get() <= 3);
    }
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void aDroppedConnectionIsSurvivedAndNamed(SourceDb.Kind kind) throws Exception {
    source = new SourceDb(kind, WIDE, fill("t", "n, REPEAT('x', 99)", 30_000));
    AtomicLong cutAt = new AtomicLong();
    SourceRelay.Cue cut =
        (relay, chunk, toServer) -> {
          if (relay.received.get() > cutAt.get()
              && cutAt.getAndSet(Long.MAX_VALUE) < Long.MAX_VALUE) {
            relay.cutLinks();
          }
        };
    try (SourceRelay relay = new SourceRelay(source, cut)) {
      for (String verb : asList("migrate", "sync", "verify")) {
        cutAt.set(relay.received.get() + 2_000_000);
        Outcome outcome = Commands.run(through(relay.url(), null, verb)).assertOk(0);
        assertEquals(Long.MAX_VALUE + " 30000|30000", cutAt + " " + rowsAndKeys());
        assertEquals(
            verb.equals("migrate"), outcome.log.contains("Not at one instant"), outcome::toString);
        assertTrue(outcome.linesBesideDifferences() < 10, outcome::toString);
      }
    }
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void aSilentSourceEndsTheRun(SourceDb.Kind kind) throws Exception {
    source = new SourceDb(kind, WIDE, fill("t", "n, REPEAT('x', 99)", 10_000));
    try (SourceRelay relay =
        SourceRelay.after(source, 500_000, (self, chunk, toServer) -> self.freeze())) {
      Commands.run(through(relay.url(), null, "migrate", "--source-timeout", "1"))
          .assertFails("1")
          .assertLogs("error: t: the source has been silent for 1 s");
    }
  }

  @ParameterizedTest
  @CsvSource({"MYSQL, SELECT SLEEP(3)", "POSTGRESQL, SELECT pg_sleep(3)"})
  void aSourceAtWorkIsAwaited(SourceDb.Kind kind, String query) throws Exception {
    source = new SourceDb(kind);
    try (Snapshot snapshot =
        Snapshot.take(
            new Source(source.url(), SourceDb.USER, SourceDb.PASSWORD, Duration.ofSeconds(1)), 1)) {
      assertEquals(1, snapshot.use(connection -> connection.query(query)).size());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MYSQL | ALTER TABLE t MODIFY v DECIMAL(9,4) | 1.2345",
        "POSTGRESQL | ALTER TABLE t ALTER v TYPE DECIMAL(9,4) | 1.2345",
        "MYSQL | TRUNCATE TABLE t; INSERT INTO t VALUES (1, 0) | 1.23",
        "POSTGRESQL | TRUNCATE TABLE t; INSERT INTO t VALUES (1, 0) | 1.23"
      })
  void aTableThatChangesUnderTheSnapshotIsNeitherRoundedNorTakenForEmpty(
      SourceDb.Kind kind, String ddl, String value) throws Exception {
    source =
        new SourceDb(
            kind,
            "CREATE TABLE t (id INT PRIMARY KEY, v DECIMAL(9,2))",
            "INSERT INTO t VALUES (1, 0)");
    command("migrate").assertOk(0);
    CountDownLatch reached = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    try (Relay relay = holding(1, "SELECT table_name FROM `", reached, release)) {
      FutureTask<Outcome> run = inBackground(through(null, relay.url(db), "sync", "--allow-empty"));
      reached.await();
      source.execute(ddl.split(";"));
      source.execute("UPDATE t SET v = 1.2345");
      release.countDown();
      Outcome outcome = run.get().assertOk(0).assertLogs("Going on at a later instant");
      assertEquals("1|" + value, table(), outcome::toString);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MYSQL | LONGBLOB | LONGTEXT | REPEAT(UNHEX(MD5(n)), 330000)",
        "POSTGRESQL | bytea | text | decode(REPEAT(MD5(n::text), 330000), 'hex')"
      })
  void valuesOfFiveMegabytesFitASmallHeap(
      SourceDb.Kind kind, String bytes, String text, String value) throws Exception {
    source = new SourceDb(kind);
    for (int table = 0; table < 4; table++) {
      boolean binary = table % 2 == 0;
      source.execute(
          "CREATE TABLE t" + table + " (id INT PRIMARY KEY, v " + (binary ? bytes : text) + ")",
          fill("t" + table, "n, " + (binary ? value : "REPEAT('xyz名\"', 750000)"), 6));
    }
    for (String verb : asList("migrate", "verify")) {
      ProcessBuilder command = through(null, null, verb);
      command.command().add(1, "-Xmx256m");
      Commands.run(command).assertOk(0);
    }
    assertEquals("6|5280000", db.text("SELECT COUNT(*), MIN(LENGTH(v)) FROM t2"));
  }
}
