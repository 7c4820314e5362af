package matrixonewriter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy that is killed, cut off or overtaken, and what a rerun makes of it. */
class ResumeIT extends SourceTest {
  private static final String LOAD = "LOAD DATA";
  private static final String CHECKPOINT = "SET after_key";

  private final CountDownLatch reached = new CountDownLatch(1);
  private final CountDownLatch release = new CountDownLatch(1);

  /** Kills a run just before its second batch commits, and gives the rows that it left. */
  private long killedRun() throws Exception {
    try (Relay relay = holding(2, CHECKPOINT, reached, release)) {
      Process run = start(through(null, relay.url(db), "migrate", "--parallel", "1"));
      reached.await();
      run.destroyForcibly().waitFor();
      release.countDown();
    }
    return db.count("t");
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void aKilledCopyGoesOnInsideItsTable(SourceDb.Kind kind) throws Exception {
    source =
        new SourceDb(
            kind,
            "CREATE TABLE t (part INT, id VARCHAR(9), PRIMARY KEY (part, id))",
            fill("t", "n % 3, n", 30_000));
    long kept = killedRun();
    Outcome rerun =
        command("migrate")
            .assertOk(0)
            .assertLogs("going on after " + kept + " rows")
            .assertLogs("Not at one instant");
    assertTrue(
        kept > 0 && rerun.log.matches("(?s).*\nt +" + (30_000 - kept) + " .*"), rerun::toString);
    assertEquals("30000|30000", rowsAndKeys());
  }

  @Test
  void aTableWithoutAKeyStartsAfresh() throws Exception {
    mysql("CREATE TABLE t (id INT)", fill("t", "n", 30_000));
    assertTrue(killedRun() > 0);
    assertFalse(command("migrate").assertOk(0).log.contains("instant"));
    assertEquals("30000|30000", rowsAndKeys());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "UPDATE t SET v = NULL WHERE id = 0; UPDATE t SET v = 0 WHERE id = 29999",
        "ALTER TABLE t ADD w INT; UPDATE t SET v = NULL, w = 1 WHERE id = 0"
      })
  void rowsThatNoLongerFitTheRestAreReadAgain(String change) throws Exception {
    mysql("CREATE TABLE t (id INT PRIMARY KEY, v INT UNIQUE)", fill("t", "n, n", 30_000));
    assertTrue(killedRun() > 0);
    source.execute(change.split(";"));
    command("migrate").assertOk(0);
    assertEquals(
        "30000|30000 <null>", rowsAndKeys() + " " + db.text("SELECT v FROM t WHERE id = 0"));
  }

  @Test
  void aRejectedRowIsNotForgottenByARerun() throws Exception {
    mysql(
        "SET sql_mode = ''",
        "CREATE TABLE t (id INT PRIMARY KEY, day DATE)",
        fill("t", "n, IF(n = 5, '2024-00-00', NULL)", 30_000));
    assertTrue(killedRun() > 0);
    command("migrate").assertFails("1").assertLogs("column day");
  }

  @Test
  void aRunThatWasOvertakenStoresNothingMore() throws Exception {
    mysql("CREATE TABLE t (id INT)", fill("t", "n", 60_000));
    try (Relay relay = holding(2, LOAD, reached, release)) {
      FutureTask<Outcome> slow = inBackground(through(null, relay.url(db), "migrate"));
      reached.await();
      command("migrate").assertOk(0);
      release.countDown();
      slow.get().assertFails("1").assertLogs("another run has taken the table over");
    }
    assertEquals("60000|60000", rowsAndKeys());
    command("migrate").assertOk(0).assertLogs("skipped");
  }

  @ParameterizedTest
  @CsvSource({
    "CREATE TABLE IF NOT EXISTS, 50",
    "complete = 1, 50",
    "complete = 0, 12000",
    CHECKPOINT + ", 12000",
    "complete = 1, 12000"
  })
  void aLostReplyToACommitIsSurvived(String statement, int rows) throws Exception {
    mysql("CREATE TABLE t (id INT)", fill("t", "n", rows));
    try (Relay relay = Relay.atCommitAfter(statement, Relay.Fate.LOSE_REPLY)) {
      Commands.run(through(null, relay.url(db), "migrate")).assertOk(0);
      assertEquals(1, relay.faults.get());
    }
    assertEquals(rows + "|" + rows, rowsAndKeys());
  }

  @Test
  void aCopyThatHasLostRowsIsNotCalledComplete() throws Exception {
    mysql(PAIRS, fill("t", "n, 'v'", 3));
    command("migrate").assertOk(0);
    db.execute("DELETE FROM t WHERE id = 1");
    command("migrate").assertFails("1").assertLogs("it holds 2 rows, but 3 were copied");
    db.execute("TRUNCATE TABLE t");
    command("migrate").assertOk(0).assertLogs("t: copied");
    assertEquals("3|3", rowsAndKeys());
  }

  @Test
  void twoSchemasAreTwoSources() throws Exception {
    postgresql(
        "CREATE SCHEMA a; CREATE TABLE a.t AS SELECT 1 AS id; CREATE SCHEMA b; CREATE TABLE b.t AS SELECT 2 AS id");
    Commands.run(through(source.url() + "?currentSchema=a", null, "migrate")).assertOk(0);
    Commands.run(through(source.url() + "?currentSchema=b", null, "sync"))
        .assertFails("2")
        .assertLogs("currentSchema=a, not from");
    assertEquals("1", table());
  }

  /** As 0.2.0 left it: one table whole, with a cursor, and one half copied. */
  @Test
  void checkpointsOfFormat1AreTakenUp() throws Exception {
    String table = "CREATE TABLE t (id INT PRIMARY KEY, at INT)";
    postgresql(
        table,
        "INSERT INTO t VALUES (1, 100), (2, 500), (3, 900)",
        "CREATE TABLE half (id INT)",
        "INSERT INTO half VALUES (1), (2)");
    db.execute(
        table,
        "INSERT INTO t VALUES (1, 100), (2, 500)",
        "CREATE TABLE half (id INT)",
        "INSERT INTO half VALUES (1)",
        "CREATE TABLE datax_migration (table_name VARCHAR(255) PRIMARY KEY, source VARCHAR(1000) NOT NULL, complete TINYINT NOT NULL,"
            + " revision BIGINT NOT NULL, read_at BIGINT NOT NULL, cursor_column VARCHAR(255), cursor_value VARCHAR(100)) COLLATE = utf8mb4_bin",
        "INSERT INTO datax_migration VALUES ('t', '"
            + source.url()
            + "', 1, 3, 1700000000, 'at', '500'), ('half', '"
            + source.url()
            + "', 0, 1, 0, NULL, NULL)");
    command("migrate").assertOk(0).assertLogs("t: skipped").assertLogs("half: copied");
    command("sync", "--cursor", "at").assertOk(0).assertLogs("t: updated from at 500");
    assertEquals("1|100 2|500 3|900 2", table() + " " + db.count("half"));
    assertEquals(
        source.url() + "?currentSchema=public",
        db.text("SELECT DISTINCT source FROM datax_migration"));
  }
}
