package matrixonewriter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import matrixonewriter.server.Dialect;
import matrixonewriter.server.Trait;
import matrixonewriter.testing.DatabaseTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Shows on a running server the traits by which a copy's definition and its report are chosen. */
class DefinitionFactsIT extends DatabaseTest {
  private boolean has(Trait trait) {
    return Dialect.of(db.server.version).has(trait);
  }

  private boolean takes(String... statements) {
    try {
      db.execute(statements);
      return true;
    } catch (IllegalStateException e) {
      return false;
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          COMPUTES_RULES | true | CREATE TABLE t (a INT, b INT GENERATED ALWAYS AS (a + 1) STORED)
          COMPUTES_RULES | false | CREATE TABLE t (a INT, CHECK (a > 0)); INSERT INTO t VALUES (0)
          HOLDS_ZERO_DATES | true | SET sql_mode = 'STRICT_ALL_TABLES'; CREATE TABLE t (d DATE); INSERT INTO t VALUES ('0000-00-00')
          INDEXES_ENUMS | true | CREATE TABLE t (id INT PRIMARY KEY, e ENUM('a'), KEY (e))
          NUMBERS_ANY_COLUMN | true | CREATE TABLE t (a INT AUTO_INCREMENT PRIMARY KEY, b INT AUTO_INCREMENT)
          STRICTER_THAN_MYSQL | false | SET sql_mode = ''; CREATE TABLE t (a INT, b TEXT NOT NULL); INSERT INTO t (a) VALUES (1)
          STRICTER_THAN_MYSQL | false | SET sql_mode = ''; CREATE TABLE t (v VARCHAR(3)); INSERT INTO t VALUES ('red'); SELECT v + 0 FROM t
          STRICTER_THAN_MYSQL | false | CREATE TABLE t (a INT PRIMARY KEY); INSERT INTO t VALUES (1) ON DUPLICATE KEY UPDATE a = 2
          """)
  void aTraitTellsWhatTheServerTakes(Trait trait, boolean takenWithIt, String script) {
    assertEquals(has(trait) == takenWithIt, takes(script.split("; ")));
  }

  @Test
  void onlyARowRaisesMatrixOnesCounter() {
    db.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v INT)");
    takes("ALTER TABLE t AUTO_INCREMENT = 500000");
    db.execute(
        "INSERT INTO t (v) VALUES (1)",
        "BEGIN",
        "INSERT INTO t VALUES (900000, 0)",
        "ROLLBACK",
        "INSERT INTO t (v) VALUES (2)");
    assertEquals(
        (has(Trait.ALTER_LACKS_OPTIONS) ? "1" : "500000") + " 900001",
        db.text("SELECT id FROM t ORDER BY v"));
  }

  @Test
  void theStoredCounterFromWhichARestartGoesOnIsFarAhead() {
    assumeTrue(has(Trait.IDS_JUMP));
    db.execute(
        "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v INT)",
        "INSERT INTO t (v) VALUES (1)");
    assertEquals(10_000, db.idCounter("t"));
  }

  @Test
  void aCascadeToItsOwnTableLeavesOrphans() {
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, p INT, FOREIGN KEY (p) REFERENCES t (id) ON DELETE CASCADE)",
        "INSERT INTO t VALUES (1, NULL)",
        "INSERT INTO t VALUES (2, 1)",
        "INSERT INTO t VALUES (3, 2)",
        "DELETE FROM t WHERE id = 1");
    assertEquals(has(Trait.IGNORES_SOME_CASCADES), db.count("t") > 0);
  }
}
