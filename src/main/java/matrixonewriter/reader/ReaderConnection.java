package matrixonewriter.reader;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import matrixonewriter.source.SourceConnection;

/** A connection made as a reader makes it: through its own driver, and with its session. */
final class ReaderConnection implements AutoCloseable {
  final ReaderDriver driver;
  final Connection jdbc;

  ReaderConnection(ReaderDriver driver, Connection jdbc, List<String> session) throws SQLException {
    this.driver = driver;
    this.jdbc = jdbc;
    try (Statement statement = jdbc.createStatement()) {
      for (String sql : session) {
        statement.execute(sql);
      }
    } catch (SQLException e) {
      jdbc.close();
      throw e;
    }
  }

  /** Not for {@link ReaderDriver#OTHER}. */
  SourceConnection asSource() {
    return new SourceConnection(driver.engine(), jdbc);
  }

  @Override
  public void close() throws SQLException {
    jdbc.close();
  }
}
