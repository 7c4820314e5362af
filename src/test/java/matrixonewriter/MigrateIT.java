package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.Collections;
import java.util.StringJoiner;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Installation;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.RealDatax;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;
import matrixonewriter.testing.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The migrate command, from real sources. */
class MigrateIT extends SourceTest {
  private Outcome migrate(String... more) throws Exception {
    Outcome outcome = command("migrate", more);
    assertFalse(
        outcome.log.contains(SourceDb.PASSWORD) || outcome.log.contains("\tat "),
        outcome::toString);
    return outcome;
  }

  /** Each case is a type, a value in the source's SQL, an expression over c, and what it gives. */
  private void checkValues(SourceDb.Kind kind, String[][] cases, String... first) throws Exception {
    source = new SourceDb(kind, first);
    StringJoiner columns = new StringJoiner(", ", "CREATE TABLE t (id INT PRIMARY KEY, ", ")");
    StringJoiner values = new StringJoiner(", ", "INSERT INTO t VALUES (1, ", ")");
    for (int index = 0; index < cases.length; index++) {
      columns.add("c" + index + " " + cases[index][0]);
      values.add(cases[index][1]);
    }
    source.execute(columns.toString(), values.toString(), "INSERT INTO t (id) VALUES (2)");
    migrate().assertOk(0);
    command("verify").assertOk(0);
    // A reload takes another way, through a staging table.
    db.execute("DELETE FROM t WHERE id = 2");
    command("sync").assertOk(0).assertLogs("t: reloaded");
    command("verify").assertOk(0);
    db.execute("SET time_zone = '+00:00'");
    for (int index = 0; index < cases.length; index++) {
      String read = cases[index][2].replace("%s", "c" + index);
      assertEquals(
          cases[index][3], db.text("SELECT " + read + " FROM t WHERE id = 1"), cases[index][0]);
      assertEquals(1, db.count("t WHERE c" + index + " IS NULL"), cases[index][0]);
    }
  }

  @Test
  void mysqlValuesArriveWhole() throws Exception {
    String text = "CAST(%s AS CHAR)";
    String wide = "12345678901234567890123456789012345.123456789012345678901234567890";
    checkValues(
        SourceDb.Kind.MYSQL,
        new String[][] {
          {"TINYINT(1)", "7", "%s", "7"},
          {"BIGINT UNSIGNED", "18446744073709551615", "%s", "18446744073709551615"},
          {"DECIMAL(65,30)", wide, "%s", wide},
          {"FLOAT", "16777215", "CAST(%s AS SIGNED)", "16777215"},
          {"DOUBLE", "0.1E0 + 0.2E0", "%s", "0.30000000000000004"},
          {"BIT(1)", "1", "CAST(%s AS UNSIGNED)", "1"},
          {"BIT(64)", "18446744073709551615", "CAST(%s AS UNSIGNED)", "18446744073709551615"},
          {"YEAR", "0", "%s", "0"},
          {"DATE", "'1582-10-10'", text, "1582-10-10"},
          {"TIME(6)", "'-36:00:00.000001'", text, "-36:00:00.000001"},
          {"DATETIME(6)", "'2024-03-10 02:30:00.123456'", text, "2024-03-10 02:30:00.123456"},
          {"TIMESTAMP(6) NULL", "'2024-11-03 09:30:00.000001'", text, "2024-11-03 09:30:00.000001"},
          {"VARCHAR(9)", "'😀 '", "%s", "😀 "},
          {"VARCHAR(9)", "''", "%s", ""},
          {"TEXT CHARACTER SET latin1", "'é'", "%s", "é"},
          {"BLOB", "x'00FF5C'", "UPPER(HEX(%s))", "00FF5C"},
          {"BINARY(2)", "x'01'", "HEX(%s)", "0100"},
          {"ENUM('1','0')", "'0'", "%s", "0"},
          {"SET('a','b','c')", "'a,c'", "%s", "a,c"},
          {"JSON", "'{\"k\": \"笔\"}'", "%s", "{\"k\": \"笔\"}"},
          {"POINT", "POINT(0, 0)", "LENGTH(%s)", "25"}
        },
        "SET time_zone = '+00:00'");
  }

