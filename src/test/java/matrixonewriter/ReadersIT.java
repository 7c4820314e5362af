package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.sql.ResultSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import matrixonewriter.testing.Installation;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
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
        asList("1704067200", "1710064799", "1710064800", "1719792000", "1730624399", "1730628000");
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
    Outcome outcome = job().with("session", "SET time_zone = '+05:00'").run(rows).assertOk(0);
    assertEquals(instants, db.rows("SELECT CAST(UNIX_TIMESTAMP(at) AS SIGNED) FROM t ORDER BY at"));
    assertEquals("2024-01-05 02:30:00", db.text("SELECT DISTINCT CAST(clock AS CHAR) FROM t"));
    assertEquals(mysql, outcome.log.contains("when summer time ends"), outcome::toString);
  }

  @Test
  void warnsOfWhatTheMysqlReaderLoses() throws Exception {
    mysql(
        "CREATE TABLE s (a DATETIME(6), b BIT(1), c DATETIME(3), d BIT(1) NOT NULL, e BIT(9), f FLOAT)");
    db.execute("CREATE TABLE t (a INT, b INT, c INT, d INT, e INT, f INT)");
    Outcome outcome =
        job()
            .run()
            .assertOk(0)
            .assertLogs("drops microseconds in column a. Have it read CAST(`a` AS CHAR)")
            .assertLogs("NULL into false in column b. Have it read `b` + 0")
            .assertLogs("true or false in column e")
            .assertLogs("six digits of each value in column f");
    assertFalse(outcome.log.matches("(?s).*column [cd]\\..*"), outcome::toString);
  }

  @Test
  void warnsOfWhatThePostgresqlReaderLoses() throws Exception {
    postgresql("CREATE TABLE s (a timestamp, b boolean)");
    db.execute("CREATE TABLE t (a DATETIME, b BOOL)");
    job()
        .run()
        .assertOk(0)
        .assertLogs("column a. Have it read \"a\"::text")
        .assertLogs("column b. Have it read \"b\"::int");
  }

  @Test
  void aSourceThatCannotBeAskedDoesNotStopTheJob() throws Exception {
    mysql("CREATE TABLE s (v INT, id INT)");
    db.execute(PAIRS);
    Map<String, Object> reading = source.reading("table", "s", "*");
    reading.put("password", "Wrong4secret");
    Outcome outcome = db.job().reader("mysqlreader", reading).run(row(1L, "a")).assertOk(0);
    assertFalse(outcome.assertLogs("could not be asked").log.contains("Wrong4secret"));
    db.job().reader("absentreader", reading).run(row(2L, "b")).assertOk(0);
    assertEquals("1|a 2|b", table());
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
