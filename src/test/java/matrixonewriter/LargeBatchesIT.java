package matrixonewriter;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertIterableEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.stream.IntStream;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A large batch leaves its scratch table by another plan of the server's than a small one. */
class LargeBatchesIT extends DatabaseTest {
  private static final int ROWS = 30_000;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(id INT AUTO_INCREMENT PRIMARY KEY, u VARCHAR(9), n INT, UNIQUE KEY (u), KEY (n))",
        "(id INT PRIMARY KEY, u VARCHAR(9), n BIT(8), UNIQUE KEY (u))",
        "(id INT PRIMARY KEY, u VARCHAR(9), n INT, UNIQUE KEY (u), CHECK (n >= 0))",
        "(id INT PRIMARY KEY, u VARCHAR(9), n INT, UNIQUE KEY (u)) PARTITION BY HASH (n) PARTITIONS 3"
      })
  void takenKeysAreRejectedAndTheIndexHoldsEveryOtherRow(String definition) {
    assumeTrue(db.server.isMatrixOne() || !definition.contains("PARTITION"));
    db.execute(
        "CREATE TABLE t " + definition,
        "INSERT INTO t VALUES (9001, 'old', 1), (99999, 'u29002', 2)");
    List<Object[]> rows =
        IntStream.rangeClosed(1, ROWS)
            .mapToObj(id -> row(id, id % 3 == 0 ? null : "u" + id, id % 7))
            .collect(toList());
    db.job().run(rows).assertOk(2);
    assertEquals(ROWS + "|" + ROWS, rowsAndKeys());
    assertEquals(
        "9001|old 99999|u29002",
        db.text("SELECT id, u FROM t WHERE id IN (9001, 29002, 99999) ORDER BY 1"));
    // Every unique value is taken now, which only the index can tell.
    rows.removeIf(row -> row[1] == null || row[0].equals(9001));
    rows.forEach(row -> row[0] = (Integer) row[0] + 100_000);
    db.job().with("writeMode", "insert ignore").run(rows).assertOk(0);
    assertEquals(ROWS, db.count("t"));
  }

  @ParameterizedTest
  @CsvSource({
    "writeMode, insert, true, *",
    "writeMode, insert, false, *",
    "writeMode, update, true, *",
    "writeMode, insert, true, n",
    "publish, append, true, *",
    "publish, overwrite, true, n"
  })
  void generatedIdsFollowTheRowsAndLeaveNoLargeGap(
      String key, String value, boolean administrator, String column) {
    db.execute("CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, n INT)");
    TestHost job = db.job();
    if (!administrator) {
      assumeMatrixOne();
      job = db.jobWithOnly("INSERT, SELECT");
      db.grant("CREATE TABLE, DROP TABLE ON DATABASE " + db.name);
      db.grant("SELECT, INSERT, UPDATE, DELETE ON TABLE " + db.name + ".*");
    }
    List<Integer> order = IntStream.range(0, 4 * ROWS).boxed().collect(toList());
    job.with(key, value, "column", singletonList(column))
        .run(order.stream().map(n -> column.equals("n") ? row(n) : row(null, n)).collect(toList()))
        .assertOk(0);
    assertIterableEquals(
        order,
        db.rows("SELECT n FROM t ORDER BY id").stream().map(Integer::valueOf).collect(toList()));
    assertTrue(
        !db.server.isMatrixOne() || db.idCounter("t") < 3L * order.size(),
        () -> "counter " + db.idCounter("t"));
  }

  @ParameterizedTest
  @CsvSource({"writeMode, update", "publish, overwrite"})
  void aParentWithAnEnumIsChangedInPlace(String key, String value) {
    db.execute(
        "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, state ENUM('new', 'paid', 'sent'), n INT)",
        "CREATE TABLE child (parent INT, FOREIGN KEY (parent) REFERENCES t (id) ON DELETE CASCADE)");
    db.job()
        .run(IntStream.rangeClosed(1, ROWS).mapToObj(id -> row(id, "new", 0)).toList())
        .assertOk(0);
    db.execute("INSERT INTO child VALUES (9)");
    db.job()
        .with(key, value)
        .run(
            IntStream.rangeClosed(2, ROWS + 1)
                .mapToObj(id -> row(id, id % 3 == 0 ? "paid" : "sent", -id))
                .toList())
        .assertOk(0);
    assertEquals(ROWS / 3, db.count("t WHERE state = 'paid' AND id % 3 = 0"));
    assertEquals(2 * ROWS / 3, db.count("t WHERE state = 'sent'"));
    assertEquals(key.equals("publish") ? 0 : 1, db.count("t WHERE state = 'new'"));
    assertEquals(ROWS, db.count("t WHERE n = -id"));
    assertEquals(1, db.count("child"));
  }
}