  @Test
  void postgresqlValuesArriveWhole() throws Exception {
    String text = "CAST(%s AS CHAR)";
    String uuid = "6d1b1f73-2dbf-11ed-940f-000c29847904";
    checkValues(
        SourceDb.Kind.POSTGRESQL,
        new String[][] {
          {"uuid", "'" + uuid + "'", text, uuid},
          {"numeric", "1.0000000000000000000001", "%s", "1.0000000000000000000001"},
          {"numeric", "'NaN'", "%s", "NaN"},
          {"money", "12.5", "%s", "12.500"},
          {"real", "16777215", "CAST(%s AS SIGNED)", "16777215"},
          {"boolean", "true", "IF(%s, 'yes', 'no')", "yes"},
          {"int[]", "'{{1,2},{3,NULL}}'", "%s", "[[1, 2], [3, null]]"},
          {"jsonb", "'{\"a\": 1}'", "%s", "{\"a\": 1}"},
          {"bytea", "'\\x00ff'", "UPPER(HEX(%s))", "00FF"},
          {"interval", "'1 mon 2 days 00:00:00.5'", "%s", "1 mon 2 days 00:00:00.5"},
          {"time", "'24:00:00'", text, "24:00:00.000000"},
          {"timestamp", "'2024-03-10 02:30:00.123456'", text, "2024-03-10 02:30:00.123456"},
          {"timestamptz", "'2024-03-10 10:30:00.000001+08'", text, "2024-03-10 02:30:00.000001"},
          {"mood", "'so so'", "%s", "so so"},
          {"short", "'abc'", "%s", "abc"},
          {"bit(3)", "'010'", "%s", "010"}
        },
        "CREATE TYPE mood AS ENUM ('fine', 'so so')",
        "CREATE DOMAIN short AS varchar(3)");
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void circularForeignKeysHoldAtTheEnd(SourceDb.Kind kind) throws Exception {
    source =
        new SourceDb(
            kind,
            "CREATE TABLE store (id INT PRIMARY KEY, boss "
                + (kind == SourceDb.Kind.MYSQL ? "INT)" : "SMALLINT)"),
            "CREATE TABLE staff (id INT PRIMARY KEY, store INT)",
            "INSERT INTO store VALUES (1, 2)",
            "INSERT INTO staff VALUES (2, 1), (3, 1)",
            "ALTER TABLE store ADD FOREIGN KEY (boss) REFERENCES staff (id) ON DELETE SET NULL",
            "ALTER TABLE staff ADD FOREIGN KEY (store) REFERENCES store (id)",
            "CREATE VIEW everyone AS SELECT id FROM staff");
    migrate().assertOk(0).assertLogs("everyone");
    migrate().assertOk(0).assertLogs("skipped");
    assertRefused("INSERT INTO staff VALUES (4, 9)");
    assertRefused("INSERT INTO store VALUES (2, 9)");
    db.execute("DELETE FROM staff WHERE id = 2");
    assertEquals("1|<null>", db.text("SELECT * FROM store"));
  }

  @Test
  void aRowOfAnInheritingTableOrAPartitionIsCopiedOnce() throws Exception {
    postgresql(
        "CREATE TABLE t (id text PRIMARY KEY)",
        "CREATE TABLE heir () INHERITS (t)",
        "CREATE TABLE parted (id int) PARTITION BY LIST (id)",
        "CREATE TABLE part PARTITION OF parted DEFAULT",
        "INSERT INTO t VALUES ('a'), ('A'); INSERT INTO heir VALUES ('b'); INSERT INTO parted VALUES (1)");
    migrate().assertOk(0);
    assertEquals(asList("A a", 1L, 1L), asList(table(), db.count("heir"), db.count("parted")));
    assertRefused("SELECT * FROM part");
  }

  @Test
  void oddNamesAndAnIdOfZeroStayAsTheyAre() throws Exception {
    mysql(
        "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'",
        "CREATE TABLE `a.b,?${x}` (`select` INT AUTO_INCREMENT PRIMARY KEY, `名 %s?` VARCHAR(9) DEFAULT 'a''b')",
        "INSERT INTO `a.b,?${x}` VALUES (0, 'x'), (5, 'y')");
    migrate().assertOk(0);
    db.execute("INSERT INTO `a.b,?${x}` (`select`) VALUES (NULL)");
    assertEquals("0|x 5|y 6|a'b", db.text("SELECT * FROM `a.b,?${x}` ORDER BY 1"));
  }

  @Test
  void aServerThatNeverGreetsIsNamed() throws Exception {
    mysql("CREATE TABLE t (id INT)");
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String url = "jdbc:mysql://127.0.0.1:" + silent.getLocalPort() + "/shop";
      ProcessBuilder command = Installation.command("migrate", source, db);
      Collections.replaceAll(command.command(), source.url(), url);
      Commands.run(command).assertFails("2").assertLogs(url);
    }
  }

