package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.TestHost;
import matrixonewriter.testing.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs written for mysqlwriter or the vendor's plugin, and mistakes in them. */
class DropInIT extends DatabaseTest {
  @Test
  void takesTheVendorsKeysAtTheTopLevel() {
    db.execute(PAIRS);
    db.job()
        .with(
            "connection",
            null,
            "jdbcUrl",
            "jdbc:mysql://" + db.server.address,
            "database",
            db.name,
            "table",
            "t",
            "maxBatchRows",
            2,
            "maxBatchSize",
            5242880,
            "flushInterval",
            300000,
            "flushQueueLength",
            1,
            "statusTable",
            "status")
        .run(pairs(0, 5))
        .assertOk(0)
        .assertLogs("sending by bulk load");
    assertEquals("5|3", db.text("SELECT rows_written, batches FROM status"));
  }

  @Test
  void pairsTablesWithTasksAndRunsTheirSql() {
    db.execute(
        "CREATE TABLE t_00 (id INT)",
        "CREATE TABLE t_01 (id INT)",
        "CREATE TABLE seen (n INT)",
        "INSERT INTO t_01 VALUES (99)");
    TestHost job =
        db.jobInto("t_[00-01]", "t_01")
            .with(
                "preSql",
                asList("DELETE FROM @table", " "),
                "postSql",
                singletonList("INSERT INTO seen SELECT SUM(id) FROM @table"));
    job.run(row(1)).assertFails("3 tables, but the reader has 1");
    assertEquals(1, db.count("t_01"));
    job.runTasks(asList(singletonList(row(1)), singletonList(row(20)), singletonList(row(300))))
        .assertOk(0);
    assertEquals("1 320", db.text("SELECT n FROM seen ORDER BY n"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"load", "insert"})
  void namesNeedNoQuotingAndQuotedOnesWork(String method) {
    db.execute(
        "CREATE TABLE `sales-2024` (`desc` INT PRIMARY KEY, `a?%s` INT, `金额(元)` INT, kept VARCHAR(9) DEFAULT 'kept')");
    for (String table : asList("sales-2024", "`" + db.name + "`.`sales-2024`")) {
      db.jobInto(table)
          .with(
              "loadMethod",
              method,
              "writeMode",
              "update(desc)",
              "column",
              asList("金额(元)", "`DESC`", "a?%s"))
          .run(row(3, 1, table.length()))
          .assertOk(0);
      assertEquals("1|" + table.length() + "|3|kept", db.text("SELECT * FROM `sales-2024`"));
    }
  }

  static Stream<Arguments> mistakes() {
    return Stream.of(
        Arguments.of("column", asList("id", "nmae"), "'nmae'"),
        Arguments.of("column", singletonList("v"), "'id'"),
        Arguments.of("password", "wrong", "as " + TestServer.USER),
        Arguments.of("writerMode", "update", "writeMode"),
        Arguments.of("session", singletonList("SET nonsense"), "session[0]"),
        Arguments.of("statusTable", "t", "statusTable"),
        Arguments.of("rejectDir", "pom.xml/below", "rejectDir"));
  }

  @ParameterizedTest
  @MethodSource("mistakes")
  void namesAMistakeBeforePreSql(String key, Object value, String named) {
    db.execute(PAIRS, "INSERT INTO t VALUES (1, 'old')");
    db.job()
        .with("preSql", singletonList("DELETE FROM t"), key, value)
        .run(pairs(2, 3))
        .assertFails(named);
    assertEquals("1|old", table());
  }

  @Test
  void aMissingTableIsNamedUnlessPreSqlCreatesIt() {
    db.job().run(pairs(0, 1)).assertFails(db.name + ".t does not exist");
    db.job().with("preSql", singletonList("/* first */ " + PAIRS)).run(pairs(0, 1)).assertOk(0);
    assertEquals("0|v0", table());
  }

  @Test
  void whatPreSqlSetsDoesNotReachTheBatches() {
    db.execute("CREATE TABLE t (v TIMESTAMP NULL)");
    db.job()
        .with(
            "session",
            singletonList("SET time_zone = '+01:00'"),
            "preSql",
            singletonList("SET time_zone = '+05:00'"))
        .run(row("1970-01-02 01:00:00"))
        .assertOk(0);
    assertEquals("86400", db.text("SELECT CAST(UNIX_TIMESTAMP(v) AS SIGNED) FROM t"));
  }

  @Test
  void aDryRunChecksAndChangesNothing() {
    db.execute(PAIRS, "INSERT INTO t VALUES (1, 'old')");
    db.job()
        .with(
            "preSql",
            singletonList("DELETE FROM @table"),
            "statusTable",
            "status",
            "writeMode",
            "update",
            "publish",
            "append")
        .dryRun()
        .assertOk(0);
    db.job().with("postSql", singletonList("DELTE FROM t")).dryRun().assertFails("postSql");
    db.job().with("column", asList("id", "w")).dryRun().assertFails("'w'");
    assertEquals("1|old t", table() + " " + db.text("SHOW TABLES"));
  }

  @Test
  void aRecordOfAnotherWidthFailsTheJob() {
    db.execute(PAIRS);
    db.job().run(row(1)).assertFails("record 1 has 1 values");
    assertEquals("", table());
  }

  @ParameterizedTest
  @CsvSource({"insert,2", "insert ignore,0"})
  void insertIsTheOnlyPrivilegeNeeded(String mode, int rejected) {
    db.execute(PAIRS, "INSERT INTO t VALUES (2, 'old')");
    db.jobWithOnly("INSERT")
        .with("writeMode", mode)
        .run(row(1, "a"), row(2, "b"), row(3, "c"), row(1, "d"))
        .assertOk(rejected);
    assertEquals("1|a 2|old 3|c", table());
  }

  @ParameterizedTest
  @CsvSource({"SELECT,insert", "INSERT,update", "INSERT,replace"})
  void aMissingPrivilegeFailsAtTheStart(String privilege, String mode) {
    db.execute(PAIRS);
    Outcome outcome =
        db.jobWithOnly(privilege)
            .with("writeMode", mode)
            .run(pairs(0, 1))
            .assertFails("this user cannot use");
    assertEquals(emptyList(), outcome.dirty);
  }

  @Test
  void loadMethodLoadSaysWhyItCannot() {
    db.execute("CREATE TABLE t (v BIT(8))");
    db.job()
        .with("loadMethod", "load")
        .run(row(9))
        .assertOk(0)
        .assertLogs("through a scratch table, because column v is bit(8)");
    db.jobWithOnly("INSERT")
        .with("loadMethod", "load")
        .run(row(10))
        .assertFails("no scratch table can be used without GRANT");
    db.jobWithOnly("INSERT")
        .run(row(32))
        .assertOk(0)
        .assertLogs("INSERT batches, because column v is bit(8)");
    assertEquals("9 32", db.text("SELECT CAST(v AS UNSIGNED) FROM t ORDER BY 1"));
  }

  @Test
  void aFulltextIndexDoesNotShuffleColumnsOrHideKeys() {
    assumeMatrixOne();
    db.execute(
        "SET experimental_fulltext_index = 1",
        "CREATE TABLE t (id INT PRIMARY KEY, a TEXT, b TEXT, c VARCHAR(9) DEFAULT 'kept', FULLTEXT (a))");
    db.job().with("column", asList("id", "b", "a")).run(row(1, "B", "A")).assertOk(0);
    db.job()
        .with("column", asList("c", "b", "a", "id"), "loadMethod", "load")
        .run(row("C", "B", "A", 2), row("C", "B", "A", 1))
        .assertOk(1);
    assertEquals("1|A|B|kept 2|A|B|C", table());
  }

  @Test
  void anInsertBatchArrivesAsOneStatementOfBatchSizeRows() throws Exception {
    db.execute(PAIRS);
    List<Integer> sizes = new CopyOnWriteArrayList<>();
    Function<String, Relay.Fate> recorder =
        packet -> {
          if (packet.matches("(?s).{0,3}INSERT INTO .*`t` .* VALUES \\(\\d.*")) {
            sizes.add(packet.split("\\(\\d+,'").length - 1);
          }
          return Relay.Fate.PASS;
        };
    try (Relay relay = new Relay(recorder)) {
      db.jobAt(relay.url(db))
          .with("loadMethod", "insert", "batchSize", 40)
          .run(pairs(0, 100))
          .assertOk(0);
    }
    sizes.sort(null);
    assertEquals(asList(20, 40, 40), sizes);
    assertEquals("100|100", rowsAndKeys());
  }
}
