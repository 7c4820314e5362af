package matrixonewriter;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.Installation;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The options that say what moves, and the target's memory of them. */
class ChoicesIT extends SourceTest {
  private static final String STAFF =
      "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9), tax_no VARCHAR(9) UNIQUE)";
  private static final String ROWS = "INSERT INTO t VALUES (1, 'a', 'x'), (2, 'b', 'y')";

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void areRememberedUntilTheyAreForgotten(SourceDb.Kind kind) throws Exception {
    source(
        kind,
        STAFF,
        ROWS,
        "CREATE TABLE t_log (v INT)",
        "CREATE TABLE t_old (v INT)",
        "CREATE TABLE other (v INT)");
    proven(
        "migrate",
        "--tables",
        "T*",
        "--exclude",
        "*_log",
        "--exclude-columns",
        "*.TAX_NO",
        "--where",
        "t:id > 1 -- not the first",
        "--rename",
        "t_old:archive");
    source.execute(
        "INSERT INTO t VALUES (0, 'c', 'z'), (3, 'd', 'w')",
        "CREATE TABLE t_new (tax_no INT, v INT)",
        "INSERT INTO t_new VALUES (1, 2)");
    proven("sync", "--cursor", "t:id")
        .assertLogs("Remembered from earlier runs: --tables 'T*' --exclude '*_log'");
    assertEquals(
        asList("archive t t_new", "2|b 3|d", "2"),
        asList(copiedTables(), table(), db.text("SELECT * FROM t_new")));
    command("sync", "--tables", "other").assertOk(0);
    proven("sync", "--forget", "where").assertLogs("other: ");
    assertEquals("0|c 1|a 2|b 3|d", table());
  }

  @Test
  void aSlipInANameCopiesNothing() throws Exception {
    mysql(STAFF, ROWS);
    String[][] slips = {
      {"--exclude", "u", "no table 'u'"},
      {"--exclude-columns", "t.taxno", "t.taxno"},
      {"--where", "u:id > 1", "no table 'u'"},
      {"--where", "id > 1", "table:condition"},
      {"--where", "t:di > 1", "di"},
      {"--where", "t:id > 1); SELECT (1", "semicolon"},
      {"--rename", "t", "old:new"},
      {"--rename", "t:datax_migration", "is taken"},
      {"--schemas", "nowhere", "nowhere"},
      {"--bad-dates", "zero", "null or nearest"},
      {"--forget", "parallel", "parallel"}
    };
    for (String[] slip : slips) {
      command("migrate", slip[0], slip[1]).assertFails("2").assertLogs(slip[2]);
    }
    assertEquals("", db.text("SHOW TABLES"));
  }

  @Test
  void aRenameAtTheSourceLetsNothingExcludedThrough() throws Exception {
    postgresql(STAFF, ROWS, STAFF.replace(" t ", " u "), "CREATE TABLE other (v int)");
    command("migrate", "--exclude-columns", "t.tax_no,u.tax_no").assertOk(0);
    source.execute(
        "ALTER TABLE t RENAME tax_no TO tax_id; ALTER TABLE u RENAME TO people; INSERT INTO other VALUES (1)");
    command("sync")
        .assertFails("1")
        .assertLogs("tax_id may be the excluded tax_no")
        .assertLogs("people may be u");
    assertEquals(
        asList("other t u", "1|a 2|b", 1L), asList(copiedTables(), table(), db.count("other")));
    proven("sync", "--exclude-columns", "tax_*");
    assertEquals("other people t", copiedTables());
  }

