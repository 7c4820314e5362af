package matrixonewriter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Trait;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.SourceTest;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Shows each fault that a {@link Trait} names, on exactly the servers that are said to have it. A
 * failure here means that a workaround is missing, or no longer needed.
 */
class ServerFactsIT extends DatabaseTest {

  @TempDir Path folder;

  @BeforeEach
  void createTable() {
    assumeMatrixOne();
    assumeFalse(
        db.server.dialect == Dialect.MATRIXONE_UNTESTED, "it is assumed to have every fault");
    db.execute(PAIRS, "INSERT INTO t VALUES (1, 'old')");
  }

  private void assertTrait(Trait trait, boolean observed) {
    assertEquals(db.server.dialect.has(trait), observed, trait + " on " + db.server.version);
  }

  private boolean fails(String... sql) {
    try {
      db.execute(sql);
      return false;
    } catch (IllegalStateException e) {
      return true;
    }
  }

  private String load(String table, String data) throws IOException {
    Path file = Files.write(folder.resolve("rows"), data.getBytes(UTF_8));
    return "LOAD DATA LOCAL INFILE '"
        + file
        + "' INTO TABLE "
        + table
        + " FIELDS TERMINATED BY ',' ENCLOSED BY '\"' ESCAPED BY ''";
  }

  private boolean blocks(String sql) throws SQLException {
    try (Connection other = db.server.connect(db.name);
        Statement statement = other.createStatement()) {
      other.setNetworkTimeout(Runnable::run, 1500);
      statement.execute(sql);
      return false;
    } catch (SQLException e) {
      return Fault.isConnectionLost(e);
    }
  }

  @Test
  void aLoadChecksStoredKeysOnlyWhenAsked() throws IOException {
    assertTrue(fails("SET mo_pk_check_by_dn = on", load("t", "1,a\n")));
    assertTrait(
        Trait.LOAD_SKIPS_KEY_CHECK, !fails("SET mo_pk_check_by_dn = off", load("t", "1,a\n")));
  }

  @Test
  void aLoadNeverChecksItsOwnKeysOrLengths() throws IOException {
    db.execute("SET mo_pk_check_by_dn = on", load("t", "2,far too long\n2,b\n"));
    assertEquals("3|12", db.text("SELECT COUNT(*), MAX(LENGTH(v)) FROM t"));
  }

  @Test
  void aLoadChangesAQuotedNullMarkAndAClosingCarriageReturn() throws IOException {
    db.execute(load("t", "2,\"\\N\"\n3,\"a\r\"\n"));
    assertEquals("1|old 2|<null> 3|a", table());
  }

  @Test
  void anEmptyLoadLocksAKeyedTable() throws Exception {
    db.execute("BEGIN", load("t", ""));
    assertTrait(Trait.LOAD_LOCKS_TABLE, blocks("INSERT INTO t VALUES (5, 'waits')"));
    assertTrait(Trait.SHOWS_LOCK_WAITS, !fails("SELECT lock_wait FROM mo_locks() AS l"));
    db.execute("ROLLBACK");
  }

  @Test
  void aLargeJoinLocksATable() throws SQLException {
    boolean ran =
        !fails(
            "BEGIN", "SELECT 1 FROM generate_series(1, 1000000) AS g JOIN t ON 1 = 0 FOR UPDATE");
    assertTrait(Trait.JOIN_LOCKS_TABLE_ALONE, ran && blocks("INSERT INTO t VALUES (5, 'waits')"));
    db.execute("ROLLBACK");
  }

  @Test
  void aTableCreatedInATransactionGoesWithIt() {
    db.execute("BEGIN", "CREATE TABLE s (id INT)", "ROLLBACK");
    assertTrait(Trait.TRANSACTIONAL_DDL, db.text("SHOW TABLES").equals("t"));
  }

