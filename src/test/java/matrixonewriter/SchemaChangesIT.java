package matrixonewriter;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import matrixonewriter.server.Trait;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How sync follows a source whose definition changes. */
class SchemaChangesIT extends SourceTest {
  private static final String STAFF =
      "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9) NOT NULL, pay DECIMAL(5,2), at INT)";
  private static final String ROWS =
      "INSERT INTO t VALUES (1, 'a', 1.5, 1), (2, 'b', 2.5, 1000), (3, 'c', 3.5, 2000)";

  private void migrated(SourceDb.Kind kind, String... statements) throws Exception {
    source(kind, statements);
    command("migrate").assertOk(0);
  }

  @Test
  void widerTypesAndRelaxedRules() throws Exception {
    migrated(
        SourceDb.Kind.POSTGRESQL,
        "CREATE TYPE state AS ENUM ('new', 'paid')",
        "CREATE TABLE t (id serial PRIMARY KEY, name varchar(3) NOT NULL, pay numeric(5,2), day date, state state, code int UNIQUE, tag varchar(3), n int DEFAULT 1, free numeric)",
        "CREATE INDEX ON t (tag)",
        "CREATE TABLE c (t int REFERENCES t ON DELETE CASCADE)",
        "INSERT INTO t VALUES (1, 'a', 1.5, '2024-01-01', 'paid', 1, 'x', 1, 1); INSERT INTO c VALUES (1)");
    db.execute("CREATE TABLE own (t INT, CONSTRAINT mine FOREIGN KEY (t) REFERENCES t (id))");
    source.execute(
        "ALTER TYPE state ADD VALUE 'sent' BEFORE 'paid'",
        "ALTER TABLE t ALTER id TYPE bigint, ALTER name TYPE text, ALTER name DROP NOT NULL, ALTER pay TYPE numeric(9,4), ALTER day TYPE timestamp,"
            + " DROP CONSTRAINT t_code_key, ALTER tag TYPE text, ALTER n SET DEFAULT 2",
        "INSERT INTO t VALUES (9876543210, NULL, 12345.6789, '2024-01-01 10:00:00.5', 'sent', 1, 'longer', 1, 0.00000000000000000001)");
    command("sync", "--dry-run").assertOk(0).assertLogs("MODIFY `id` BIGINT");
    proven("sync").assertLogs("own.mine (the server refuses it");
    assertRefused("INSERT INTO c VALUES (5)");
    db.execute("INSERT INTO t (name) VALUES ('new')");
    assertEquals("2", db.text("SELECT n FROM t WHERE id > 9876543210"));
    assertFalse(proven("sync").log.contains("ALTER TABLE"));
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void aRenamedColumnKeyOrTableKeepsItsCopy(SourceDb.Kind kind) throws Exception {
    migrated(
        kind,
        STAFF,
        ROWS,
        "CREATE TABLE c (t INT, FOREIGN KEY (t) REFERENCES t (id))",
        "INSERT INTO c VALUES (1)");
    source.execute(
        "ALTER TABLE t RENAME COLUMN name TO title",
        "ALTER TABLE t RENAME COLUMN id TO number",
        "INSERT INTO t VALUES (4, 'd', 0, 3000)");
    proven("sync", "--cursor", "at");
    assertEquals("1|a|1.50|1", db.text("SELECT * FROM t WHERE number = 1 AND title = 'a'"));
    source.execute("ALTER TABLE t RENAME TO people", "DELETE FROM people WHERE number = 2");
    proven("sync", "--cursor", "at")
        .assertLogs("t: renamed to people")
        .assertLogs("people: updated from");
    assertEquals("c people", copiedTables());
    assertRefused("INSERT INTO c VALUES (2)");
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void aDroppedColumnKeepsItsValuesUntilTheUserAsks(SourceDb.Kind kind) throws Exception {
    migrated(kind, STAFF, ROWS);
    db.execute(
        "ALTER TABLE t ADD COLUMN own INT NOT NULL DEFAULT 7", "UPDATE t SET own = 8 WHERE id = 3");
    source.execute(
        "ALTER TABLE t DROP COLUMN name",
        "ALTER TABLE t ADD COLUMN city VARCHAR(9)",
        "INSERT INTO t VALUES (4, 0, 3000, 'x')");
    proven("sync").assertLogs("--drop-removed: t.name");
    source.execute("UPDATE t SET pay = 9, at = 4000 WHERE id = 3", "DELETE FROM t WHERE id = 2");
    proven("sync", "--cursor", "at").assertLogs("t: updated from");
    assertEquals("a|7 c|8 <null>|7", db.text("SELECT name, own FROM t ORDER BY id"));
    proven("sync", "--drop-removed");
    assertEquals("3|9.00|4000|8|<null>", db.text("SELECT * FROM t WHERE id = 3"));
  }

  @Test
  void withoutAKeyTheDroppedValuesAreSavedApart() throws Exception {
    migrated(
        SourceDb.Kind.MYSQL,
        "CREATE TABLE t (a INT, b INT NOT NULL)",
        "INSERT INTO t VALUES (1, 2)");
    source.execute("ALTER TABLE t DROP b", "INSERT INTO t VALUES (3)");
    proven("sync").assertLogs("are saved in");
    assertEquals("1|2", db.text("SELECT * FROM " + copiedTables().split(" ")[0]));
  }

  @Test
  void aLostTableIsNamedAndKept() throws Exception {
    migrated(
        SourceDb.Kind.MYSQL,
        STAFF,
        ROWS,
        "CREATE TABLE gone (id INT PRIMARY KEY, v INT)",
        "INSERT INTO gone VALUES (1, 1)");
    source.execute(
        "DROP TABLE gone",
        "CREATE TABLE alike (id INT PRIMARY KEY, v INT)",
        "INSERT INTO alike VALUES (5, 5)");
    proven("sync").assertLogs("--drop-removed: gone");
    assertEquals("1|1", db.text("SELECT * FROM gone"));
    proven("sync", "--drop-removed");
    assertEquals("alike t", copiedTables());
  }

  @Test
  void checksAndGeneratedColumnsFollowToo() throws Exception {
    assumeTrue(targetHas(Trait.COMPUTES_RULES));
    migrated(
        SourceDb.Kind.POSTGRESQL,
        "CREATE TABLE t (id serial PRIMARY KEY, qty int CONSTRAINT few CHECK (qty < 9), n int CONSTRAINT gone CHECK (n > 0), twice bigint GENERATED ALWAYS AS (qty * 2) STORED)",
        "CREATE TABLE c (t int REFERENCES t)",
        "INSERT INTO t (qty, n) VALUES (1, 1), (2, 1); INSERT INTO c VALUES (1)");
    source.execute(
        "ALTER TABLE t RENAME qty TO amount",
        "ALTER TABLE t DROP CONSTRAINT gone, ADD thrice bigint GENERATED ALWAYS AS (amount * 3) STORED, ADD code int UNIQUE",
        "INSERT INTO t (amount, n, code) VALUES (3, 0, 1)");
    proven("sync");
    db.execute("INSERT INTO t (amount) VALUES (4)");
    assertEquals("8|12", db.text("SELECT twice, thrice FROM t WHERE amount = 4 AND id > 3"));
    assertRefused("INSERT INTO t (amount) VALUES (9)");
    assertRefused("INSERT INTO t (code) VALUES (1)");
    assertRefused("INSERT INTO c VALUES (-1)");
  }

  @Test
  void aCopyOfTheSecondReleaseFollowsWithoutARecord() throws Exception {
    migrated(SourceDb.Kind.MYSQL, STAFF, ROWS, "CREATE TABLE u (v INT)");
    db.execute(
        "DROP TABLE datax_migration_definition",
        "DROP TABLE datax_migration_option",
        "DROP TABLE datax_migration_run");
    source.execute(
        "ALTER TABLE t MODIFY pay DECIMAL(9,3), RENAME COLUMN name TO title",
        "UPDATE t SET pay = 123456.789 WHERE id = 1");
    command("sync", "--tables", "t").assertOk(0);
    proven("sync").assertLogs("u: unchanged");
    assertEquals("1|a|123456.789|1", db.text("SELECT * FROM t WHERE id = 1"));
  }

  @Test
  void oneTablesTroubleStopsNoOther() throws Exception {
    migrated(SourceDb.Kind.POSTGRESQL, STAFF, ROWS);
    db.execute("CREATE TABLE mine (v INT)", "INSERT INTO mine VALUES (1)");
    source.execute(
        "CREATE TABLE mine (v int); CREATE TABLE twins (a int, \"A\" int); CREATE TABLE bare (); DELETE FROM t WHERE id > 1");
    command("sync")
        .assertFails("1")
        .assertLogs("mine: FAILED")
        .assertLogs("twins: FAILED")
        .assertLogs("bare: FAILED");
    assertEquals(asList(1L, 1L), asList(db.count("t"), db.count("mine")));
  }

  @Test
  void aRebuildLosesNoRowOfAnotherSession() throws Exception {
    assumeTrue(targetHas(Trait.COMPUTES_RULES) && targetHas(Trait.ALTER_LACKS_OPTIONS));
    migrated(
        SourceDb.Kind.POSTGRESQL,
        "CREATE TABLE t (id int PRIMARY KEY CONSTRAINT positive CHECK (id > 0))");
    source.execute("ALTER TABLE t DROP CONSTRAINT positive");
    CountDownLatch reached = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    try (Relay relay =
        holding(1, "DROP TABLE `" + db.name + "`.`datax_rebuilt", reached, release)) {
      FutureTask<Outcome> sync = inBackground(through(null, relay.url(db), "sync"));
      reached.await();
      var insert = CompletableFuture.runAsync(() -> db.execute("INSERT INTO t VALUES (1)"));
      Thread.sleep(500);
      release.countDown();
      boolean inserted = insert.handle((done, failure) -> failure == null).get();
      sync.get();
      // The source is empty, so sync leaves a row that has arrived.
      assertEquals(inserted ? 1 : 0, db.count("t"));
    }
    db.execute("INSERT INTO t VALUES (-1)");
  }

  @Test
  void aRunThatIsKilledAtEachStepLosesNoValue() throws Exception {
    migrated(
        SourceDb.Kind.POSTGRESQL,
        STAFF,
        ROWS,
        "CREATE TABLE c (t int REFERENCES t); INSERT INTO c VALUES (1)");
    source.execute(
        "ALTER TABLE t RENAME pay TO wage",
        "ALTER TABLE t ALTER id TYPE bigint, DROP name, ADD city text DEFAULT 'x'",
        "INSERT INTO t VALUES (9876543210, 0, 0)");
    int kills = 0;
    for (boolean killed = true; killed; kills += killed ? 1 : 0) {
      CountDownLatch reached = new CountDownLatch(1);
      CountDownLatch release = new CountDownLatch(1);
      // Each run gets one statement further.
      try (Relay relay = holding(2, "ALTER TABLE", reached, release)) {
        Process sync = start(through(null, relay.url(db), "sync", "--cursor", "at"));
        await(() -> reached.getCount() == 0 || !sync.isAlive());
        killed = reached.getCount() == 0 && kills < 8;
        sync.destroyForcibly().waitFor();
        release.countDown();
      }
    }
    assertTrue(kills > 1);
    proven("sync", "--cursor", "at");
    assertEquals(
        "a|1.50|x b|2.50|x c|3.50|x <null>|0.00|x",
        db.text("SELECT name, wage, city FROM t ORDER BY id"));
    assertRefused("SELECT pay FROM t");
    assertRefused("INSERT INTO c VALUES (9)");
  }
}
