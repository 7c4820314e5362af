package matrixonewriter.testing;

import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.File;
import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a target database, and a source database once it asks for one. */
public abstract class SourceTest extends DatabaseTest {
  protected SourceDb source;

  protected void mysql(String... statements) throws Exception {
    source = new SourceDb(SourceDb.Kind.MYSQL, statements);
  }

  protected void postgresql(String... statements) throws Exception {
    source = new SourceDb(SourceDb.Kind.POSTGRESQL, statements);
  }

  @AfterEach
  void closeSource() throws SQLException {
    if (source != null) {
      source.close();
    }
  }

  protected Outcome command(String verb, String... more) throws Exception {
    return Installation.run(verb, source, db, more);
  }

  /** Starts a command whose output is not needed. */
  protected Process start(String verb, String... more) throws IOException {
    File log = Folders.scratch().resolve("log").toFile();
    return Installation.command(verb, source, db, more)
        .redirectErrorStream(true)
        .redirectOutput(log)
        .start();
  }

  /** SQL that fills a MySQL table with one row for each {@code n} below {@code count}. */
  protected static String fill(String table, String values, int count) {
    return "INSERT INTO "
        + table
        + " WITH RECURSIVE k (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM k WHERE i < 999)"
        + " SELECT "
        + values
        + " FROM (SELECT a.i * 1000 + b.i AS n FROM k a, k b) x WHERE n < "
        + count;
  }

  protected void assertRefused(String sql) {
    assertThrows(IllegalStateException.class, () -> db.execute(sql), sql);
  }
}
