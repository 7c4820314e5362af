package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import matrixonewriter.server.Trait;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** createTable, from JDBC readers and from files. */
class CreateTableIT extends SourceTest {
  private static final String CUSTOMER =
      "CREATE TABLE c (id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, mail VARCHAR(20) NOT NULL UNIQUE COMMENT 'it''s mail',"
          + " tier ENUM('a', 'b') DEFAULT 'b', n INT NOT NULL DEFAULT -3, seen DATETIME(6), KEY by_n (n),"
          + " FULLTEXT KEY words (mail), CONSTRAINT small CHECK (n < 9)) COMMENT '客户'";

  private TestHost creating(String key, String value, String... columns) {
    return db.job()
        .reader(source.readerName(), source.reading(key, value, columns))
        .with("createTable", true);
  }

  private String columns() {
    return db.text(
        "SELECT column_name FROM information_schema.columns WHERE table_schema = '"
            + db.name
            + "' AND table_name = 't' AND column_name NOT LIKE '__mo%' ORDER BY ordinal_position");
  }

  @Test
  void keepsKeysDefaultsAndCommentsAndNamesWhatItLeaves() throws Exception {
    mysql(CUSTOMER);
    creating("table", "c", "*")
        .run(row(7L, "x", "a", 1L, null))
        .assertOk(0)
        .assertLogs("CREATE TABLE")
        .assertLogs("FULLTEXT KEY `words`")
        .assertLogs(targetHas(Trait.COMPUTES_RULES) ? "CONSTRAINT `small` CHECK" : "checks: small");
    db.execute("INSERT INTO t (mail) VALUES ('y')");
    assertEquals("7|x|a|1|<null> 8|y|b|-3|<null>", table());
    assertRefused("INSERT INTO t (mail) VALUES ('x')");
    assertRefused("INSERT INTO t (mail) VALUES (NULL)");
    String definition = db.text("SHOW CREATE TABLE t");
    for (String part : asList("客户", "s mail", "by_n")) {
      assertTrue(definition.contains(part), definition);
    }
  }

  @Test
  void takesNamesFromTheWriterAndTypesThroughACast() throws Exception {
    mysql(CUSTOMER);
    creating("table", "c", "id", "CAST(`seen` AS CHAR)")
        .with("column", asList("k", "at"))
        .run(row(1L, "2024-01-01 10:00:00.123456"), row(1L, null))
        .assertOk(1)
        .assertLogs("unique keys: mail (not all of its columns are read)");
    assertEquals(
        "1|2024-01-01 10:00:00.123456",
        db.text("SELECT k, CAST(at AS CHAR) FROM t WHERE at < NOW()"));
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void describesAQuery(SourceDb.Kind kind) throws Exception {
    source =
        new SourceDb(
            kind,
            "CREATE TABLE s (id INT, price DECIMAL(9,2), note TEXT, at TIMESTAMP(6) NULL)",
            "INSERT INTO s (price) VALUES (1.25)");
    String note = String.join("", Collections.nCopies(60_000, "n"));
    creating("querySql", "SELECT id, price * 2 AS twice, note, at FROM s -- all\n;")
        .run(row(1L, "2.5", note, "2024-01-01 10:00:00.123456"))
        .assertOk(0);
    assertEquals("id twice note at", columns());
    assertEquals(
        "60000|2024-01-01 10:00:00.123456",
        db.text("SELECT LENGTH(note), CAST(at AS CHAR) FROM t WHERE twice = 2.5"));
  }

  @Test
  void addsAColumnAndKeepsTheOthers() throws Exception {
    postgresql(
        "CREATE TABLE s (id serial PRIMARY KEY, fax text NOT NULL, city varchar(3), n int NOT NULL DEFAULT 4)");
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, city VARCHAR(9), own INT)",
        "INSERT INTO t VALUES (1, 'old', 5)");
    creating("table", "public.S", "*")
        .run(row(2L, "F", "C", 1L))
        .assertOk(0)
        .assertLogs("NOT NULL: fax");
    assertEquals("1|old|5|<null>|4 2|C|<null>|F|1", table());
  }

  @Test
  void generatesOnlyWhatNoServerCouldComputeDifferently() throws Exception {
    assumeTrue(targetHas(Trait.COMPUTES_RULES));
    mysql(
        "CREATE TABLE s (id INT AUTO_INCREMENT PRIMARY KEY, qty INT CHECK (qty > 0), twice INT AS (qty * 2), third DOUBLE AS (qty / 3)) AUTO_INCREMENT = 500");
    creating("table", "s", "*")
        .with("column", asList("id", "n", "twice", "third"))
        .run(row(1L, 1L, 2L, "0.3333"))
        .assertOk(0)
        .assertLogs("third (a job cannot compare");
    db.execute("INSERT INTO t (n) VALUES (4)");
    assertEquals(
        "2|0.3333 8|<null>",
        db.text("SELECT twice, third FROM t WHERE id = 1 OR id >= 500 ORDER BY id"));
    assertRefused("INSERT INTO t (n) VALUES (0)");
  }

  @Test
  void aDryRunOnlyPrints() throws Exception {
    mysql(CUSTOMER);
    creating("table", "c", "*").dryRun().assertOk(0).assertLogs("would run:\nCREATE TABLE");
    assertEquals("", columns());
  }

  @Test
  void createsTheDatabaseThatTheUrlNames() throws Exception {
    mysql("CREATE TABLE s (id INT)");
    String missing = db.name + "_new";
    TestHost job =
        db.jobAt(db.url(db.server.address) + "_new?useSSL=false")
            .reader("mysqlreader", source.reading("table", "s", "*"))
            .with("createTable", true);
    job.dryRun().assertOk(0).assertLogs("CREATE DATABASE");
    assertFalse(db.rows("SHOW DATABASES").contains(missing));
    job.run(row(1L)).assertOk(0);
    assertEquals("1", db.text("SELECT id FROM " + missing + ".t"));
    db.execute("DROP DATABASE " + missing);
  }

  @Test
  void readsAFilesHeader(@TempDir Path folder) throws Exception {
    Files.write(folder.resolve("a.txt"), singletonList("wrong"));
    Files.write(folder.resolve("b.csv"), singletonList("\uFEFFid;unread;\"a;`b\""));
    Map<String, Object> reading =
        Json.map(
            "path",
            singletonList(folder + "/*.csv"),
            "fieldDelimiter",
            ";",
            "skipHeader",
            "true",
            "column",
            asList(Json.map("index", 2, "type", "string"), Json.map("index", 0, "type", "long")));
    TestHost job = db.job().reader("txtfilereader", reading).with("createTable", true);
    job.run(row("x", 1L), row("y", "no number")).assertOk(1);
    assertEquals("a;`b id", columns());
    reading.remove("skipHeader");
    job.run().assertFails("list them in the writer's column");
  }

  @Test
  void refusesBeforePreSqlWhereItCannotKnowTheColumns() throws Exception {
    mysql();
    String preSql = "CREATE TABLE t (id INT)";
    db.job()
        .with("createTable", true, "preSql", preSql)
        .run()
        .assertFails("streamreader does not tell");
    creating("table", "nowhere", "*").with("preSql", preSql).run().assertFails("nowhere");
    assertEquals("", columns());
  }
}
