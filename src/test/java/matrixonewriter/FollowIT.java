package matrixonewriter;

import static matrixonewriter.testing.SourceDb.Kind.MYSQL;
import static matrixonewriter.testing.SourceDb.Kind.POSTGRESQL;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.concurrent.atomic.AtomicBoolean;
import matrixonewriter.server.Trait;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.FollowTest;
import matrixonewriter.testing.Installation;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceRelay;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each kind of change reaches the copy through the log. */
class FollowIT extends FollowTest {
  @ParameterizedTest
  @EnumSource
  void tablesWithoutAKey(SourceDb.Kind kind) throws Exception {
    source(
        kind,
        "CREATE TABLE events (at INT NOT NULL, v VARCHAR(9))",
        "INSERT INTO events VALUES (0, 'still'), (1, 'a'), (1, 'a')",
        "CREATE TABLE words (v VARCHAR(9))",
        "INSERT INTO words VALUES ('a'), ('a'), ('A'), (NULL)");
    catchUp();
    source.execute(
        "INSERT INTO events VALUES (1, 'a'), (2, 'b'), (2, 'b')",
        "INSERT INTO words VALUES ('a'), (NULL)");
    catchUpByKeys("events");
    // PostgreSQL would refuse these if the tables were in a publication.
    source.execute(
        "UPDATE events SET at = 3 WHERE at = 2",
        "DELETE FROM events WHERE at = 1",
        "UPDATE words SET v = 'b' WHERE v IS NULL");
    catchUp();
    assertEquals("0|still 3|b 3|b", db.text("SELECT * FROM events ORDER BY 1"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"FULL", "MINIMAL"})
  void cascadesThatMysqlDoesNotLog(String image) throws Exception {
    String rules = " ON DELETE CASCADE ON UPDATE CASCADE)";
    source(
        MYSQL,
        "SET binlog_row_image = " + image,
        "CREATE TABLE land (code CHAR(2) PRIMARY KEY)",
        "CREATE TABLE town (land CHAR(2), n INT, v VARCHAR(9), PRIMARY KEY (land, n), FOREIGN KEY (land) REFERENCES land (code)"
            + rules,
        "CREATE TABLE street (id INT PRIMARY KEY, n INT, land CHAR(2), v VARCHAR(9), FOREIGN KEY (land, n) REFERENCES town (land, n)"
            + rules,
        "CREATE TABLE house (id INT PRIMARY KEY, street INT, v VARCHAR(9), FOREIGN KEY (street) REFERENCES street (id) ON DELETE SET NULL)",
        "CREATE TABLE tree (id INT PRIMARY KEY, up INT, v VARCHAR(9), FOREIGN KEY (up) REFERENCES tree (id) ON DELETE CASCADE)",
        "INSERT INTO land VALUES ('AA'), ('SE'), ('NO'), ('DK'), ('FI')",
        "INSERT INTO town VALUES ('AA', 1, 'still'), ('se', 1, ''), ('NO', 1, ''), ('DK', 1, ''), ('FI', 1, '')",
        "INSERT INTO street VALUES (0, 1, 'AA', 'still'), (1, 1, 'Se', ''), (2, 1, 'NO', ''), (3, 1, 'DK', ''), (4, 1, 'FI', '')",
        "INSERT INTO house VALUES (0, 0, 'still'), (1, 1, ''), (2, 2, ''), (3, 3, ''), (4, 4, '')",
        "INSERT INTO tree VALUES (0, NULL, 'still'), (1, NULL, ''), (2, 1, ''), (3, 2, ''), (4, 3, '')");
    catchUp("--exclude", "land");
    source.execute(
        "UPDATE street SET land = 'SE' WHERE id = 3",
        "DELETE FROM land WHERE code = 'SE'",
        "INSERT INTO town VALUES ('NO', 2, '')",
        "UPDATE land SET code = 'N1' WHERE code = 'NO'",
        "UPDATE land SET code = 'N2' WHERE code = 'N1'",
        "DELETE FROM land WHERE code = 'FI'",
        "INSERT INTO land VALUES ('FI')",
        "DELETE FROM tree WHERE id = 1");
    catchUpByKeys("town", "street", "house", "tree");
    assertEquals(
        "0|0 1|<null> 2|2 3|<null> 4|<null>", db.text("SELECT id, street FROM house ORDER BY id"));
  }

  @Test
  void cascadesThatCannotBeTracedAreCompared() throws Exception {
    source(
        MYSQL,
        "CREATE TABLE p (id INT PRIMARY KEY, code INT UNIQUE)",
        "CREATE TABLE hidden (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES p (id) ON DELETE CASCADE)",
        "CREATE TABLE a (id INT PRIMARY KEY, code INT, FOREIGN KEY (code) REFERENCES p (code) ON UPDATE CASCADE)",
        "CREATE TABLE b (id INT PRIMARY KEY, hidden INT, FOREIGN KEY (hidden) REFERENCES hidden (id) ON DELETE CASCADE)",
        "INSERT INTO p VALUES (1, 1), (2, 2)",
        "INSERT INTO hidden VALUES (1, 1)",
        "INSERT INTO a VALUES (1, 2)",
        "INSERT INTO b VALUES (1, 1)");
    catchUp("--exclude", "hidden");
    source.execute("DELETE FROM p WHERE id = 1", "UPDATE p SET code = 9");
    catchUp();
    assertEquals("1|9 0", db.text("SELECT * FROM a") + " " + db.count("b"));
  }

  @Test
  void toastPartitionsAndIdentitiesOfPostgresql() throws Exception {
    source(
        POSTGRESQL,
        "CREATE TABLE big (doc text, id int PRIMARY KEY, v varchar(9))",
        "INSERT INTO big SELECT (SELECT string_agg(md5(g::text), '') FROM generate_series(1, 9000) g), 1, '' UNION ALL SELECT '', 0, 'still'",
        "CREATE TABLE parts (id int PRIMARY KEY, v varchar(9)) PARTITION BY RANGE (id)",
        "CREATE SCHEMA \"Old, ones\"",
        "CREATE TABLE \"Old, ones\".\"a: b\" PARTITION OF parts FOR VALUES FROM (0) TO (10)",
        "CREATE TABLE later PARTITION OF parts FOR VALUES FROM (10) TO (20)",
        "INSERT INTO parts VALUES (0, 'still'), (1, ''), (2, '')",
        "CREATE TABLE other (id int PRIMARY KEY, code int NOT NULL UNIQUE)",
        "ALTER TABLE other REPLICA IDENTITY USING INDEX other_code_key",
        "INSERT INTO other VALUES (1, 1)");
    catchUp();
    source.execute(
        "UPDATE big SET v = 'x', id = 2 WHERE id = 1",
        "UPDATE parts SET id = 11 WHERE id = 1",
        "UPDATE other SET id = 2");
    catchUpByKeys("big", "parts");
    source.execute(
        "CREATE TABLE more (id int PRIMARY KEY, v varchar(9))",
        "INSERT INTO more VALUES (21, '')",
        "ALTER TABLE parts ATTACH PARTITION more FOR VALUES FROM (20) TO (30)",
        "ALTER TABLE other ALTER code TYPE int USING code * 7",
        "ALTER TABLE big RENAME TO aside",
        "DELETE FROM aside WHERE id = 2",
        "ALTER TABLE aside RENAME TO big");
    catchUp();
  }

  @ParameterizedTest
  @EnumSource
  void definitionsChangeWhileItRuns(SourceDb.Kind kind) throws Exception {
    source(
        kind,
        PAIRS,
        "INSERT INTO t VALUES (1, 'a'), (2, 'b')",
        "CREATE TABLE gone (id INT PRIMARY KEY, old INT)",
        "INSERT INTO gone VALUES (1, 7), (2, 8)");
    follow();
    source.execute(
        "ALTER TABLE t ADD n INT DEFAULT 5",
        isMysql() ? "ALTER TABLE t MODIFY v VARCHAR(30)" : "ALTER TABLE t ALTER v TYPE VARCHAR(30)",
        "INSERT INTO t VALUES (3, 'a longer value', 6)",
        "CREATE TABLE fresh AS SELECT id FROM t");
    awaitCopy("16|3", "SELECT SUM(n), (SELECT COUNT(*) FROM fresh) FROM t");
    source.execute(
        "ALTER TABLE gone DROP COLUMN old",
        "ALTER TABLE gone ADD w VARCHAR(3)",
        "UPDATE gone SET w = 'w'",
        "INSERT INTO gone VALUES (3, 'n')");
    awaitCopy("1|7|w 2|8|w 3|<null>|n", "SELECT id, old, w FROM gone ORDER BY id");
    source.execute("TRUNCATE TABLE fresh");
    awaitCopy("0", "SELECT COUNT(*) FROM fresh");
    source.execute("ALTER TABLE t RENAME TO renamed");
    awaitCopy("3", "SELECT COUNT(*) FROM renamed");
    source.execute("DELETE FROM renamed WHERE id = 1");
    awaitCopy("2", "SELECT COUNT(*) FROM renamed");
    command("verify").assertOk(0);
    assertEquals("fresh gone renamed", copiedTables());
  }

  @ParameterizedTest
  @EnumSource
  void choicesHold(SourceDb.Kind kind) throws Exception {
    source(
        kind,
        "CREATE TABLE t (secret INT, id INT PRIMARY KEY, total INT)",
        "INSERT INTO t VALUES (0, 1, 1), (0, 2, 0)",
        "CREATE TABLE u (id INT PRIMARY KEY)");
    catchUp("--exclude-columns", "t.secret", "--where", "t:total > 0", "--rename", "t:sales");
    source.execute("UPDATE t SET total = 1 - total", "INSERT INTO u VALUES (1)");
    // The position moves on without u, which the next run must not miss.
    command("follow", "--until-caught-up", "--tables", "t").assertOk(0);
    assertEquals("2|1 0", db.text("SELECT * FROM sales") + " " + db.count("u"));
    catchUp();
  }

  @ParameterizedTest
  @EnumSource
  void aTransactionLargerThanTheHeap(SourceDb.Kind kind) throws Exception {
    source(kind, "CREATE TABLE t (id INT PRIMARY KEY, v TEXT)", "INSERT INTO t VALUES (-1, '')");
    catchUp();
    source.execute(fill("t", "n, REPEAT(MD5(CONCAT(n, '')), 12)", 200_000));
    ProcessBuilder small = Installation.command("follow", source, db, "--until-caught-up");
    small.command().add(1, "-Xmx64m");
    Commands.run(small).assertOk(0);
    command("verify").assertOk(0).assertLogs("200,001 rows");
  }

  @Test
  void backlogsOnTablesThatTakeOtherRoutes() throws Exception {
    source(
        MYSQL,
        "CREATE TABLE numbered (id SMALLINT AUTO_INCREMENT PRIMARY KEY, v INT, code INT UNIQUE)",
        fill("numbered", "n + 1, n, n", 30_000),
        "CREATE TABLE wide (id INT PRIMARY KEY, a INT, b INT, KEY (a), KEY (b))",
        fill("wide", "n - 500, n, n", 60_000),
        "CREATE TABLE bytes (id BINARY(16) PRIMARY KEY, v INT)",
        fill("bytes", "UNHEX(MD5(n)), n", 6000),
        "CREATE TABLE mixed (a INT, b VARCHAR(9), y YEAR, s SET('a', 'b'), f BIT(8), PRIMARY KEY (a, b))",
        fill("mixed", "n % 7, n, 2000, 'a,b', n % 256", 6000));
    catchUp();
    source.execute(
        "UPDATE numbered SET v = NULLIF(v % 3, 0), code = IF(v IS NULL, NULL, code)",
        "UPDATE bytes SET v = -v",
        "UPDATE wide SET a = NULL WHERE id % 9 <> 0",
        "UPDATE mixed SET y = 2001");
    proven("follow", "--until-caught-up");
    db.execute("INSERT INTO numbered (v) VALUES (9)");
    assertEquals(10_000, db.count("numbered WHERE v IS NULL AND code IS NULL"));
  }

  @Test
  void aCheckThatANewRowFailsInTheTargetIsTakenOff() throws Exception {
    assumeTrue(targetHas(Trait.COMPUTES_RULES));
    source(
        MYSQL,
        "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9), twice INT AS (id * 2) STORED, CONSTRAINT known CHECK (v IN ('a', 'b')))");
    assumeTrue(isMysql8());
    follow();
    source.execute("INSERT INTO t (id, v) VALUES (1, 'A')");
    awaitCopy("1|A|2", "SELECT * FROM t");
    source.execute("UPDATE t SET id = 2");
    awaitCopy("2|A|4", "SELECT * FROM t");
  }

  @ParameterizedTest
  @EnumSource
  void aTableThatIsRewrittenUnderARoundIsNeverSeenEmpty(SourceDb.Kind kind) throws Exception {
    source(
        kind,
        PAIRS,
        "INSERT INTO t VALUES (1, 'a')",
        "CREATE TABLE u (id INT PRIMARY KEY, v VARCHAR(9))");
    catchUp("--tables", "t");
    source.execute("UPDATE t SET v = 'b'");
    AtomicBoolean swapped = new AtomicBoolean();
    try (SourceRelay relay =
        new SourceRelay(
            source,
            (_, chunk, toServer) -> {
              if (toServer && chunk.matches("(?s).* IN \\(+1\\).*") && !swapped.getAndSet(true)) {
                source.execute(
                    "INSERT INTO u SELECT * FROM t",
                    "ALTER TABLE t RENAME TO old",
                    "ALTER TABLE u RENAME TO t");
              }
            })) {
      moveSourceBehind(relay);
      Commands.run(through(relay.url(), null, "follow", "--until-caught-up"))
          .assertOk(0)
          .assertLogs("while it was read");
    }
    assertEquals("1|b", table());
  }

  @Test
  void statementsAndXaInTheBinlog() throws Exception {
    source(
        MYSQL,
        PAIRS,
        "INSERT INTO t VALUES (0, 'still')",
        "CREATE TABLE `订单` (id INT PRIMARY KEY)");
    catchUp();
    source.execute(
        "XA START 'x'",
        "INSERT INTO t VALUES (1, 'xa')",
        "XA END 'x'",
        "XA PREPARE 'x'",
        "XA COMMIT 'x'",
        "INSERT INTO `订单` VALUES (1)");
    catchUpByKeys("t");
    source.execute(
        "XA START 'y'", "INSERT INTO t VALUES (2, 'xa')", "XA END 'y'", "XA PREPARE 'y'");
    catchUp();
    source.execute("XA COMMIT 'y'");
    catchUp();
    source.execute("SET binlog_format = STATEMENT", "/* by hand */ UPDATE t SET v = 'text'");
    catchUp();
  }

  @Test
  void aValueThatCannotBeStoredStopsItWithNothingLost() throws Exception {
    source(
        POSTGRESQL,
        "CREATE TABLE t (id int PRIMARY KEY, day date, n numeric)",
        "INSERT INTO t VALUES (1, NULL, 1)");
    Process follow = follow();
    source.execute("UPDATE t SET n = 0.123456789012345678901234");
    awaitCopy("1", "SELECT COUNT(*) FROM t WHERE n < 1");
    source.execute("INSERT INTO t VALUES (2, 'infinity'), (3, NULL)");
    assertEquals(1, follow.waitFor(), this::output);
    assertTrue(output().contains("column day") && output().contains("--bad-dates"), this::output);
    assertEquals(
        "1 1",
        db.count("t")
            + " "
            + db.count("datax_follow WHERE state = 'stopped' AND error LIKE '%column day%'"));
    catchUp("--bad-dates", "null");
  }
}
