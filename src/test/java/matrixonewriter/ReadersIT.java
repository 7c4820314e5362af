package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.ResultSet;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.CompletableFuture;
import matrixonewriter.testing.Installation;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What the writer learns from its reader in any job. */
class ReadersIT extends SourceTest {
  private TestHost job() {
    return db.job().reader(source.readerName(), source.reading("table", "s", "*"));
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void aWildcardGoesByName(SourceDb.Kind kind) throws Exception {
    source = new SourceDb(kind, "CREATE TABLE s (id INT, fax VARCHAR(9), city VARCHAR(9))");
    db.execute("CREATE TABLE t (id INT, city VARCHAR(9), fax VARCHAR(9))");
    job().run(row(1L, "F", "C")).assertOk(0);
    assertEquals("1|C|F", table());
  }

  /**
   * The instants lie in winter, in summer, and on both sides of each change of the source's zone.
   */
  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void anInstantStaysThatInstantAndAClockTimeThatClockTime(SourceDb.Kind kind) throws Exception {
    boolean mysql = kind == SourceDb.Kind.MYSQL;
    source =
        new SourceDb(
            kind,
            mysql
                ? "CREATE TABLE s (at TIMESTAMP NULL, clock DATETIME)"
                : "CREATE TABLE s (at timestamptz, clock timestamp)");
    List<String> instants =
        asList("1704067200", "1710064799", "1710064800", "1719792000", "1730620799", "1730628000");

    for (String second : instants) {
      source.execute(
          "INSERT INTO s VALUES ("
              + (mysql ? "FROM_UNIXTIME(" : "to_timestamp(")
              + second
              + "), '2024-01-05 02:30:00')");
    }

    List<Object[]> rows = new ArrayList<>();
    try (ResultSet read = source.connection.createStatement().executeQuery("SELECT * FROM s")) {
      while (read.next()) {
        rows.add(row(read.getTimestamp(1), read.getTimestamp(2)));
      }
    }
    db.execute("CREATE TABLE t (at TIMESTAMP NULL, clock DATETIME)", "SET time_zone = '+00:00'");
    job().with("session", "SET time_zone = '+05:00'").run(rows).assertOk(0);
    assertEquals(instants, db.rows("SELECT CAST(UNIX_TIMESTAMP(at) AS SIGNED) FROM t ORDER BY at"));
    assertEquals("2024-01-05 02:30:00", db.text("SELECT DISTINCT CAST(clock AS CHAR) FROM t"));
  }

  @Test
  void anInstantInTheRepeatedHourIsRefusedJustWhereItWouldMove() throws Exception {
    mysql(
        "CREATE TABLE s (at TIMESTAMP NULL)",
        "SET time_zone = '+00:00'",
        "INSERT INTO s VALUES ('2024-11-03 09:30:00')");
    db.execute("CREATE TABLE t (at TIMESTAMP NULL)", "CREATE TABLE clock (at DATETIME)");
    Map<String, Object> reading = source.reading("table", "s", "*");
    job().run().assertFails("Column at of table s holds a time in the hour that is repeated");
    db.jobInto("clock").reader("mysqlreader", reading).run().assertOk(0);
    reading.put("session", singletonList("SET time_zone = '+00:00'"));
    db.job().reader("mysqlreader", reading).run().assertOk(0);
  }

  @Test
  void anInstantStaysThatInstantBesideAGeneratedColumn() throws Exception {
    assumeTrue(db.server.hasNewerTableFeatures());
    postgresql("CREATE TABLE s (a int, b timestamptz)");
    db.execute(
        "CREATE TABLE t (id INT, twice INT GENERATED ALWAYS AS (id * 2) STORED, at TIMESTAMP NULL)");
    job()
        .with("session", "SET time_zone = '+05:00'")
        .run(row(1L, new Timestamp(1704067200000L)))
        .assertOk(0);
    assertEquals("1704067200", db.text("SELECT CAST(UNIX_TIMESTAMP(at) AS SIGNED) FROM t"));
  }

  @Test
  void lostDigitsDrawAWarning() throws Exception {
    mysql(
        "CREATE TABLE s (a DATETIME(6), c DATETIME(3), d TIME, e TIME(1), f FLOAT)",
        "INSERT INTO s VALUES (NOW(6), NOW(3), '23:59:59', '0:0:0.5', 1)");
    db.execute("CREATE TABLE t (a INT, c INT, d INT, e INT, f INT)");
    Outcome outcome =
        job()
            .run()
            .assertOk(0)
            .assertLogs("drops microseconds in column a. Have it read CAST(`a` AS CHAR) AS `a`")
            .assertLogs("fractions of a second in column e")
            .assertLogs("six digits of each value in column f");
    assertFalse(outcome.log.matches("(?s).*column [cd]\\..*"), outcome::toString);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '$',
      value = {
        "MYSQL ~ BIT(1) ~ 1 ~ NULL ~ `c` + 0 AS `c`",
        "MYSQL ~ BIT(8) NOT NULL ~ 1 ~ 2 ~ `c` + 0 AS `c`",
        "MYSQL ~ BIT(9) NOT NULL ~ 0 ~ 1 ~ `c` + 0 AS `c`",
        "MYSQL ~ YEAR ~ 2024 ~ NULL ~ `c` + 0 AS `c`",
        "MYSQL ~ TIME ~ '23:59:59' ~ '24:00:00' ~ CAST(`c` AS CHAR) AS `c`",
        "MYSQL ~ TIME ~ NULL ~ '-00:00:01' ~ CAST(`c` AS CHAR) AS `c`",
        "MYSQL ~ DATE ~ '2024-02-29' ~ '0000-00-00' ~ CAST(`c` AS CHAR) AS `c`",
        "MYSQL ~ DATE ~ NULL ~ '2023-02-30' ~ CAST(`c` AS CHAR) AS `c`",
        "MYSQL ~ DATETIME ~ '0001-01-01' ~ '2024-05-00' ~ CAST(`c` AS CHAR) AS `c`",
        "MYSQL ~ DATE ~ '1582-10-15' ~ '1582-10-14' ~ CAST(`c` AS CHAR) AS `c`",
        "POSTGRESQL ~ boolean ~ false ~ NULL ~ \"c\"::int AS \"c\"",
        "POSTGRESQL ~ bit(3) ~ b'101' ~ b'101' ~ \"c\"::text AS \"c\"",
        "POSTGRESQL ~ time ~ '23:59:59' ~ '24:00:00' ~ \"c\"::text AS \"c\"",
        "POSTGRESQL ~ timetz ~ NULL ~ '10:00+02' ~ \"c\"::text AS \"c\""
      })
  void aValueThatTheReaderWouldChangeStopsTheJob(
      SourceDb.Kind kind, String type, String harmless, String changed, String cast)
      throws Exception {
    source = new SourceDb(kind, "CREATE TABLE s (id INT, c " + type + ")");
    if (kind == SourceDb.Kind.MYSQL) {
      source.execute("SET sql_mode = 'ALLOW_INVALID_DATES'");
    }
    source.execute("INSERT INTO s VALUES (1, " + harmless + "), (2, " + changed + ")");
    db.execute("CREATE TABLE t (id INT, c TEXT)", "INSERT INTO t VALUES (9, 'old')");
    job()
        .with("preSql", "DELETE FROM t")
        .run()
        .assertFails("Column c of table s holds")
        .assertFails("Have it read " + cast);
    assertEquals("9|old", table());
    db.job()
        .reader(source.readerName(), source.reading("table", "s", "id", cast))
        .run()
        .assertOk(0);
    Map<String, Object> reading = source.reading("table", "s", "*");
    reading.put("where", harmless.equals(changed) ? "id = 0" : "id = 1 OR id = 3;");
    db.job().reader(source.readerName(), reading).run().assertOk(0);
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void soDoesAClockTimeThatDataxsZoneSkips(SourceDb.Kind kind) throws Exception {
    source =
        new SourceDb(
            kind,
            "CREATE TABLE s (at " + (kind == SourceDb.Kind.MYSQL ? "DATETIME)" : "timestamp)"),
            "INSERT INTO s VALUES ('2024-03-10 01:59:59'), ('2024-03-10 03:00:00')");
    db.execute("CREATE TABLE t (at DATETIME)");
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      job().run().assertOk(0);
      source.execute("INSERT INTO s VALUES ('2024-03-10 02:30:00')");
      job().run().assertFails("Java's calendar skips");
    } finally {
      TimeZone.setDefault(usual);
    }
  }

  @Test
  void aUrlMayAskForNullInPlaceOfZeroDates() throws Exception {
    mysql("SET sql_mode = ''", "CREATE TABLE s (d DATE)", "INSERT INTO s VALUES ('0000-00-00')");
    db.execute("CREATE TABLE t (d DATE)");
    Map<String, Object> reading = source.reading("table", "s", "*");
    reading.put(
        "connection",
        singletonList(
            Json.map(
                "table", "s", "jdbcUrl", source.url() + "&zeroDateTimeBehavior=convertToNull")));
    db.job().reader("mysqlreader", reading).run().assertOk(0);
    source.execute("INSERT INTO s VALUES ('2024-00-00')");
    db.job().reader("mysqlreader", reading).run().assertFails("zero or impossible date");
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void aQueryWithTwoColumnsOfOneNameIsSearchedToo(SourceDb.Kind kind) throws Exception {
    source =
        new SourceDb(
            kind, "CREATE TABLE s (id INT, c BIT(1))", "INSERT INTO s VALUES (1, b'1'), (2, NULL)");
    db.execute("CREATE TABLE t (a INT, b INT)");
    String query = "SELECT x.c, y.c FROM s x JOIN s y ON x.id = 1 AND y.id = ";
    db.job().reader(source.readerName(), source.reading("querySql", query + 1)).run().assertOk(0);
    db.job()
        .reader(source.readerName(), source.reading("querySql", query + 2))
        .run()
        .assertFails("of querySql 1 holds NULL");
  }

  @Test
  void theSearchUndoesWhatAQueryDoes() throws Exception {
    postgresql(
        "CREATE TABLE s (c boolean)",
        "INSERT INTO s VALUES (true)",
        "CREATE FUNCTION pop() RETURNS SETOF s AS 'DELETE FROM s RETURNING *' LANGUAGE sql");
    db.execute("CREATE TABLE t (c BOOL)");
    db.job()
        .reader("postgresqlreader", source.reading("querySql", "SELECT * FROM pop()"))
        .run()
        .assertOk(0);
    assertTrue(source.connection.createStatement().executeQuery("SELECT 1 FROM s").next());
  }

  @Test
  void aMatrixOneSourceCanBeSearched() throws Exception {
    Installation.home();
    db.execute(
        "CREATE TABLE s (d DATE, at DATETIME, z TIMESTAMP NULL, b BIT(4), c TIME)",
        "CREATE TABLE t LIKE s",
        "INSERT INTO s VALUES ('2024-01-31', NOW(), NOW(), 1, '10:00:00')");
    Map<String, Object> reading = db.parameter(db.url(db.server.address) + "?useSSL=false", "s");
    db.job().reader("mysqlreader", reading).run().assertOk(0);
    db.execute("UPDATE s SET c = '25:00:00'");
    db.job().reader("mysqlreader", reading).run().assertFails("outside one day");
  }

  @Test
  void aSlowSourceIsAwaited() throws Exception {
    mysql("CREATE TABLE s (id INT, fax VARCHAR(9), city VARCHAR(9))", "LOCK TABLES s WRITE");
    db.execute("CREATE TABLE t (id INT, city VARCHAR(9), fax VARCHAR(9))");
    CompletableFuture<Outcome> job =
        CompletableFuture.supplyAsync(() -> job().run(row(1L, "F", "C")));
    source.execute("DO SLEEP(7)", "UNLOCK TABLES");
    job.join().assertOk(0);
    assertEquals("1|C|F", table());
  }

  @Test
  void everyTableOfTheReaderIsAsked() throws Exception {
    mysql(
        "CREATE TABLE s_0 (id INT, v BIT(1))",
        "CREATE TABLE s_1 LIKE s_0",
        "CREATE TABLE s_2 (v BIT(1), id INT)");
    db.execute(PAIRS);
    TestHost job = db.job().reader("mysqlreader", source.reading("table", "s_[0-2]", "*"));
    job.run().assertFails("table s_2 has the columns v, id, but table s_0 has id, v");
    job.with("column", asList("id", "v")).run().assertFails("table s_2 has the columns");
    job.reader("mysqlreader", source.reading("table", "s_[0-2]", "id", "v")).run().assertOk(0);
    source.execute("INSERT INTO s_1 VALUES (1, NULL)");
    job.run().assertFails("of table s_1 holds NULL");
  }

  @Test
  void aSourceThatCannotBeAskedFailsTheJob() throws Exception {
    mysql("CREATE TABLE s (v INT, id INT)");
    db.execute(PAIRS);
    Map<String, Object> reading = source.reading("table", "s", "*");
    reading.put("password", "Wrong4secret");
    Outcome outcome =
        db.job().reader("mysqlreader", reading).run(row(1L, "a")).assertFails("Asking the source");
    assertFalse(outcome.toString().contains("Wrong4secret"));
    assertEquals("", table());
  }

  @Test
  void aReaderThatTellsNoNamesNeedsListedColumns() throws Exception {
    mysql();
    db.execute(PAIRS);
    List<TestHost> jobs =
        asList(
            db.job().reader("absentreader", source.reading("table", "s", "*")),
            db.job().reader("mysqlreader", source.reading("querySql", "CALL rows_of_today()")));
    for (TestHost job : jobs) {
      job.run().assertFails("list the columns");
      job.with("column", asList("id", "v")).run(row(jobs.indexOf(job), "a")).assertOk(0);
    }
    assertEquals("0|a 1|a", table());
  }

  @Test
  void splitPkIsRefusedJustWhereTheSourceLosesRows() throws Exception {
    Installation.home();
    db.execute(PAIRS, "CREATE TABLE s (id INT PRIMARY KEY, v VARCHAR(9))");
    db.jobInto("s").run(pairs(0, 1000)).assertOk(0);
    Map<String, Object> reading = db.parameter(db.url(db.server.address) + "?useSSL=false", "s");
    reading.put("splitPk", "id");
    Outcome outcome = db.job().reader("mysqlreader", reading).run();
    if (db.count("s WHERE (1 <= id AND id < 101)") == 100) {
      outcome.assertOk(0);
    } else {
      outcome.assertFails("splitPk would lose rows");
    }
  }

  @Test
  void eachFileLosesItsByteOrderMarkAndNoOtherRowChanges() {
    db.execute("CREATE TABLE t (v VARCHAR(9))");
    db.job()
        .reader("txtfilereader", Json.map())
        .runTasks(asList(asList(row("\uFEFFa"), row("\uFEFFc")), singletonList(row("\uFEFF\"b\""))))
        .assertOk(0);
    assertEquals("61 62 EFBBBF63", db.text("SELECT UPPER(HEX(v)) FROM t ORDER BY 1"));
  }
}
