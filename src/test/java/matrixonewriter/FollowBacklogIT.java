package matrixonewriter;

import static matrixonewriter.testing.SourceDb.Kind.MYSQL;
import static org.junit.jupiter.api.Assertions.assertEquals;

import matrixonewriter.testing.FollowTest;
import matrixonewriter.testing.SourceDb;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Backlogs that are large enough to be applied in place, beside indexes. */
class FollowBacklogIT extends FollowTest {
  private static final int ROWS = 12_000;
  private static final String STILL = "CASE WHEN n = 0 THEN 'still' END";

  @ParameterizedTest
  @EnumSource
  void rowsWhoseIndexedValuesStayOrChangeOrMove(SourceDb.Kind kind) throws Exception {
    source(
        kind,
        "CREATE TABLE t (id INT PRIMARY KEY, code INT UNIQUE, tag VARCHAR(9), day DATE NOT NULL, v VARCHAR(9))",
        "CREATE INDEX by_tag ON t (tag, day)",
        fill(
            "t",
            "n, CASE WHEN n % 4 > 0 THEN n END, CASE WHEN n % 3 > 0 THEN 'a' END, DATE '2020-01-01', "
                + STILL,
            ROWS));
    catchUp();
    source.execute(
        "UPDATE t SET v = 'new' WHERE id > 0",
        "UPDATE t SET tag = 'A' WHERE id % 10 = 1",
        "UPDATE t SET tag = 'a ' WHERE id % 10 = 2",
        "UPDATE t SET tag = NULL WHERE id % 10 = 3",
        "DELETE FROM t WHERE id % 10 = 4",
        "UPDATE t SET code = id - 1 WHERE id % 10 = 5",
        "UPDATE t SET id = -id WHERE id % 10 = 6",
        "INSERT INTO t VALUES (99999, 5, 'b', '2021-01-01', NULL)");
    catchUpByKeys("t");
    for (String indexed :
        new String[] {"code = 14", "code = 15", "code = 16", "code = 17", "code = 5"}) {
      String query = "SELECT * FROM t WHERE " + indexed;
      assertEquals(source.text(query), db.text(query));
    }
    assertEquals(
        ROWS / 10, db.count("t WHERE tag = 'A' AND day = '2020-01-01' AND ASCII(tag) = 65"));
  }

  @Test
  void everyTypeBesideForeignKeysAndClocks() throws Exception {
    source(
        MYSQL,
        "CREATE TABLE parent (id INT AUTO_INCREMENT PRIMARY KEY, state ENUM('b', 'a', '1'), at TIMESTAMP(3) NULL ON UPDATE CURRENT_TIMESTAMP(3),"
            + " f FLOAT, d DOUBLE, n DECIMAL(38,10), j JSON, b BLOB, s BINARY(3), o BIT(1), t TIME(6), v VARCHAR(9), KEY (at), KEY (f))",
        fill(
            "parent",
            "n + 1, 'a', '2020-01-01 00:00:00.125', n / 7, n / 7, n / 7, '[1]', x'00ff', 'a', 1, '-1:2:3.4', "
                + STILL,
            ROWS),
        "CREATE TABLE child (parent INT, line VARCHAR(9), sku INT, v VARCHAR(9), PRIMARY KEY (parent, line), KEY (sku),"
            + " FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE)",
        fill("child", "n + 1, 'x', n, " + STILL, ROWS),
        "CREATE TABLE bare (id INT PRIMARY KEY, v VARCHAR(9), KEY (v))",
        fill("bare", "n, " + STILL, ROWS));
    catchUp();
    source.execute(
        "UPDATE parent SET at = at, f = -f, d = NULLIF(d * 3, 3), n = -n, j = '\"a\"', b = x'5c00', s = x'01', o = id % 2, t = NULL WHERE id > 1",
        "UPDATE parent SET state = IF(id % 2, 'b', NULL) WHERE id % 7 = 0",
        "DELETE FROM parent WHERE id % 50 = 0",
        "UPDATE child SET v = 'new' WHERE parent > 1",
        "UPDATE bare SET v = 'new' WHERE id > 0",
        "UPDATE bare SET v = NULL WHERE id > 100");
    catchUpByKeys("child", "bare");
  }

  @Test
  void aRowThatNoLoadCanCarryComesAfterOthers() throws Exception {
    source(
        MYSQL,
        "CREATE TABLE t (id INT PRIMARY KEY, tag INT, b MEDIUMBLOB, v VARCHAR(9), KEY (tag))",
        fill("t", "n, n, NULL, " + STILL, 300_000));
    catchUp();
    source.execute(
        "UPDATE t SET v = 'new' WHERE id > 0",
        "UPDATE t SET b = REPEAT(x'01', 70000) WHERE id = 299990");
    catchUpByKeys("t");
  }
}
