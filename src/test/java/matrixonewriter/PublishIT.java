package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Trait;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Db;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.Relay.Fate;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** All rows appear in one transaction, or none do. */
class PublishIT extends DatabaseTest {
  private static final String OLD = "1|old 2|old";

  @BeforeEach
  void createTable() {
    db.execute(PAIRS, "INSERT INTO t VALUES (1, 'old'), (2, 'old')");
  }

  private void assertLeft(String rows) {
    assertEquals(rows + " in t", table() + " in " + db.text("SHOW TABLES"));
  }

  @ParameterizedTest
  @CsvSource({
    "append,insert ignore,1|old 2|old 3|b",
    "append,update,1|old 2|a 3|c",
    "append,replace,1|old 2|a 3|c",
    "overwrite,insert ignore,2|a 3|b",
    "overwrite,update,2|a 3|c"
  })
  void resolvesClashesByWriteMode(String publish, String mode, String expected) {
    db.job()
        .with("publish", publish, "writeMode", mode, "batchSize", 1)
        .run(row(2, "a"), row(3, "b"), row(3, "c"))
        .assertOk(0);
    assertLeft(expected);
  }

  @Test
  void aClashInInsertModeFailsTheJobAndNamesTheKey() {
    db.job()
        .with("publish", "append")
        .run(pairs(2, 5))
        .assertFails("nothing was published")
        .assertFails("Duplicate entry '2'");
    assertLeft(OLD);
  }

  @ParameterizedTest
  @ValueSource(strings = {"DELETE FROM @table WHERE id >= 1", "TRUNCATE TABLE t; -- nightly"})
  void preSqlIsHeldBackUntilTheJobHasSucceeded(String sql) {
    Supplier<TestHost> job =
        () ->
            db.job()
                .with(
                    "publish", "append", "preSql", asList(sql, "INSERT INTO t VALUES (9, 'pre')"));
    Runnable fail =
        () -> {
          throw new IllegalStateException("the source failed");
        };
    job.get().run(around(pairs(2, 4), fail, emptyList())).assertFails("the source failed");
    assertLeft(OLD);
    job.get().errorLimit(0).run(row(2, "far too long")).assertFails("errorLimit");
    assertLeft(OLD);
    job.get().run(pairs(2, 3)).assertOk(0);
    assertLeft("2|v2 9|pre");
  }