  @Test
  void aLocalLoadUsesUpIds() throws IOException {
    db.execute("CREATE TABLE a (id SMALLINT AUTO_INCREMENT PRIMARY KEY)", load("a", "1\n"));
    assertTrait(Trait.LOCAL_LOAD_USES_UP_IDS, db.idCounter("a") > 100_000_000);
  }

  @Test
  void aTemporaryTableIsInTheCatalog() {
    db.execute("CREATE TEMPORARY TABLE passing (id INT)");
    assertTrait(
        Trait.STORES_TEMPORARY_TABLES,
        db.count(
                "mo_catalog.mo_tables WHERE reldatabase = '"
                    + db.name
                    + "' AND relname LIKE '%passing'")
            > 0);
  }

  @Test
  void aSetCommits() {
    db.execute("BEGIN", "DELETE FROM t WHERE id = 1", "SET @n = 1", "ROLLBACK");
    assertTrait(Trait.SET_COMMITS, db.count("t") == 0);
  }

  @Test
  void addingAColumnLosesGrants() {
    TestHost job = db.jobWithOnly("INSERT").with("column", asList("id", "v"));
    db.execute("ALTER TABLE t ADD COLUMN w INT");
    assertTrait(Trait.ALTER_LOSES_GRANTS, !job.run(pairs(2, 3)).ok());
  }

  @Test
  void theCatalogLacksAFloatsScale() {
    db.execute("CREATE TABLE f (v FLOAT(7,2))");
    assertTrait(
        Trait.CATALOG_LACKS_DETAIL,
        !db.text(
                "SELECT column_type FROM information_schema.columns WHERE column_name = 'v' AND table_name = 'f' AND table_schema = '"
                    + db.name
                    + "'")
            .contains("2"));
  }

  @Test
  void aMirroredRangeLosesRows() {
    db.execute("INSERT INTO t SELECT result, 'v' FROM generate_series(2, 200) AS g");
    assertTrait(
        Trait.MIRRORED_RANGE_LOSES_ROWS,
        db.rows("SELECT * FROM t WHERE 1 <= id AND id < 101").size() < 100);
  }

  @Test
  void anEnumIsConvertedTwice() {
    db.execute(
        "CREATE TABLE e (id INT, v ENUM('0', '1'))",
        "INSERT INTO e VALUES (1, '0')",
        "INSERT INTO e SELECT 2, '0'");
    assertEquals("0", db.text("SELECT v FROM e WHERE id = 2"));
    assertTrait(
        Trait.VALUES_CONVERT_ENUM_TWICE, db.text("SELECT v FROM e WHERE id = 1").equals("1"));
    db.execute("UPDATE e SET v = '0' WHERE id = 2");
    assertTrait(
        Trait.UPDATE_CONVERTS_ENUM_TWICE, db.text("SELECT v FROM e WHERE id = 2").equals("1"));
  }

  @Test
  void aJoinedUpdateLacksTypes() {
    db.execute(
        "CREATE TABLE a (id INT, e ENUM('x'), v VECF32(1))",
        "CREATE TABLE b LIKE a",
        "INSERT INTO a VALUES (1, 'x', '[1]')",
        "INSERT INTO b SELECT * FROM a");
    assertTrait(Trait.LABELS_NEED_CONSTANTS, fails("UPDATE a JOIN b ON a.id = b.id SET a.e = b.e"));
    assertTrait(
        Trait.JOINED_UPDATE_LACKS_TYPES, fails("UPDATE a JOIN b ON a.id = b.id SET a.v = b.v"));
  }

  @Test
  void anUpsertFailsBesideForeignKeys() {
    db.execute(
        "CREATE TABLE u (id INT PRIMARY KEY, p INT, n INT, e ENUM('x'), UNIQUE KEY (p, n), FOREIGN KEY (p) REFERENCES t (id))",
        "CREATE TABLE child (u INT, FOREIGN KEY (u) REFERENCES u (id) ON DELETE SET NULL ON UPDATE CASCADE)",
        "INSERT INTO u VALUES (1, 1, 1, 'x')");
    assertTrait(
        Trait.UPSERT_FAILS_BESIDE_FOREIGN_KEYS,
        fails("INSERT INTO u VALUES (1, 1, 1, 'x') ON DUPLICATE KEY UPDATE e = VALUES(e)"));
  }

