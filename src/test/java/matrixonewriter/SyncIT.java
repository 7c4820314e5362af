package matrixonewriter;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The sync command, after a migration from a real source. */
class SyncIT extends SourceTest {
  private static final String TIMED =
      "CREATE TABLE t (id INT PRIMARY KEY, v INT, at TIMESTAMP(6) NULL)";
  private static final String IDS = "SELECT id, v FROM t ORDER BY id";

  private Outcome sync(String... more) throws Exception {
    return command(
        "sync", Stream.concat(Stream.of("--cursor", "at"), Stream.of(more)).toArray(String[]::new));
  }

  private void migrated(SourceDb.Kind kind, String... statements) throws Exception {
    source = new SourceDb(kind, statements);
    command("migrate").assertOk(0);
  }

  private static void assertRead(int rows, int deleted, Outcome outcome) {
    assertTrue(
        outcome.assertOk(0).log.matches("(?s).*\nt +" + rows + " +" + deleted + " .*"),
        outcome::toString);
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void readsOnlyFromTheCursorOnAndDeletesWhatIsGone(SourceDb.Kind kind) throws Exception {
    migrated(
        kind,
        kind == SourceDb.Kind.MYSQL ? TIMED : TIMED.replace("TIMESTAMP", "timestamptz"),
        "INSERT INTO t VALUES (-33, 0, '2024-01-01'), (-31, 0, '2024-01-01'), (-1, 0, '2024-01-01'), (1, 0, '2024-01-01'),"
            + " (31, 0, '2024-01-01'), (32, 0, '2024-01-01'), (40, 0, '2024-01-02 10:00:00.5'), (99, 0, '2024-01-01')");
    source.execute(
        "DELETE FROM t WHERE id IN (-1, 31, 99)",
        "UPDATE t SET v = 1, at = '2024-01-03' WHERE id = 1",
        "INSERT INTO t VALUES (41, 0, '2024-01-02 10:00:00.5'), (42, 0, '2024-01-02 09:59:30'), (43, 0, NULL)");
    assertRead(5, 3, sync());
    assertEquals("-33|0 -31|0 1|1 32|0 40|0 41|0 42|0 43|0", db.text(IDS));
    source.execute("UPDATE t SET v = 1 WHERE id = 43");
    assertRead(2, 0, sync());
    source.execute("UPDATE t SET v = 2, at = '2024-01-02 23:00:00' WHERE id = 32");
    assertRead(3, 0, sync("--overlap", "3600"));
    assertEquals("2", db.text("SELECT v FROM t WHERE id = 32"));
    assertEquals("t", copiedTables());
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void followsATextKeyAnIntegerCursorAndTradedUniqueValues(SourceDb.Kind kind) throws Exception {
    migrated(
        kind,
        "CREATE TABLE t (id VARCHAR(9), part INT, v INT UNIQUE, at BIGINT NOT NULL, PRIMARY KEY (id, part))",
        "INSERT INTO t VALUES ('a', 1, 1, 1), ('b', 1, 2, 2), ('b', 2, 3, 3), ('c', 1, 4, 4), ('d', 1, 5, 5)");
    source.execute(
        "DELETE FROM t WHERE part = 2",
        "UPDATE t SET v = NULL WHERE id = 'a'",
        "UPDATE t SET v = 1, at = 6 WHERE id = 'b'",
        "UPDATE t SET v = 2, at = 7 WHERE id = 'a'");
    assertRead(3, 1, sync("--overlap", "0"));
    assertEquals("a|2 b|1 c|4 d|5", db.text(IDS));
  }

  @Test
  void neitherAFutureNorABackdatedRowHidesAChange() throws Exception {
    migrated(
        SourceDb.Kind.MYSQL,
        TIMED,
        "INSERT INTO t VALUES (1, 0, '2037-01-01'), (2, 0, '2024-01-01')");
    source.execute("UPDATE t SET v = 1, at = '2024-02-01' WHERE id = 2");
    sync().assertOk(0);
    assertEquals("1|0 2|1", db.text(IDS));
    source.execute("INSERT INTO t VALUES (3, 0, '2001-01-01')");
    sync().assertOk(0).assertLogs("below the cursor");
    assertEquals("1|0 2|1 3|0", db.text(IDS));
  }

  @Test
  void addsTablesAndColumnsWithTheirValues() throws Exception {
    migrated(
        SourceDb.Kind.MYSQL,
        TIMED,
        "INSERT INTO t VALUES (1, 0, '2024-01-01'), (2, 0, '2024-02-01')");
    source.execute(
        "ALTER TABLE t ADD note VARCHAR(9) AFTER id",
        "UPDATE t SET note = 'old' WHERE id = 1",
        "CREATE TABLE extra (t INT, FOREIGN KEY (t) REFERENCES t (id))",
        "INSERT INTO extra VALUES (1), (1)");
    sync("--dry-run").assertOk(0).assertLogs("ADD COLUMN `note`");
    assertRefused("SELECT note FROM t");
    sync().assertOk(0);
    assertEquals("old <null>", db.text("SELECT note FROM t ORDER BY id"));
    assertEquals(2, db.count("extra"));
    assertRefused("INSERT INTO extra VALUES (9)");
  }

  @Test
  void childrenChangeOnlyAsAtTheSource() throws Exception {
    migrated(
        SourceDb.Kind.MYSQL,
        TIMED,
        "CREATE TABLE kept (id INT PRIMARY KEY, t INT, at DATE, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)",
        "CREATE TABLE nulled (id INT PRIMARY KEY, t INT, at DATE, FOREIGN KEY (t) REFERENCES t (id) ON DELETE SET NULL)",
        "INSERT INTO t VALUES (1, 0, '2024-01-01'), (2, 0, '2024-01-01')",
        "INSERT INTO kept VALUES (1, 1, '2020-01-01'), (2, 2, '2020-01-01'), (3, NULL, '2024-01-01')",
        "INSERT INTO nulled SELECT * FROM kept");
    source.execute(
        "UPDATE t SET v = 1, at = '2024-02-01' WHERE id = 1", "DELETE FROM t WHERE id = 2");
    sync().assertOk(0);
    assertEquals("1|1", db.text(IDS));
    assertEquals("1|1 3|<null>", db.text("SELECT id, t FROM kept ORDER BY id"));
    assertEquals("1|1 2|<null> 3|<null>", db.text("SELECT id, t FROM nulled ORDER BY id"));
    source.execute("UPDATE t SET v = 2");
    command("sync", "--tables", "t").assertOk(0).assertLogs("t: reloaded");
    assertEquals("1|1 3|<null>", db.text("SELECT id, t FROM kept ORDER BY id"));
  }

  @Test
  void anEmptySourceDeletesNothingUnlessAllowed() throws Exception {
    migrated(
        SourceDb.Kind.MYSQL,
        TIMED,
        "INSERT INTO t VALUES (1, 0, '2024-01-01')",
        "CREATE TABLE u (n INT)",
        "INSERT INTO u VALUES (1)");
    source.execute("DELETE FROM t", "DELETE FROM u");
    sync().assertFails("1").assertLogs("--allow-empty");
    assertEquals(asList(1L, 1L), asList(db.count("t"), db.count("u")));
    sync("--allow-empty").assertOk(0);
    assertEquals(asList(0L, 0L), asList(db.count("t"), db.count("u")));
    command("sync", "--cursor", "none").assertFails("2").assertLogs("'none'");
  }

  @Test
  void aRejectedRowLeavesTheTableAndItsCursor() throws Exception {
    migrated(SourceDb.Kind.MYSQL, TIMED, "INSERT INTO t VALUES (1, 0, '2024-01-01')");
    db.execute("ALTER TABLE t MODIFY v TINYINT");
    source.execute("INSERT INTO t VALUES (2, 999, '2024-02-01'), (3, 0, '2024-03-01')");
    sync().assertFails("1").assertLogs("column v");
    assertEquals("1|0", db.text(IDS));
    source.execute("UPDATE t SET v = 2 WHERE id = 2");
    sync().assertOk(0);
    assertEquals("1|0 2|2 3|0", db.text(IDS));
  }

  @Test
  void aDeleteAndABackdatedInsertDoNotCancelOut() throws Exception {
    migrated(
        SourceDb.Kind.MYSQL,
        "CREATE TABLE t (id CHAR(1) PRIMARY KEY, v INT, at DATE)",
        "INSERT INTO t VALUES ('a', 0, '2024-01-01'), ('b', 0, '2024-06-01'), ('d', 0, '2024-01-01')");
    source.execute(
        "DELETE FROM t WHERE id = 'a'",
        "INSERT INTO t VALUES ('c', 0, '2023-01-01')",
        "UPDATE t SET v = 1, at = '2024-02-01' WHERE id = 'd'");
    assertRead(3, 1, sync().assertLogs("2 rows below the cursor"));
    assertEquals("b|0 c|0 d|1", db.text(IDS));
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void aCascadeIsFollowedThoughItMovesNoCursor(SourceDb.Kind kind) throws Exception {
    migrated(
        kind,
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "CREATE TABLE t (id INT, v INT, other INT, at INT, PRIMARY KEY (id, v), FOREIGN KEY (id) REFERENCES p (id) ON UPDATE CASCADE, FOREIGN KEY (other) REFERENCES p (id) ON UPDATE CASCADE)",
        "INSERT INTO p VALUES (1), (2), (3)",
        "INSERT INTO t VALUES (1, 1, NULL, 1), (2, 2, 1, 1), (2, 3, NULL, 1), (3, 4, NULL, 999)");
    // The old key comes back, so no child is left without a parent.
    source.execute(
        "UPDATE p SET id = 9 WHERE id = 1",
        "INSERT INTO p VALUES (1)",
        "DELETE FROM t WHERE v = 3");
    sync().assertOk(0).assertLogs("t: updated from");
    assertEquals("2|2|9|1 3|4|<null>|999 9|1|<null>|1", table());
  }

  @Test
  void largeIdsAreToldApart() throws Exception {
    migrated(
        SourceDb.Kind.MYSQL,
        TIMED.replace("id INT", "id BIGINT UNSIGNED"),
        fill("t", "18446744073709551000 + n, n, '2024-01-01' + INTERVAL n DAY", 100));
    source.execute("DELETE FROM t WHERE v IN (31, 32)");
    assertRead(1, 2, sync());
    assertEquals("98|4887", db.text("SELECT COUNT(*), SUM(v) FROM t"));
  }

  @Test
  void binaryKeysAndNullsInAUniqueKeyKeepClearOfTheServersFaults() throws Exception {
    migrated(
        SourceDb.Kind.MYSQL,
        "CREATE TABLE t (id BINARY(16) PRIMARY KEY, v INT)",
        fill("t", "UNHEX(MD5(n)), n", 9000),
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "CREATE TABLE c (id INT PRIMARY KEY, code INT UNIQUE, p INT, FOREIGN KEY (p) REFERENCES p (id))");
    source.execute(
        "UPDATE t SET v = v + 1",
        "INSERT INTO c VALUES (1, NULL, NULL), (2, 7, NULL), (3, NULL, NULL)");
    command("sync").assertOk(0);
    assertEquals("9000|1", db.text("SELECT COUNT(*), MIN(v) FROM t"));
    assertEquals("2", db.text("SELECT id FROM c WHERE code = 7"));
    assertRefused("INSERT INTO c VALUES (4, 7, NULL)");
  }

  private void migratedFamily() throws Exception {
    migrated(
        SourceDb.Kind.MYSQL,
        TIMED,
        fill("t", "n, 0, '2024-01-01'", 4000),
        "CREATE TABLE child (t INT, FOREIGN KEY (t) REFERENCES t (id))");
    source.execute(
        "UPDATE t SET v = 1, at = '2024-02-01'",
        "DELETE FROM t WHERE id % 4 = 0",
        "INSERT INTO t VALUES (-1, 1, '2024-02-01')",
        "INSERT INTO child VALUES (-1)");
  }

  private String family() {
    return db.text("SELECT COUNT(*), SUM(v) FROM t") + " " + db.count("child");
  }

  @Test
  void aKillInMidTransactionChangesNoRelatedTableAndTwoRerunsAtOnceEndRight() throws Exception {
    migratedFamily();
    CountDownLatch reached = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    // The checkpoints are the transaction's last statements.
    try (Relay relay = holding(2, "complete = 1", reached, release)) {
      Process killed = start(through(null, relay.url(db), "sync", "--cursor", "at"));
      reached.await();
      assertEquals("4000|0 0", family());
      killed.destroyForcibly().waitFor();
      release.countDown();
    }
    assertEquals("4000|0 0", family());
    Process other = start("sync", "--cursor", "at");
    sync().assertOk(0);
    assertEquals(0, other.waitFor());
    assertEquals("3001|3001 1", family());
    assertEquals("child t", copiedTables());
    assertEquals(2, db.count("datax_migration_range"));
  }

  @Test
  void aRunThatWasOvertakenNeverPutsOlderRowsBack() throws Exception {
    migratedFamily();
    CountDownLatch reached = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    try (Relay relay = holding(1, "SELECT COUNT(*) FROM `" + db.name + "`.`t`", reached, release)) {
      FutureTask<Outcome> slow = inBackground(through(null, relay.url(db), "sync"));
      reached.await();
      source.execute("UPDATE t SET v = 2");
      command("sync").assertOk(0);
      release.countDown();
      slow.get().assertOk(0).assertLogs("another run changed");
    }
    assertEquals("3001|6002 1", family());
  }

  @Test
  void aLostReplyToTheCommitIsSettled() throws Exception {
    migratedFamily();
    try (Relay relay = Relay.atCommitAfter("complete = 1", Relay.Fate.LOSE_REPLY)) {
      Outcome outcome =
          Commands.run(through(null, relay.url(db), "sync", "--cursor", "at", "--parallel", "1"));
      assertRead(3001, 1000, outcome);
      assertEquals(1, relay.faults.get());
    }
    assertEquals("3001|3001 1", family());
  }

  @Test
  void aTableThatFailsHoldsBackItsRelativesAndNoOther() throws Exception {
    migratedFamily();
    db.execute("ALTER TABLE t MODIFY v TINYINT");
    source.execute(
        "CREATE TABLE alone (n INT)",
        "INSERT INTO alone VALUES (1)",
        "UPDATE t SET v = 999 WHERE id = 1");
    sync().assertFails("1").assertLogs("child: left as it was, since the related table t failed");
    assertEquals("4000|0 0 1", family() + " " + db.count("alone"));
  }
}
