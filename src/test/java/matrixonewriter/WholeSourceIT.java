package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A copy holds all of its source, unchanged, whatever the source's or the machine's settings. */
class WholeSourceIT extends SourceTest {
  private void copyAndVerify() throws Exception {
    for (String verb : asList("migrate", "sync", "verify")) {
      command(verb).assertOk(0);
    }
  }

  @Test
  void rowsHiddenByAPolicyFailTheTable() throws Exception {
    String user = "narrow_" + db.name;
    postgresql(
        PAIRS,
        fill("t", "n, 'v'", 2),
        "CREATE ROLE " + user + " LOGIN PASSWORD '" + SourceDb.PASSWORD + "'",
        "GRANT SELECT ON t TO " + user);
    command("migrate").assertOk(0);
    source.execute(
        "ALTER TABLE t ENABLE ROW LEVEL SECURITY", "CREATE POLICY one ON t USING (id = 1)");
    for (String verb : asList("sync", "verify")) {
      ProcessBuilder command = through(null, null, verb);
      Collections.replaceAll(command.command(), SourceDb.USER, user);
      Commands.run(command).assertFails(verb.equals("sync") ? "1" : "2").assertLogs("BYPASSRLS");
    }
    assertEquals(2, db.count("t"));
  }

  @Test
  void mysqlsSettingsChangeNothing() throws Exception {
    mysql(
        "CREATE TABLE p (id INT PRIMARY KEY, c CHAR(4))",
        fill("p", "n, 'a'", 30),
        "CREATE TABLE t (id INT, FOREIGN KEY (id) REFERENCES p (id) ON DELETE CASCADE)",
        "INSERT INTO t VALUES (1), (2)");
    List<String> settings =
        asList(
            "sql_select_limit = 1",
            "sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES,PAD_CHAR_TO_FULL_LENGTH'",
            "sql_quote_show_create = 0",
            "max_join_size = 1000000",
            "autocommit = 0");
    try {
      for (String setting : settings) {
        source.execute("SET GLOBAL " + setting);
      }
      copyAndVerify();
    } finally {
      for (String setting : settings) {
        source.execute("SET GLOBAL " + setting.split(" ")[0] + " = DEFAULT");
      }
    }
    db.execute("DELETE FROM p WHERE id = 1");
    assertEquals("2 29|1", table() + " " + db.text("SELECT COUNT(*), MAX(LENGTH(c)) FROM p"));
  }

  @Test
  void postgresqlsSettingsAndTheMachinesChangeNothing() throws Exception {
    postgresql(
        "CREATE TABLE \"TITLE\" (id INT, x float8, b bytea, i interval, r tstzrange, at timestamptz DEFAULT '2024-01-01 00:00+00')",
        "INSERT INTO \"TITLE\" (id, x, b, i, r) VALUES (1, 0.1::float8 + 0.2, 'a', '1 day', '[2024-01-01 00:00+00,)')");
    for (String setting :
        asList(
            "extra_float_digits = -9",
            "bytea_output = escape",
            "IntervalStyle = iso_8601",
            "idle_in_transaction_session_timeout = 300")) {
      source.execute("ALTER DATABASE " + source.name + " SET " + setting);
    }
    for (String verb : asList("migrate", "sync", "verify")) {
      ProcessBuilder command = through(null, null, verb);
      command
          .command()
          .addAll(
              1, asList("-Duser.timezone=GMT+05:45", "-Duser.language=tr", "-Duser.country=TR"));
      Commands.run(command).assertOk(0);
    }
    db.execute("INSERT INTO `TITLE` (id) VALUES (2)");
    assertEquals(
        "0.30000000000000004|a|1 day|[\"2024-01-01 00:00:00+00\",)",
        db.text("SELECT x, b, i, r FROM `TITLE` WHERE id = 1"));
    assertEquals(2, db.count("`TITLE` WHERE UNIX_TIMESTAMP(at) = 1704067200"));
  }

  @Test
  void rowsInOtherSchemasAndLargeObjectsArrive() throws Exception {
    postgresql(
        "CREATE SCHEMA far",
        "CREATE TABLE t (id INT PRIMARY KEY)",
        "CREATE TABLE near () INHERITS (t)",
        "CREATE TABLE far.chunk (extra INT) INHERITS (t)",
        "CREATE TABLE far.below () INHERITS (near)",
        "INSERT INTO t VALUES (1); INSERT INTO near VALUES (2); INSERT INTO far.chunk VALUES (3); INSERT INTO far.below VALUES (4)",
        "CREATE TABLE far.root (id INT) PARTITION BY LIST (id)",
        "CREATE TABLE part PARTITION OF far.root DEFAULT",
        "INSERT INTO part VALUES (5)",
        "CREATE TABLE doc (body oid, kind oid)",
        "INSERT INTO doc VALUES (lo_from_bytea(0, 'text'), 23)");
    command("migrate", "--dry-run").assertOk(0).assertLogs("the columns extra of far.chunk");
    copyAndVerify();
    assertEquals(
        asList("1 3", "2 4", "5", "text|23"),
        Stream.of("t", "near", "part", "doc")
            .map(table -> db.text("SELECT * FROM " + table + " ORDER BY 1"))
            .collect(toList()));
  }

