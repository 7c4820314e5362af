package matrixonewriter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import matrixonewriter.testing.DatabaseTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Behaviour of MatrixOne that the code works around or relies on. A failure here says what to
 * revisit.
 */
class ServerFactsIT extends DatabaseTest {
  @TempDir Path folder;

  @BeforeEach
  void createTable() {
    assumeMatrixOne();
    db.execute(PAIRS, "INSERT INTO t VALUES (1, 'old')");
  }

  private void load(String table, String data) throws IOException {
    Path file = Files.write(folder.resolve("rows"), data.getBytes(UTF_8));
    db.execute(
        "LOAD DATA LOCAL INFILE '"
            + file
            + "' INTO TABLE "
            + table
            + " FIELDS TERMINATED BY ',' ENCLOSED BY '\"' ESCAPED BY ''");
  }

  @Test
  void aLoadChecksStoredKeysOnlyWhenAsked() throws IOException {
    db.execute("SET mo_pk_check_by_dn = on");
    assertEquals(
        1062,
        ((SQLException)
                assertThrows(IllegalStateException.class, () -> load("t", "1,a\n")).getCause())
            .getErrorCode());
    db.execute("SET mo_pk_check_by_dn = off");
    load("t", "1,a\n");
    assertEquals(2, db.count("t"));
  }

  @Test
  void aLoadNeverChecksItsOwnKeysOrLengths() throws IOException {
    db.execute("SET mo_pk_check_by_dn = on");
    load("t", "2,far too long\n2,b\n");
    assertEquals("3|12", db.text("SELECT COUNT(*), MAX(LENGTH(v)) FROM t"));
  }

  @Test
  void aLoadChangesAQuotedNullMarkAndAClosingCarriageReturn() throws IOException {
    load("t", "2,\"\\N\"\n3,\"a\r\"\n");
    assertEquals("1|old 2|<null> 3|a", table());
  }

  @Test
  void anEmptyLoadLocksAKeyedTable() throws Exception {
    db.execute("BEGIN");
    load("t", "");
    try (Connection other = db.server.connect(db.name);
        Statement statement = other.createStatement()) {
      other.setNetworkTimeout(Runnable::run, 1000);
      assertEquals(
          "08S01",
          assertThrows(
                  SQLException.class, () -> statement.execute("INSERT INTO t VALUES (5, 'waits')"))
              .getSQLState());
    }
    db.execute("ROLLBACK");
  }

  @Test
  void aJoinedDeleteWithoutWhereEmptiesTheTable() {
    db.execute("CREATE TABLE s (id INT)", "DELETE t FROM t JOIN s ON t.id = s.id");
    assertEquals(0, db.count("t"));
  }

  @Test
  void aValuesClauseConvertsAnEnumTwice() {
    db.execute(
        "CREATE TABLE e (id INT, v ENUM('0', '1'))",
        "INSERT INTO e VALUES (1, '0')",
        "INSERT INTO e SELECT 2, '0'");
    assertEquals("1 0", db.text("SELECT v FROM e ORDER BY id"));
  }

  @Test
  void aNullLosesTheOtherEntriesOfAUniqueIndexBesideAForeignKey() {
    db.execute(
        "CREATE TABLE c (p INT, day DATE UNIQUE, FOREIGN KEY (p) REFERENCES t (id))",
        "INSERT INTO c VALUES (1, '2022-03-21'), (1, NULL)",
        "INSERT INTO c VALUES (1, '2022-03-21')");
    assertEquals(3, db.count("c"));
  }

  @Test
  void aTableCreatedInATransactionGoesWithIt() {
    db.execute("BEGIN", "CREATE TABLE s (id INT)", "ROLLBACK");
    assertEquals("t", db.text("SHOW TABLES"));
  }
}
