package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Conflicts that the random model does not reach: drawn numbers, defaults, cascades and other
 * writers.
 */
class ConflictsIT extends DatabaseTest {
  @ParameterizedTest
  @ValueSource(strings = {"load", "insert"})
  void aDrawnNumberNeverMeetsAGivenOne(String method) {
    db.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v VARCHAR(9))");
    List<Object[]> rows = new ArrayList<>(Collections.nCopies(9000, row(null, "drawn")));
    rows.add(0, row(0, "drawn"));
    rows.addAll(pairs(100_000, 100_100));
    rows.addAll(1, pairs(1, 100));
    db.job().with("loadMethod", method).run(rows).assertOk(0);
    assertEquals("9200|9200", rowsAndKeys());
    assertEquals(199, db.count("t WHERE v = CONCAT('v', CAST(id AS CHAR))"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"load", "insert"})
  void anUpdateThatWouldDrawKeepsTheStoredNumber(String method) {
    db.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, code INT UNIQUE, v VARCHAR(9))");
    db.job()
        .run(
            IntStream.range(0, 50).mapToObj(code -> row(code + 500, code, "old")).collect(toList()))
        .assertOk(0);
    db.job()
        .with("loadMethod", method, "writeMode", "update")
        .run(IntStream.range(0, 50).mapToObj(code -> row(null, code, "new")).collect(toList()))
        .assertOk(0);
    assertEquals(50, db.count("t WHERE id = code + 500 AND v = 'new'"));
  }

  @ParameterizedTest
  @CsvSource({"insert,1,a", "update,0,b", "replace,0,b"})
  void anUnlistedKeyColumnCountsWithItsDefault(String mode, int rejected, String kept) {
    db.execute(
        "CREATE TABLE t (code INT, gone INT NOT NULL DEFAULT -1, v VARCHAR(9), UNIQUE KEY (code, gone))",
        "INSERT INTO t VALUES (1, 5, 'other')");
    db.job()
        .with("writeMode", mode, "column", asList("code", "v"), "loadMethod", "load")
        .run(row(1, "a"), row(1, "b"))
        .assertOk(rejected);
    assertEquals("1|-1|" + kept + " 1|5|other", db.text("SELECT * FROM t ORDER BY gone"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"update", "replace"})
  void overwritingWithoutAKeyIsRefused(String mode) {
    db.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v INT)");
    db.job()
        .with("writeMode", mode, "column", singletonList("v"))
        .run(row(1))
        .assertFails("could only append copies");
  }

  @ParameterizedTest
  @ValueSource(strings = {"load", "insert"})
  void aChildBeforeItsParentIsRejected(String method) {
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, boss INT, FOREIGN KEY (boss) REFERENCES t (id))");
    db.job()
        .with("loadMethod", method)
        .run(row(1, null), row(2, 1), row(3, 4), row(4, 2), row(5, 5))
        .assertOk(1);
    assertEquals("1|<null> 2|1 4|2 5|5", table());
  }

  @Test
  void anUpdateLeavesChildrenAndUnlistedColumnsAlone() {
    db.execute(
        PAIRS,
        "CREATE TABLE child (p INT, FOREIGN KEY (p) REFERENCES t (id) ON DELETE CASCADE)",
        "CREATE TABLE wide (id INT PRIMARY KEY, v VARCHAR(9), kept INT)");
    db.job().run(pairs(0, 100)).assertOk(0);
    db.execute(
        "INSERT INTO child VALUES (7)",
        "INSERT INTO wide SELECT id, 'old', 42 FROM t",
        "UPDATE t SET v = 'old'");
    db.jobInto("t", "wide")
        .with("writeMode", "update")
        .runTasks(asList(pairs(0, 100), pairs(0, 100)))
        .assertOk(0);
    assertEquals(
        "1|100|100",
        db.count("child")
            + "|"
            + db.count("t WHERE v <> 'old'")
            + "|"
            + db.count("wide WHERE v <> 'old' AND kept = 42"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"update", "replace"})
  void overwritingLeavesTheOtherRowsWithOrWithoutAScratchTable(String mode) {
    db.execute(PAIRS);
    db.job().run(pairs(0, 300)).assertOk(0);
    db.execute("UPDATE t SET v = 'old'");
    db.job().with("writeMode", mode, "loadMethod", "load").run(pairs(0, 100)).assertOk(0);
    db.jobWithOnly("INSERT, SELECT, UPDATE, DELETE")
        .with("writeMode", mode)
        .run(pairs(200, 400))
        .assertOk(0)
        .assertLogs("no scratch table");
    assertEquals("400|400 100", rowsAndKeys() + " " + db.count("t WHERE v = 'old'"));
  }

  @ParameterizedTest
  @CsvSource({
    "BOOL,1,0",
    "UUID,6d1b1f73-2dbf-11ed-940f-000c29847904,0d1b1f73-2dbf-11ed-940f-000c29847904",
    "TIME,-10:00:00,100:00:00",
    "BIT(2),1,2",
    "TIMESTAMP,2022-03-21 10:00:00,2022-03-20",
    "BINARY(3),a,b",
    "CHAR(3),a,A",
    "BIGINT UNSIGNED,18446744073709551615,18446744073709551614"
  })
  void findsStoredRowsByEveryTypeOfKey(String type, String one, String other) {
    assumeMatrixOne();
    db.execute("CREATE TABLE t (k " + type + " PRIMARY KEY, v INT)");
    db.job().run(row(one, 1), row(other, 2)).assertOk(0);
    db.job().with("writeMode", "update").run(row(one, 10), row(other, 20)).assertOk(0);
    db.job().with("writeMode", "replace").run(row(one, 100)).assertOk(0);
    assertEquals("20 100", db.text("SELECT v FROM t ORDER BY v"));
  }

  @Test
  void aBinaryKeyTakesAnyNumberOfRows() {
    db.execute("CREATE TABLE t (k BINARY(16) PRIMARY KEY, id INT)");
    db.job()
        .run(IntStream.range(0, 20_000).mapToObj(id -> row("k" + id, id)).collect(toList()))
        .assertOk(0);
    assertEquals("20000|20000", rowsAndKeys());
  }

  @ParameterizedTest
  @CsvSource({"load,", "insert,", "auto,append"})
  void aUniqueIndexStaysWholeBesideNullsAndAForeignKey(String method, String publish) {
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, day DATE UNIQUE)",
        "CREATE TABLE child (p INT, FOREIGN KEY (p) REFERENCES t (id))");
    db.job()
        .with("loadMethod", method, "publish", publish)
        .run(row(1, "2022-03-21"), row(2, null))
        .assertOk(0);
    db.job().with("loadMethod", method).run(row(3, "2022-03-21")).assertOk(1);
    assertEquals("1|2022-03-21 2|<null>", table());
  }

  @Test
  void fewStoredKeysAmongManyAreFoundByList() {
    db.execute("CREATE TABLE t (id INT, b INT, v INT, PRIMARY KEY (id, b))");
    db.job()
        .run(IntStream.range(0, 40_000).mapToObj(n -> row(n / 200, n % 200, 0)).collect(toList()))
        .assertOk(0);
    List<Object[]> diagonal = IntStream.range(0, 210).mapToObj(n -> row(n, n, 1)).collect(toList());
    Outcome outcome = db.job().with("statusTable", "status").run(diagonal).assertOk(200);
    assertEquals("duplicate key PRIMARY (id, b): '0', '0'", outcome.dirty.get(0).reason);
    assertEquals("10|1", db.text("SELECT rows_written, batches FROM status"));
  }

  @Test
  void missingParentsCostNoExtraBatches() {
    db.execute(
        "CREATE TABLE parent (id INT PRIMARY KEY)",
        "INSERT INTO parent VALUES (1)",
        "CREATE TABLE t (id INT, p INT, FOREIGN KEY (p) REFERENCES parent (id))");
    db.job()
        .with("statusTable", "status")
        .run(IntStream.range(0, 1000).mapToObj(n -> row(n, n % 100 == 0 ? 2 : 1)).collect(toList()))
        .assertOk(10);
    assertEquals("990|1", db.text("SELECT rows_written, batches FROM status"));
  }

  @ParameterizedTest
  @CsvSource({"insert,load", "insert,insert", "update,load", "update,insert", "replace,load"})
  void jobsWithTheSameKeysStoreEachOnce(String mode, String method) {
    db.execute(PAIRS);
    List<Outcome> outcomes = new CopyOnWriteArrayList<>();
    Runnable job =
        () ->
            outcomes.add(
                db.job()
                    .with("writeMode", mode, "loadMethod", method, "batchSize", 500)
                    .run(pairs(0, 3000)));
    CompletableFuture<Void> other = CompletableFuture.runAsync(job);
    job.run();
    other.join();
    assertTrue(outcomes.stream().allMatch(Outcome::ok), outcomes::toString);
    assertEquals(
        mode.equals("insert") ? 3000 : 0,
        outcomes.stream().mapToInt(outcome -> outcome.dirty.size()).sum());
    assertEquals("3000|3000", rowsAndKeys());
  }

  @Test
  void runningOutOfNumbersIsNoRowsFault() {
    assumeMatrixOne();
    db.execute(
        "CREATE TABLE t (id TINYINT AUTO_INCREMENT PRIMARY KEY, v INT)",
        "INSERT INTO t VALUES (127, 0)");
    db.job().with("column", singletonList("v")).run(row(1), row(2)).assertFails("no number left");
  }
}
