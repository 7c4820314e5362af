package matrixonewriter.testing;

import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** Gives each test a database of its own. */
@Timeout(120)
public abstract class DatabaseTest {
  protected static final String PAIRS = "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9))";

  protected Db db;

  @BeforeEach
  void createDatabase() {
    db = new Db();
  }

  @AfterEach
  void dropDatabase() throws SQLException {
    db.close();
  }

  protected void assumeMatrixOne() {
    assumeTrue(db.server.isMatrixOne(), "needs MatrixOne: set MATRIXONE_URL");
  }

  protected static Object[] row(Object... values) {
    return values;
  }

  /** Rows (n, "vn") for n from {@code first} up to but without {@code end}. */
  protected static List<Object[]> pairs(int first, int end) {
    return IntStream.range(first, end).mapToObj(id -> row(id, "v" + id)).collect(toList());
  }

  /** A source that does something between two runs of rows. */
  protected static Iterable<Object[]> around(
      List<Object[]> before, Runnable event, List<Object[]> after) {
    return () ->
        new Iterator<Object[]>() {
          private int next;

          @Override
          public boolean hasNext() {
            if (next == before.size()) {
              event.run();
            }
            return next < before.size() + after.size();
          }

          @Override
          public Object[] next() {
            return next < before.size() ? before.get(next++) : after.get(next++ - before.size());
          }
        };
  }

  public static void await(BooleanSupplier condition) {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(60);
    while (!condition.getAsBoolean()) {
      assertTrue(deadline - System.nanoTime() > 0, "the condition never came true");
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
    }
  }

  protected String table() {
    return db.text("SELECT * FROM t ORDER BY 1");
  }

  protected String rowsAndKeys() {
    return db.text("SELECT COUNT(*), COUNT(DISTINCT id + 0) FROM t");
  }
}