  @Test
  void anUpdateCannotMoveARowToAnotherPartition() {
    db.execute(
        "CREATE TABLE p (id INT PRIMARY KEY, day INT)"
            + (db.server.hasNewerTableFeatures()
                ? " PARTITION BY RANGE (day) (PARTITION a VALUES LESS THAN (10), PARTITION b VALUES LESS THAN (100))"
                : ""),
        "INSERT INTO p VALUES (1, 5)");
    assertTrait(
        Trait.UPDATE_MISHANDLES_PARTITIONS,
        fails("UPDATE p SET day = 50 WHERE id = 1") || db.count("p") == 2);
  }

  @Test
  void aBinaryKeyCannotBeSorted() {
    db.execute("CREATE TABLE b (k VARBINARY(200) PRIMARY KEY)");
    assertTrait(
        Trait.BINARY_KEY_SORT_PANICS,
        fails(
            "INSERT INTO b SELECT CAST(CONCAT(CAST(result * 7919 % 100003 AS CHAR), REPEAT('x', 150)) AS VARBINARY(200)) FROM generate_series(1, 100000) AS g"));
  }

  @Test
  void aNullLosesTheOtherEntriesOfAUniqueIndexBesideAForeignKey() throws IOException {
    db.execute(
        "CREATE TABLE c (p INT, day DATE UNIQUE, FOREIGN KEY (p) REFERENCES t (id))",
        "SET mo_pk_check_by_dn = on",
        load("c", "1,2022-03-21\n1,NULL\n"));
    assertTrait(Trait.NULL_LOSES_INDEX_ENTRIES, !fails(load("c", "1,2022-03-21\n")));
  }

  @Test
  void aNullLosesThoseOfAnInsertToo() {
    db.execute(
        "CREATE TABLE c (p INT, day DATE UNIQUE, FOREIGN KEY (p) REFERENCES t (id))",
        "CREATE TABLE s (p INT, day DATE)",
        "INSERT INTO s VALUES (1, '2022-03-21'), (1, NULL)",
        "INSERT INTO c SELECT * FROM s");
    assertTrait(
        Trait.NULL_LOSES_ENTRIES_OF_INSERT, !fails("INSERT INTO c VALUES (1, '2022-03-21')"));
  }

  @Test
  void aSuspectedRepeatIsASyntaxError() {
    db.execute(
        "CREATE TABLE c (p INT, day DATETIME, v VARCHAR(9), PRIMARY KEY (day, v), FOREIGN KEY (p) REFERENCES t (id))");
    String insert = "INSERT INTO c VALUES (NULL, '2022-03-21 10:00:00', 'it''s')";
    db.execute(insert);
    SQLException error =
        (SQLException)
            assertThrows(IllegalStateException.class, () -> db.execute(insert)).getCause();
    assertTrait(Trait.SUSPECTED_REPEAT_IS_SYNTAX_ERROR, error.getMessage().contains("SQL syntax"));
  }

  @Test
  void anUpdateSkipsAChecksCondition() {
    assumeTrue(db.server.hasNewerTableFeatures(), "has no CHECK");
    db.execute("CREATE TABLE c (n INT, CHECK (n <> 7))", "INSERT INTO c VALUES (1)");
    assertTrait(Trait.UPDATE_SKIPS_CHECKS, !fails("UPDATE c SET n = 7"));
  }