  @Test
  void theChoicesFollowASourceThatHasMoved() throws Exception {
    mysql(STAFF, ROWS);
    command("migrate", "--exclude-columns", "tax_no").assertOk(0);
    db.execute("UPDATE datax_migration_option SET source = 'jdbc:mysql://old/shop'");
    proven("sync");
    assertEquals("1|a 2|b", table());
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void grantsOnTheOtherColumnsAreEnough(SourceDb.Kind kind) throws Exception {
    source(
        kind,
        STAFF,
        ROWS,
        "CREATE TABLE c (t INT, secret INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)");
    String user = "u_" + source.name;
    source.execute(
        "CREATE USER "
            + user
            + (kind == SourceDb.Kind.MYSQL
                ? " IDENTIFIED WITH mysql_native_password BY '"
                : " PASSWORD '")
            + SourceDb.PASSWORD
            + "'",
        "GRANT SELECT (id, name) ON t TO " + user,
        "GRANT SELECT (t) ON c TO " + user);
    assertFalse(as(user, "migrate").ok());
    db.execute("DROP DATABASE " + db.name, "CREATE DATABASE " + db.name, "USE " + db.name);
    as(user, "migrate", "--exclude-columns", "t.tax_no,c.secret").assertOk(0);
    source.execute("UPDATE t SET name = 'c' WHERE id = 2");
    as(user, "sync").assertOk(0);
    as(user, "verify").assertOk(0);
    assertEquals("1|a 2|c", table());
    assertRefused("INSERT INTO t VALUES (1, 'again')");
    assertRefused("INSERT INTO c VALUES (9)");
  }

  private Outcome as(String user, String verb, String... more) throws Exception {
    ProcessBuilder command = Installation.command(verb, source, db, more);
    Collections.replaceAll(command.command(), SourceDb.USER, user);
    return Commands.run(command);
  }

  @Test
  void aTableOfOnesOwnGainsNoColumnThatWasLeftOutOfIt() throws Exception {
    mysql(STAFF, ROWS);
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9), tax_no VARCHAR(9))");
    command("migrate").assertOk(0);
    db.execute("ALTER TABLE t DROP COLUMN tax_no");
    command("sync").assertFails("1").assertLogs("lacks the source's column tax_no");
    db.execute(
        "DROP DATABASE " + db.name,
        "CREATE DATABASE " + db.name,
        "USE " + db.name,
        "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9))");
    command("migrate").assertFails("2").assertLogs("--exclude-columns");
    proven("migrate", "--exclude-columns", "t.tax_no");
    assertEquals("1|a 2|b", table());
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void aViewThatIsNamedInFullIsCopiedAsATable(SourceDb.Kind kind) throws Exception {
    source(kind, STAFF, ROWS, "CREATE VIEW names AS SELECT id, UPPER(name) AS name FROM t");
    proven("migrate", "--tables", "names");
    source.execute("DELETE FROM t WHERE id = 1");
    proven("sync");
    assertEquals(asList("names", "2|B"), asList(copiedTables(), db.text("SELECT * FROM names")));
  }

  @Test
  void eachSchemaGetsADatabaseAndKeepsItsForeignKeys() throws Exception {
    postgresql(
        STAFF,
        ROWS,
        "CREATE SCHEMA sales",
        "CREATE TABLE sales.t (id serial PRIMARY KEY, seller int REFERENCES public.t, at int)",
        "INSERT INTO sales.t VALUES (1, 2, 1)",
        "CREATE VIEW sellers AS SELECT name FROM t JOIN sales.t s ON s.seller = t.id");
    String sales = db.name + "_sales";
    try {
      proven("migrate").assertLogs("Not copied: schemas: sales");
      proven("migrate", "--schemas", "sales", "--rename", "sales.*:" + sales);
      source.execute("UPDATE sales.t SET seller = 1, at = 2; DELETE FROM t WHERE id = 2");
      proven("sync", "--cursor", "sales.t:at").assertLogs(sales + ".t: updated from at");
      assertEquals("a", db.text("SELECT * FROM sellers"));
      assertRefused("INSERT INTO " + sales + ".t (seller) VALUES (2)");
    } finally {
      db.execute("DROP DATABASE IF EXISTS " + sales);
    }
  }

  @Test
  void oneOptionFileServesEveryCommand(@TempDir Path folder) throws Exception {
    mysql(STAFF, ROWS);
    Path file =
        Files.writeString(
            folder.resolve("feed.options"),
            "\uFEFF# The feed\r\n\r\n--where t:name <> 'a'\r\nexclude-columns = \"*.tax_no\"\r\n--cursor=id\r\n--parallel 99\r\n");
    for (String verb : asList("migrate", "sync")) {
      command(verb, "--options", file.toString(), "--parallel", "2").assertOk(0);
    }
    command("verify", "--options=" + file).assertOk(0);
    assertEquals("2|b", table());
    Files.writeString(file, "--exclude t\n--exclde-columns x");
    command("sync", "--options", file.toString())
        .assertFails("2")
        .assertLogs("line 2: --exclde-columns");
  }
}