  @Test
  void textThatCannotBeConvertedIsNamed() throws Exception {
    mysql(
        "CREATE TABLE t (id INT, v VARCHAR(9) CHARACTER SET gbk)",
        "INSERT INTO t VALUES (1, '名?')");
    copyAndVerify();
    source.execute("INSERT INTO t VALUES (2, _gbk x'AAA1')");
    db.execute("INSERT INTO t VALUES (2, '?')");
    boolean converts =
        !source.text("SELECT HEX(CONVERT(v USING utf8mb4)) FROM t WHERE id = 2").equals("3F");
    assumeFalse(converts, "this server converts the character");
    command("sync").assertFails("1").assertLogs("t: column v holds characters");
    command("verify").assertFails("2").assertLogs("column v holds characters");
  }

  @Test
  void aNullIsNotGivenANumber() throws Exception {
    postgresql(
        "CREATE SEQUENCE s",
        "CREATE TABLE t (n INT DEFAULT nextval('s') UNIQUE)",
        "INSERT INTO t VALUES (NULL), (7)");
    command("migrate").assertOk(0).assertLogs("the numbering of columns: t.n");
    assertEquals("<null> 7", table());
    db.execute("DROP TABLE t", "CREATE TABLE t (n INT AUTO_INCREMENT UNIQUE)");
    command("migrate").assertFails("1").assertLogs("would be given a number");
  }

  @Test
  void defaultsArriveAsTheSourceWouldStoreThem() throws Exception {
    mysql(
        "SET NAMES utf8mb4",
        "SET time_zone = '-05:00'",
        "CREATE TABLE t (id INT, a VARCHAR(9) NOT NULL DEFAULT 'x😀?', b VARCHAR(9) DEFAULT 'it''s\\\\', c VARCHAR(9) DEFAULT 'NULL', d INT, e DECIMAL(3,1) DEFAULT -1.5,"
            + " f FLOAT NOT NULL DEFAULT 16777215, at TIMESTAMP NOT NULL DEFAULT '2024-01-01 00:00:00', now DATETIME DEFAULT CURRENT_TIMESTAMP) CHARSET utf8mb4");
    assertFalse(command("migrate").assertOk(0).log.contains("Not copied: defaults"));
    db.execute("INSERT INTO t (id) VALUES (1)");
    assertEquals(
        "x😀?|it's\\|NULL|<null>|-1.5|16777215|1704085200",
        db.text(
            "SELECT a, b, c, d, e, CAST(f AS SIGNED), CAST(UNIX_TIMESTAMP(at) AS SIGNED) FROM t WHERE now IS NOT NULL"));
  }

  @ParameterizedTest
  @CsvSource({"MYSQL, `", "POSTGRESQL, \""})
  void aNameThatLooksLikeAJdbcEscapeStaysAName(SourceDb.Kind kind, String quote) throws Exception {
    String table =
        "CREATE TABLE `{fn now()}` (`{fn pi()}?` INT PRIMARY KEY, `{d '?'}` INT, `a\\` INT, at INT)";
    source =
        new SourceDb(
            kind,
            table.replace("`", quote),
            "INSERT INTO `{fn now()}` VALUES (1, 2, 3, 4)".replace("`", quote));
    copyAndVerify();
    source.execute("UPDATE `{fn now()}` SET at = 5".replace("`", quote));
    command("sync", "--cursor", "at").assertOk(0).assertLogs("{fn now()}: updated from");
    assertTrue(db.rows("SHOW TABLES").contains("{fn now()}"));
  }

  @Test
  void aTableWithoutSnapshotsIsNamed() throws Exception {
    mysql("CREATE TABLE t (id INT) ENGINE = MyISAM", "INSERT INTO t VALUES (1)");
    command("migrate").assertOk(0).assertLogs("the storage engine of t keeps no snapshots");
  }

  @Test
  void theTlsOptionsOfTheUrlCount() throws Exception {
    mysql("CREATE TABLE t (id INT)");
    String plain = source.url().replaceFirst("\\?.*", "");
    assertEquals(
        5, Commands.run(through(plain, null, "migrate")).assertOk(0).linesBesideDifferences());
    Outcome refused =
        Commands.run(through(plain + "?sslMode=VERIFY_IDENTITY", null, "migrate")).assertFails("2");
    assertTrue(refused.log.matches("error: Connecting .*(TLS|SSL).*\\R"), refused::toString);
  }
}