  @Test
  void nothingReplacesSomethingOnlyWhenAllowed() {
    db.job().with("publish", "overwrite").run().assertFails("allowEmpty");
    db.job().with("publish", "overwrite").run(row(3, "far too long")).assertFails("allowEmpty");
    db.job()
        .with("publish", "append", "preSql", "DELETE FROM t WHERE id = 1")
        .run()
        .assertFails("allowEmpty");
    db.job().with("publish", "append", "preSql", "DELETE FROM t WHERE id = 9").run().assertOk(0);
    assertLeft(OLD);
    db.job().with("publish", "overwrite", "allowEmpty", true).run().assertOk(0);
    assertLeft("");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SET @n = (SELECT MIN(id) FROM t); INSERT INTO t VALUES (0, 'early'); DELETE FROM t WHERE id <= @n",
        "DELETE FROM t /*! WHERE id = 1 */",
        "SET time_zone = '+08:00'; DELETE FROM t WHERE id = UNIX_TIMESTAMP('2000-01-01 08:00:01') - 946684800"
      })
  void heldBackSqlMeansWhatItWouldHaveMeant(String sql) {
    db.job().with("publish", "append", "preSql", sql).run(pairs(3, 4)).assertOk(0);
    assertLeft("2|old 3|v3");
  }

  @Test
  void heldBackSqlKeepsItsDatabase() throws SQLException {
    try (Db other = new Db()) {
      other.execute(PAIRS, "INSERT INTO t VALUES (7, 'other')");
      db.job()
          .with(
              "publish",
              "append",
              "preSql",
              asList("USE " + other.name, "DELETE FROM t WHERE id > 0"))
          .run(pairs(3, 4))
          .assertOk(0);
      assertEquals(0, other.count("t"));
    }
    assertLeft(OLD + " 3|v3");
  }

  @Test
  void heldBackSqlNeverRunsWithoutItsSession() throws IOException {
    try (Relay relay = new Relay(packet -> Fate.PASS)) {
      db.jobAt(relay.url(db))
          .with(
              "publish",
              "append",
              "preSql",
              "SET @n = 1; DELETE FROM t WHERE id <> COALESCE(@n, 0)")
          .run(around(emptyList(), relay::cutLinks, pairs(3, 4)))
          .assertFails("the session of preSql was lost");
    }
    assertLeft(OLD);
  }

  @Test
  void aHeldBackSetIsRefusedWhereItWouldCommit() {
    Outcome outcome =
        db.job().with("publish", "append", "preSql", "DELETE FROM t; SET @n = 1").run(pairs(1, 2));
    assertEquals(db.server.dialect.has(Trait.SET_COMMITS), !outcome.ok(), outcome::toString);
    assertLeft(outcome.ok() ? "1|v1" : OLD);
  }

  @Test
  void aLargeUpdateByABusinessKeyIsPublished() {
    db.execute(
        "CREATE TABLE u (id BIGINT AUTO_INCREMENT PRIMARY KEY, code INT UNIQUE, v VARCHAR(9))");
    TestHost job = db.jobInto("u").with("column", asList("code", "v"));
    job.run(IntStream.range(0, 12_000).mapToObj(code -> row(code, "old")).collect(toList()))
        .assertOk(0);
    job.with("writeMode", "update", "publish", "append").run(pairs(1000, 13_000)).assertOk(0);
    assertEquals("13000|1000", db.count("u") + "|" + db.count("u WHERE v = 'old'"));
  }

  @Test
  void refusesWhatCannotBeAtomic() {
    db.job()
        .with("publish", "append", "preSql", asList("DELETE FROM t", "CREATE TABLE u (n INT)"))
        .run(pairs(3, 4))
        .assertFails("CREATE cannot");
    db.job()
        .with("publish", "append", "preSql", asList("DROP TABLE IF EXISTS @table", PAIRS))
        .run(pairs(3, 4))
        .assertFails("may not drop");
    db.job()
        .with("publish", "append", "preSql", singletonList("DELETE FROM nowhere"))
        .run(pairs(3, 4))
        .assertFails("held-back preSql");
    db.jobWithOnly("INSERT, SELECT, DELETE")
        .with("publish", "overwrite", "preSql", singletonList("INSERT INTO t VALUES (5, 'pre')"))
        .run(pairs(3, 4))
        .assertFails("staging table");
    db.job()
        .with(
            "publish",
            "append",
            "connection",
            asList(
                Json.map("jdbcUrl", "jdbc:mysql://127.0.0.1:1/d", "table", "t"),
                Json.map("jdbcUrl", "jdbc:mysql://127.0.0.1:2/d", "table", "t")))
        .run(pairs(3, 4))
        .assertFails("the same jdbcUrl");
    assertLeft(OLD);
  }

  @Test
  void theTargetKeepsItsGrantsIndexesAndSequence() {
    db.execute(
        "DROP TABLE t",
        "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v VARCHAR(9) UNIQUE, c INT DEFAULT 7)",
        "INSERT INTO t VALUES (50, 'old', 0)");
    TestHost limited = db.jobWithOnly("INSERT").with("column", singletonList("v"));
    db.job()
        .with("publish", "overwrite", "column", asList("id", "v"))
        .run(row(null, "a"), row(3, "b"), row(null, "a"))
        .assertOk(1);
    limited.run(row("b"), row("c")).assertOk(1);
    assertEquals("a|1|7 b|0|7 c|1|7", db.text("SELECT v, IF(id > 50, 1, 0), c FROM t ORDER BY v"));
  }

  @Test
  void updatesByAUniqueKeyAndRejectsOrphans() {
    db.execute(
        "CREATE TABLE u (id INT AUTO_INCREMENT PRIMARY KEY, code INT UNIQUE, p INT, FOREIGN KEY (p) REFERENCES t (id))",
        "INSERT INTO u VALUES (40, 7, 1), (41, 8, 1)");
    db.jobInto("u")
        .with("publish", "append", "writeMode", "insert ignore")
        .run(row(null, 7, 2), row(null, 9, 404))
        .assertOk(1)
        .assertLogs("0 rows written, 1 skipped");
    db.jobInto("u")
        .with("publish", "append", "writeMode", "update")
        .run(row(null, 7, 2), row(5, 9, 2))
        .assertOk(0);
    assertEquals("5|9|2 40|7|2 41|8|1", db.text("SELECT * FROM u ORDER BY id"));
  }

  @Test
  void updatesAnEnumByThePrimaryKey() {
    db.execute("CREATE TABLE u (id INT PRIMARY KEY, v ENUM('0', '1'))");
    db.jobInto("u").run(row(1, "1")).assertOk(0);
    db.jobInto("u")
        .with("publish", "append", "writeMode", "update")
        .run(row(1, "0"), row(2, "1"))
        .assertOk(0);
    assertEquals("1|0 2|1", db.text("SELECT * FROM u ORDER BY id"));
  }

  @Test
  void severalTablesArePublishedTogether() {
    db.execute("CREATE TABLE u (id INT, v VARCHAR(9))");
    db.jobInto("u", "t")
        .with("publish", "append")
        .runTasks(asList(pairs(0, 1), pairs(1, 2)))
        .assertFails("Duplicate");
    assertEquals(0, db.count("u"));
    db.jobInto("u", "t")
        .with("publish", "overwrite")
        .runTasks(asList(pairs(0, 1), pairs(1, 2)))
        .assertOk(0);
    assertEquals("1 1|v1", db.count("u") + " " + table());
  }

  @Test
  void nothingIsPublishedIfTheStagedRowsWereTamperedWith() {
    Runnable tamper =
        () ->
            db.execute(
                "INSERT INTO "
                    + db.rows("SHOW TABLES").stream()
                        .filter(name -> name.endsWith("_0"))
                        .findFirst()
                        .get()
                    + " VALUES (77, 'stray')");
    db.job()
        .with("publish", "overwrite")
        .run(around(emptyList(), tamper, pairs(3, 5)))
        .assertFails("holds 3 rows, but 2 were written");
    assertLeft(OLD);
  }

  @ParameterizedTest
  @EnumSource(names = {"CUT", "LOSE_REPLY"})
  void aLostReplyToTheLastCommitIsResolved(Fate fate) throws IOException {
    try (Relay relay = Relay.atCommitAfter("published = 1", fate)) {
      db.jobAt(relay.url(db)).with("publish", "append").run(pairs(3, 4)).assertOk(0);
      assertEquals(1, relay.faults.get());
    }
    assertLeft(OLD + " 3|v3");
  }

  @Test
  void aLeftoverStagingTableIsReported() {
    db.execute("CREATE TABLE t__datax_staging_20260101000000abcdefgh_0 (id INT)");
    db.job()
        .with("publish", "append")
        .run(pairs(3, 4))
        .assertOk(0)
        .assertLogs("WARN Found the staging table t__datax_staging_2026");
  }

  @Test
  void aFailureAfterTheLookUpsUndoesTheHeldBackDelete() {
    db.execute(
        "CREATE TABLE u (id INT PRIMARY KEY, code INT, UNIQUE KEY (code))",
        "INSERT INTO u VALUES (1, 1), (2, 2), (3, 3)");
    db.jobInto("u")
        .with(
            "publish",
            "append",
            "writeMode",
            "update",
            "preSql",
            asList("DELETE FROM u WHERE id = 3"))
        .run(row(1, 2))
        .assertFails("nothing was published");
    assertEquals("1|1 2|2 3|3", db.text("SELECT id, code FROM u ORDER BY id"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"publish", "writeMode"})
  void replacingRowsThatAreStillInMemoryKeepsTheirNulls(String key) {
    db.execute("DROP TABLE t", "CREATE TABLE t (id INT PRIMARY KEY, code INT UNIQUE)");
    List<Object[]> rows =
        IntStream.range(0, 4600)
            .mapToObj(id -> new Object[] {id, id % 97 == 0 ? null : id})
            .collect(toList());
    db.job().run(rows).assertOk(0);
    for (int round = 0; round < 3; round++) {
      db.job().with(key, key.equals("publish") ? "overwrite" : "replace").run(rows).assertOk(0);
      assertEquals(
          0, db.count("t WHERE id BETWEEN 25 AND 9000 AND (code IS NULL) <> (id % 97 = 0)"));
    }
  }

  @Test
  void aListedGeneratedColumnIsComputedByTheTable() throws Exception {
    assumeTrue(Dialect.of(db.server.version).has(Trait.COMPUTES_RULES));
    db.execute(
        "DROP TABLE t", "CREATE TABLE t (id INT, twice INT GENERATED ALWAYS AS (id * 2) STORED)");
    db.job().with("publish", "overwrite").run(row(1, 2), row(2, 4)).assertOk(0);
    assertEquals("1|2 2|4", table());
  }
}