  @Test
  void anExistsOnANullableColumnIsNoHashJoin() {
    db.execute("CREATE TABLE c (n INT)");
    assertTrait(
        Trait.EXISTS_COMPARES_ALL_PAIRS,
        db.text("EXPLAIN SELECT * FROM t WHERE EXISTS (SELECT 1 FROM c WHERE t.id = c.n)")
            .contains("IS TRUE"));
  }

  @Test
  void aTransactionMisreadsItsLargeUpdate() {
    assumeTrue(db.server.isMatrixOne());
    db.execute(
        "CREATE TABLE c (id INT PRIMARY KEY, n INT)",
        "INSERT INTO c SELECT result, 0 FROM generate_series(1, 9000) g",
        "CREATE TABLE s AS SELECT id FROM c",
        "BEGIN",
        "UPDATE c JOIN s ON c.id = s.id SET c.n = s.id WHERE 1 = 1");
    String distinct = db.text("SELECT COUNT(DISTINCT id) FROM c WHERE n > 0");
    db.execute("ROLLBACK");
    assertTrait(Trait.MISREADS_ITS_LARGE_WRITES, !distinct.equals("9000"));
  }

  @Test
  void aLockingReadTakesNoSubquery() {
    assertTrait(
        Trait.LOCKING_READ_TAKES_NO_SUBQUERY,
        fails("SELECT id FROM t WHERE id IN (SELECT x FROM (SELECT 1 AS x) AS s) FOR UPDATE"));
  }

  @Test
  void aListOfTuplesBecomesAChainOfOrs() {
    db.execute("CREATE TABLE c (a INT, b INT)");
    assertTrait(
        Trait.TUPLE_LISTS_EXPAND,
        db.text("EXPLAIN SELECT * FROM c WHERE (a, b) IN ((1, 2), (3, 4))").contains(" or "));
  }

  @Test
  void aLargeDeleteMisplacesNullsUntilAFlush() {
    assumeMatrixOne();
    String fill = SourceTest.fill("c", "n, IF(n % 97 = 0, NULL, n)", 4600);
    String misplaced = "c WHERE id BETWEEN 25 AND 9000 AND (code IS NULL) <> (id % 97 = 0)";
    db.execute(
        "CREATE TABLE c (id INT PRIMARY KEY, code INT UNIQUE)",
        fill,
        "DELETE FROM c WHERE 1 = 1",
        fill,
        "DELETE FROM c WHERE id BETWEEN 100 AND 4000");
    assertTrait(Trait.LARGE_DELETE_MISPLACES_NULLS, db.count(misplaced) > 0);
    db.execute("SELECT mo_ctl('dn', 'flush', '" + db.name + ".c')");
    assertEquals(0, db.count(misplaced));
  }

  /** The writer never sends such a DELETE, on any server. */
  @Test
  void aJoinedDeleteWithoutWhereEmptiesTheTableOnOlderServers() {
    db.execute("CREATE TABLE s (id INT)", "DELETE t FROM t JOIN s ON t.id = s.id");
    assertEquals(db.server.dialect == Dialect.MATRIXONE_4 ? 1 : 0, db.count("t"));
  }

  @Test
  @Timeout(600)
  void theKeyCheckCrashesTheServerOnABitKey() throws Exception {
    String restart = System.getenv("MATRIXONE_RESTART");
    assumeTrue(restart != null, "needs MATRIXONE_RESTART, since it crashes the server");
    db.execute(
        "CREATE TABLE b (k BIT(2) PRIMARY KEY)",
        "SET mo_pk_check_by_dn = on",
        load("b", "\1\n"),
        "SELECT mo_ctl('dn', 'flush', '" + db.name + ".b')");
    boolean crashed =
        fails("BEGIN", "DELETE FROM b WHERE k = 1", load("b", "\1\n"), "COMMIT")
            && fails("SELECT 1");
    assertTrue(Commands.run(new ProcessBuilder("sh", "-c", restart)).ok());
    db.reconnect();
    assertTrait(Trait.KEY_CHECK_CRASHES_ON_TYPES, crashed);
  }
}