  @Test
  void aSplitTableArrivesWhole() throws Exception {
    postgresql("CREATE TABLE t (id text PRIMARY KEY)", fill("t", "n", 300_001));
    migrate().assertOk(0).assertLogs("t: copied in 3 ranges");
    assertEquals("300001|300001", rowsAndKeys());
  }

  @Test
  void itNeitherEmptiesNorRoundsIntoATableOfOthers() throws Exception {
    mysql("CREATE TABLE a (id INT)", "CREATE TABLE t (at DATETIME(6))");
    db.execute("CREATE TABLE t (at DATETIME)");
    migrate().assertFails("2").assertLogs("column at of");
    db.execute("INSERT INTO t VALUES (NULL)");
    migrate().assertFails("2").assertLogs("holds rows that migrate did not put there");
    assertEquals("t", db.text("SHOW TABLES"));
    migrate("--tables", "a").assertOk(0);
    assertEquals(1, db.count("t"));
  }

  @Test
  void aRejectedRowFailsItsTableUntilTheSourceIsMended(@TempDir Path rejects) throws Exception {
    mysql(
        "SET sql_mode = ''",
        "CREATE TABLE t (id INT, day DATE)",
        "INSERT INTO t VALUES (1, '2024-00-00'), (2, NULL)");
    migrate("--reject-dir", rejects.toString()).assertFails("1").assertLogs("column day");
    assertTrue(Folders.read(Folders.below(rejects).get(1)).contains("2024-00-00"));
    source.execute("UPDATE t SET day = NULL");
    migrate().assertOk(0);
    assertEquals("1|<null> 2|<null>", table());
  }

  @Test
  void aDryRunPrintsTheDdlAndLeavesJobsThatRun(@TempDir Path jobs) throws Exception {
    mysql("CREATE TABLE t (at DATETIME(6))", "INSERT INTO t VALUES ('2024-01-01 10:00:00.123456')");
    migrate("--dry-run", "--write-jobs", jobs.toString())
        .assertOk(0)
        .assertLogs("`at` DATETIME(6)");
    assertEquals("", db.text("SHOW TABLES"));
    String job = Folders.read(jobs.resolve("t.json"));
    assertTrue(job.contains("CAST(`at` AS CHAR)") && !job.contains(SourceDb.PASSWORD), job);

    RealDatax.assumePresent();
    for (int night = 0; night < 2; night++) {
      RealDatax.run(
              Json.asMap(Json.MAPPER.readTree(job)),
              singletonMap("MATRIXONE_PASSWORD", TestServer.PASSWORD),
              "-p",
              "-DSOURCE_PASSWORD=" + SourceDb.PASSWORD)
          .assertOk(0);
    }
    assertEquals("2024-01-01 10:00:00.123456", db.text("SELECT CAST(at AS CHAR) FROM t"));
  }

  @Test
  void aLongChineseNameGetsAJobFile(@TempDir Path jobs) throws Exception {
    String stem = String.join("", Collections.nCopies(40, "订"));
    mysql("CREATE TABLE " + stem + "1 (id INT)", "CREATE TABLE " + stem + "2 (id INT)");
    migrate("--dry-run", "--write-jobs", jobs.toString()).assertOk(0);
    assertEquals(2, jobs.toFile().list().length);
  }

  @Test
  void aMistakeGetsOneLine() throws Exception {
    mysql("CREATE TABLE t (id INT)");
    String[][] mistakes = {
      {source.url(), "jdbc:oracle:thin:@127.0.0.1", "--from must look like"},
      {source.url(), source.url() + "&password=Other5secret", "put it in SOURCE_PASSWORD"},
      {source.url(), source.url().replace("src_", "none_"), "none_"},
      {SourceDb.USER, "nobody", "as nobody"},
      {TestServer.USER, "nobody", "as nobody"},
      {db.url(db.server.address), "127.0.0.1", "--to must look like"},
      {"t", "u", "no table 'u'; it has t"},
      {"--tables", "--tabels", "--tabels"}
    };
    for (String[] mistake : mistakes) {
      ProcessBuilder command = Installation.command("migrate", source, db, "--tables", "t");
      Collections.replaceAll(command.command(), mistake[0], mistake[1]);
      Outcome outcome = Commands.run(command).assertFails("2").assertLogs(mistake[2]);
      assertTrue(
          outcome.log.matches("error: .*\\R") && !outcome.log.contains("Other5"),
          outcome::toString);
    }
  }
}
