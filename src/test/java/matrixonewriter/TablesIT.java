package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Trait;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables with features that a direct load would get wrong. */
class TablesIT extends DatabaseTest {
  private static final String BY_DAY =
      " PARTITION BY RANGE (day) (PARTITION early VALUES LESS THAN (10), PARTITION late VALUES LESS THAN (100))";

  private void assumeNewerFeatures() {
    assumeTrue(db.server.hasNewerTableFeatures(), "needs MatrixOne 4.2 or MySQL");
  }

  @ParameterizedTest
  @CsvSource({
    "insert,load,5",
    "insert ignore,insert,5",
    "update,load,50",
    "update,insert,50",
    "replace,load,50"
  })
  void aKeyIsUniqueAcrossPartitions(String mode, String method, int day) {
    assumeTrue(
        db.server.dialect == Dialect.MATRIXONE_4, "needs partitions that need not be in the key");
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, day INT, kept INT DEFAULT 7)" + BY_DAY,
        "INSERT INTO t VALUES (1, 5, 7)");
    db.job()
        .with("writeMode", mode, "loadMethod", method, "column", asList("id", "day"))
        .run(row(1, 50), row(2, 60), row(3, 100))
        .assertOk(mode.equals("insert") ? 2 : 1);
    assertEquals("1|" + day + "|7 2|60|7", table());
  }

  @ParameterizedTest
  @ValueSource(strings = {"load", "insert"})
  void generatedColumnsAreComputedWhateverTheReaderSends(String method) {
    assumeNewerFeatures();
    db.execute(
        "CREATE TABLE shop (id INT PRIMARY KEY)",
        "INSERT INTO shop VALUES (1)",
        "CREATE TABLE t (id INT PRIMARY KEY, twice INT GENERATED ALWAYS AS (qty * 2) STORED, shop INT, qty INT, FOREIGN KEY (shop) REFERENCES shop (id))");
    TestHost job = db.job().with("loadMethod", method);
    job.run(row(1, 1, 21)).assertOk(0);
    job.run(row(2, 999, 1, 4)).assertOk(0);
    job.run(row(3, 1, 5), row(4, 0, 1, 6)).assertFails("record 2 has 4 values");
    assertEquals("1|42|1|21 2|8|1|4", table());
  }

  @ParameterizedTest
  @CsvSource({"insert,1 3 9", "update,2 3 9", "replace,2 3 9"})
  void aUniquePrefixHolds(String mode, String kept) {
    assumeNewerFeatures();
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, path VARCHAR(40), UNIQUE KEY (path(4)))",
        "INSERT INTO t VALUES (9, 'docs/a')");
    db.job()
        .with("writeMode", mode, "loadMethod", "load")
        .run(row(1, "图片目录/a"), row(2, "图片目录/b"), row(3, "图片"))
        .assertOk(mode.equals("insert") ? 1 : 0)
        .assertLogs("through a scratch table, because the table's definition has UNIQUE KEY");
    assertEquals(kept, db.text("SELECT id FROM t ORDER BY id"));
  }

  @ParameterizedTest
  @CsvSource({"insert,", "insert,append", "update,append", "insert,overwrite"})
  void aRowThatFailsACheckOrFitsNoPartitionIsOneDirtyRecord(String mode, String publish) {
    assumeNewerFeatures();
    db.execute(
        "CREATE TABLE t (id INT, day INT, stock INT, PRIMARY KEY (id, day), CHECK (stock >= 0))"
            + BY_DAY);
    db.job()
        .with("writeMode", mode, "publish", publish)
        .run(row(1, 1, 1), row(2, 1, -1), row(3, 100, 1), row(4, 99, 0))
        .assertOk(2);
    assertEquals("1|1|1 4|99|0", table());
  }

  @Test
  void aCheckOnAStoredValueIsNotJudgedByItsDefault() {
    assumeNewerFeatures();
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, sold INT, stock INT DEFAULT 0, CHECK (sold <= stock))",
        "INSERT INTO t VALUES (1, 0, 9)");
    for (String publish : asList(null, "append")) {
      db.job()
          .with("writeMode", "update", "column", asList("id", "sold"), "publish", publish)
          .run(row(1, 5))
          .assertOk(0);
    }
    assertEquals("1|5|9", table());
  }

  @ParameterizedTest
  @CsvSource({"load,", "insert,", "auto,append"})
  void aTableThatIsBothParentAndChildIsUpdated(String method, String publish) {
    db.execute(
        "CREATE TABLE shop (id INT PRIMARY KEY)",
        "INSERT INTO shop VALUES (1)",
        "CREATE TABLE t (id INT PRIMARY KEY, shop INT, n INT, size ENUM('s', 'm'), note VARCHAR(9), UNIQUE KEY (shop, n), FOREIGN KEY (shop) REFERENCES shop (id))",
        "CREATE TABLE child (t INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE SET NULL ON UPDATE CASCADE)",
        "INSERT INTO t VALUES (1, 1, 1, 's', 'old'), (2, 1, 2, 's', 'old'), (3, 1, 3, 's', 'old')",
        "INSERT INTO child VALUES (1)");
    db.job()
        .with("writeMode", "update", "loadMethod", method, "publish", publish)
        .run(row(1, 1, 1, "m", "new"), row(2, 1, 2, null, ""), row(3, 1, 3, "s", null))
        .assertOk(0);
    assertEquals(
        "1|1|1|m|new 2|1|2|<null>| 3|1|3|s|<null> / 1",
        table() + " / " + db.text("SELECT t FROM child"));
  }

  @Test
  void aJoinOverValuesKeepsAColumnWhoseLastValueIsNull() {
    db.execute(
        "CREATE TABLE t (id INT UNIQUE, n INT, v VARCHAR(9), kept INT)",
        "INSERT INTO t (id) VALUES (1), (2), (3)");
    db.job()
        .with("writeMode", "update", "loadMethod", "insert", "column", asList("id", "n", "v"))
        .run(row(1, 5, "a"), row(2, 6, ""), row(3, null, null))
        .assertOk(0);
    assertEquals("1|5|a 2|6| 3|<null>|<null>", db.text("SELECT id, n, v FROM t ORDER BY id"));
  }

  @Test
  void aShapeColumnOfNullsLoadsOnEveryServer() {
    assumeFalse(db.server.dialect == Dialect.MATRIXONE_2, "has no GEOMETRY");
    db.execute("CREATE TABLE t (id INT, g GEOMETRY)");
    db.job()
        .run(IntStream.range(0, 300).mapToObj(id -> row(id, null)).collect(toList()))
        .assertOk(0);
    assertEquals(300, db.count("t"));
  }

  @ParameterizedTest
  @CsvSource({"load", "insert"})
  void aRepeatOfACompositeKeyBesideAForeignKeyIsOneDirtyRecord(String method) {
    db.execute(
        "CREATE TABLE shop (id INT PRIMARY KEY)",
        "INSERT INTO shop VALUES (1)",
        "CREATE TABLE t (shop INT, day DATETIME, v VARCHAR(9), PRIMARY KEY (day, v), FOREIGN KEY (shop) REFERENCES shop (id))",
        "INSERT INTO t VALUES (1, '2022-03-21 10:00:00', 'a b')");
    db.job()
        .with("loadMethod", method)
        .run(row(1, "2022-03-21 10:00:00", "a b"), row(1, "2022-03-22 10:00:00", "a b"))
        .assertOk(1);
    assertEquals(2, db.count("t"));
  }

  @ParameterizedTest
  @CsvSource({"load", "insert"})
  void anUpdateThatFailsACheckWithAStoredValueIsADirtyRecord(String method) {
    assumeTrue(db.server.hasNewerTableFeatures(), "has no CHECK");
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, low INT, high INT, CHECK (low <= high))",
        "INSERT INTO t VALUES (1, 1, 5), (2, 1, 5)");
    db.job()
        .with("writeMode", "update", "loadMethod", method, "column", asList("id", "low"))
        .run(row(1, 9), row(2, 4))
        .assertOk(1);
    assertEquals("1|1|5 2|4|5", table());
  }

  @Test
  void aCheckThatTheUserMayNotReadStopsAnUpdate() {
    assumeTrue(db.server.dialect == Dialect.MATRIXONE_4, "needs MatrixOne 4");
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, low INT, high INT, CHECK (low <= high))",
        "INSERT INTO t VALUES (1, 1, 5)");
    TestHost job =
        db.jobWithOnly("SELECT, INSERT, UPDATE")
            .with("writeMode", "update", "column", asList("id", "low"));
    job.run(row(1, 9)).assertFails("GRANT SHOW TABLES ON DATABASE");
    db.grant("SHOW TABLES ON DATABASE " + db.name);
    job.run(row(1, 9)).assertOk(1);
    assertEquals("1|1|5", table());
  }

  @Test
  void aKeyChangeInAPartitionedTableIsRefusedWithItsCure() {
    assumeTrue(db.server.dialect.has(Trait.UPDATE_MISHANDLES_PARTITIONS), "needs MatrixOne 4");
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, code INT, v INT, UNIQUE KEY (code)) PARTITION BY HASH (id) PARTITIONS 2",
        "INSERT INTO t VALUES (1, 1, 1)");
    db.job()
        .with("writeMode", "update", "column", asList("id", "code"))
        .run(row(1, 2))
        .assertFails("key column code");
    assertEquals("1|1|1", table());
  }

  @Test
  void aStoredKeyBesideAForeignKeyIsFoundByTheScratchRouteAndByPublishing() {
    db.execute(
        "CREATE TABLE shop (id INT PRIMARY KEY)",
        "INSERT INTO shop VALUES (1)",
        "CREATE TABLE t (id INT PRIMARY KEY, flags BIT(8), shop INT, FOREIGN KEY (shop) REFERENCES shop (id))",
        "INSERT INTO t VALUES (1, 0, 1)");
    db.job()
        .with("publish", "append")
        .run(row(2, 5, 1), row(1, 5, 1))
        .assertFails("Duplicate entry");
    db.job().with("loadMethod", "load").run(row(2, 5, 1), row(1, 5, 1)).assertOk(1);
    assertEquals("1 2", db.text("SELECT id FROM t ORDER BY id"));
  }

  @Test
  void aViewIsRefusedAsAView() {
    db.execute(PAIRS, "CREATE VIEW v AS SELECT * FROM t");
    db.jobInto("v").run(pairs(0, 1)).assertFails(db.name + ".v is a view");
  }

  @Test
  void aTableWithoutTransactionsIsRefused() {
    assumeFalse(db.server.isMatrixOne(), "needs MySQL");
    db.execute(PAIRS + " ENGINE = MyISAM");
    db.job().run(pairs(0, 1)).assertFails("MyISAM, which lacks transactions");
  }

  /** Behind MatrixOne's proxy too, which reads the first byte of each packet. */
  @ParameterizedTest
  @CsvSource({"5000,900", "3,1500000"})
  void controlBytesNeverStartAPacket(int count, int length) throws IOException {
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, a BIT(1), b LONGBLOB)");
    byte[] ones = new byte[length];
    Arrays.fill(ones, (byte) 1);
    AtomicInteger quits = new AtomicInteger();
    try (Relay relay =
        new Relay(packet -> {
          quits.addAndGet(packet.length() > 1 && packet.charAt(0) == 1 ? 1 : 0);
          return Relay.Fate.PASS;
        })) {
      db.jobAt(relay.url(db))
          .run(IntStream.range(0, count).mapToObj(id -> row(id, 1, ones)).collect(toList()))
          .assertOk(0);
    }
    assertEquals(
        count + "|" + count * length + " 0",
        db.text("SELECT COUNT(*), SUM(LENGTH(b)) FROM t") + " " + quits);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ALTER TABLE t ADD UNIQUE KEY (v)",
        "ALTER TABLE t MODIFY v VARCHAR(2)",
        "ALTER TABLE t DROP COLUMN sparse_vectors",
        "DROP TABLE t; CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9), sparse_vectors INT)"
      })
  void aTableThatChangesUnderTheJobFailsIt(String ddl) {
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9), sparse_vectors INT)");
    Runnable change =
        () -> {
          await(() -> db.count("t") == 1);
          db.execute(ddl.split(";"));
        };
    Outcome outcome =
        db.job()
            .run(
                around(
                    singletonList(row(1, "a", 0)),
                    change,
                    asList(row(2, "a", 0), row(3, "long", 0))));
    assertFalse(outcome.ok(), outcome::toString);
    // MySQL holds a load to the new key at once, so that row is truly a duplicate.
    assertEquals(
        ddl.contains("UNIQUE") && !db.server.isMatrixOne() ? 1 : 0,
        outcome.dirty.size(),
        outcome::toString);
    assertEquals(0, db.count("t WHERE id > 1"));
  }

  @Test
  void aChildTableThatAppearsUnderTheJobKeepsItsRows() {
    db.execute(PAIRS, "INSERT INTO t VALUES (1, 'old')");
    Runnable addChild =
        () ->
            db.execute(
                "CREATE TABLE child (t INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)",
                "INSERT INTO child VALUES (1)");
    db.job()
        .with("writeMode", "replace")
        .run(around(emptyList(), addChild, pairs(1, 2)))
        .assertFails("given a child table");
    assertEquals(1, db.count("child"));
  }

  @Test
  void aRaggedLineOfAFileIsOneDirtyRecord(@TempDir Path folder) throws IOException {
    db.execute(PAIRS);
    TestHost job =
        db.job().reader("txtfilereader", Json.map()).with("rejectDir", folder.toString());
    job.run(row("1", "a"), row("2"), row("3", "c", "surplus"), row("4", "d")).assertOk(2);
    job.run(row("5"), row("6", "f")).assertFails("record 1 has 1 values");
    assertEquals("1|a 4|d", table());
    assertTrue(
        Folders.read(Folders.below(folder).get(1))
            .endsWith(
                "\"row\":{\"id\":\"3\",\"v\":\"c\"},\"base64\":[],\"extra\":[\"surplus\"]}\n"));
  }

  @Test
  void theSummaryCountsRoundedValuesByColumn() {
    db.execute("CREATE TABLE t (n DECIMAL(9), day DATE, v VARCHAR(2))");
    db.job()
        .run(
            row("0.4", "2023-02-14 16:20:05", "a"),
            row("1.5", "2023-02-14", "b"),
            row("2.0", null, "c"),
            row("0.1", null, "too long"))
        .assertOk(1)
        .assertLogs("2 x column n (decimal(9,0)): a value was rounded")
        .assertLogs("1 x column day (date): a value was rounded");
  }
}
