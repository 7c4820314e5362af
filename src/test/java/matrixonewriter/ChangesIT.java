package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** versionColumn and deleteWhen, beyond what the random model covers. */
class ChangesIT extends DatabaseTest {
  private static final Map<String, Object> MARKER =
      Json.map("column", "op", "values", asList("D", "1"));

  /** The status table as 0.1.0 made it. */
  private static final String FORMAT_1 =
      "CREATE TABLE status (job_id VARCHAR(32) NOT NULL, task_id INT NOT NULL, target_table VARCHAR(255) NOT NULL,"
          + " state VARCHAR(16) NOT NULL, job_state VARCHAR(16) NOT NULL, rows_written BIGINT NOT NULL DEFAULT 0,"
          + " rows_skipped BIGINT NOT NULL DEFAULT 0, rows_rejected BIGINT NOT NULL DEFAULT 0, bytes_written BIGINT NOT NULL DEFAULT 0,"
          + " batches BIGINT NOT NULL DEFAULT 0, published TINYINT NOT NULL DEFAULT 0, started_at TIMESTAMP(3) NULL,"
          + " updated_at TIMESTAMP(3) NULL, error TEXT, PRIMARY KEY (job_id, task_id))";

  private static TestHost deleting(TestHost job) {
    return job.with("writeMode", "update", "column", asList("id", "v", "op"), "deleteWhen", MARKER);
  }

  @ParameterizedTest
  @CsvSource({
    "BIGINT,-2,10",
    "'DECIMAL(9,2)',9.50,10",
    "DOUBLE,9e-1,1.5",
    "DATETIME(6),2024-01-01 10:00:00,2024-01-01 10:00:00.000001",
    "TIMESTAMP NULL,2023-12-31 23:00:00,2024/1/1",
    "VARCHAR(9),a,a!"
  })
  void anOlderVersionOfAnyTypeIsSkipped(String type, String older, String newer) {
    db.execute("CREATE TABLE t (id VARCHAR(9) PRIMARY KEY, v INT, version " + type + ")");
    TestHost job = db.job().with("writeMode", "update", "versionColumn", "VERSION");
    job.run(row("a", 1, newer), row("b", 1, older), row("c", 1, null)).assertOk(0);
    job.run(row("a", 2, older), row("a", 3, null), row("b", 2, newer), row("c", 2, null))
        .assertOk(0)
        .assertLogs("2 rows written, 2 skipped");
    assertEquals("1 2 2", db.text("SELECT v FROM t ORDER BY id"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "insert"})
  void theNewestVersionWinsAcrossChannelsAndJobs(String method) {
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, version INT)");
    IntFunction<List<Object[]>> task =
        number ->
            IntStream.range(0, 600)
                .mapToObj(n -> row(n % 200, (n / 200 * 4 + number + n % 200) % 12))
                .collect(toList());
    IntFunction<Outcome> job =
        first ->
            db.job()
                .with(
                    "writeMode",
                    "update",
                    "versionColumn",
                    "version",
                    "loadMethod",
                    method,
                    "batchSize",
                    100)
                .runTasks(asList(task.apply(first), task.apply(first + 1)));
    CompletableFuture<Outcome> other = CompletableFuture.supplyAsync(() -> job.apply(0));
    Outcome own = job.apply(2).assertOk(0);
    String logs = own.log + other.join().assertOk(0).log;
    assertEquals("200|11", db.text("SELECT COUNT(*), MIN(version) FROM t"), logs);
  }

  @ParameterizedTest
  @CsvSource({",2|1|1|2", "append,5|0|1|2"})
  void aDeleteNeedsOnlyItsKeyAndIsCounted(String publish, String counts) {
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(3) NOT NULL)",
        "INSERT INTO t VALUES (1, 'old'), (2, 'old')");
    Outcome outcome =
        deleting(db.job())
            .with("publish", publish, "statusTable", "status")
            .run(
                row(1, "far too long", " d"),
                row(2, null, true),
                row(2, "new", "I"),
                row(3, "new", null),
                row(4, null, "D"),
                row(null, "x", "D"))
            .assertOk(1)
            .assertLogs("2 rows written, 2 deleted, 1 skipped, 1 rejected");
    assertTrue(
        outcome.dirty.get(0).reason.contains("every key of it holds a NULL"), outcome::toString);
    assertEquals(
        "2|new 3|new " + counts,
        table()
            + " "
            + db.text(
                "SELECT rows_written, rows_skipped, rows_rejected, rows_deleted FROM status"));
  }

  @Test
  void aDeleteThatAChildForbidsIsADirtyRecordAsItWasRead() {
    db.execute(
        PAIRS,
        "INSERT INTO t VALUES (1, 'old')",
        "CREATE TABLE child (t INT, FOREIGN KEY (t) REFERENCES t (id))",
        "INSERT INTO child VALUES (1)");
    assertEquals(
        asList(BigInteger.ONE, "gone", "D"),
        deleting(db.job()).run(row(1, "gone", "D")).assertOk(1).dirty.get(0).values);
    assertEquals("1|old", table());
  }

  @Test
  void mistakesAreNamed() {
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, v JSON)");
    db.job()
        .with("versionColumn", "v")
        .run()
        .assertFails("versionColumn needs writeMode update or replace");
    db.job()
        .with("writeMode", "update", "versionColumn", "w")
        .run()
        .assertFails("versionColumn 'w' is not in column");
    db.job()
        .with("writeMode", "update", "versionColumn", "v")
        .run()
        .assertFails("must be a number, a date");
    db.job()
        .with("writeMode", "update", "deleteWhen", MARKER)
        .run()
        .assertFails("deleteWhen 'op' is not in column");
    db.job()
        .with("writeMode", "update", "deleteWhen", Json.map("column", "v"))
        .run()
        .assertFails("deleteWhen needs a column and its values");
  }

  @Test
  void aStatusTableOfFormat1GainsTheColumnAndKeepsItsRows() {
    db.execute(
        PAIRS,
        "INSERT INTO t VALUES (1, 'old')",
        FORMAT_1,
        "INSERT INTO status (job_id, task_id, target_table, state, job_state, rows_written) VALUES ('1', 0, 't', 'succeeded', 'succeeded', 5)");
    deleting(db.job()).with("statusTable", "status").run(row(1, null, "D")).assertOk(0);
    assertEquals(
        "5|0 0|1", db.text("SELECT rows_written, rows_deleted FROM status ORDER BY job_id"));
  }

  @Test
  void aStatusTableOfFormat1KeepsWorkingForAUserWhoMayNotAlterIt() {
    db.execute(PAIRS, "INSERT INTO t VALUES (1, 'old'), (2, 'old')", FORMAT_1);
    TestHost limited =
        deleting(db.jobWithOnly("SELECT, INSERT, UPDATE, DELETE")).with("statusTable", "status");
    db.grant("SELECT, INSERT, UPDATE ON TABLE " + db.name + ".status");
    limited.run(row(1, null, "D")).assertOk(0).assertLogs("deleted rows count in rows_written");
    // Another user's job must not cost this one its grants.
    deleting(db.job()).with("statusTable", "status").run(row(3, "new", "I")).assertOk(0);
    limited.run(row(2, null, "D")).assertOk(0);
    assertEquals(
        "3|new 3",
        table() + " " + db.text("SELECT COUNT(*) FROM status WHERE job_state = 'succeeded'"));
  }
}
