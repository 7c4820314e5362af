package matrixonewriter.source;

import static java.util.stream.Collectors.toList;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import matrixonewriter.server.RowHandler;

/** One connection to a source, for one thread at a time. */
public final class SourceConnection {
  private interface Call<T> {
    T call() throws SQLException;
  }

  public final SourceEngine engine;
  private final Connection jdbc;

  /** Rises whenever a wait for the server starts or ends, so it is odd during one. */
  private final AtomicLong waits = new AtomicLong();

  /** The caller closes {@code jdbc}. */
  public SourceConnection(SourceEngine engine, Connection jdbc) {
    this.engine = engine;
    this.jdbc = jdbc;
  }

  public SourceCatalog catalog() {
    return engine.catalog(this);
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = jdbc.createStatement()) {
      statement.setEscapeProcessing(false);
      awaiting(() -> statement.execute(sql));
    }
  }

  /**
   * Every row as text, with empty text for NULL. Only SQL without parameters may hold a user's
   * names: the driver leaves that as it is.
   */
  public List<List<String>> query(String sql, String... parameters) throws SQLException {
    if (parameters.length == 0) {
      try (Statement statement = jdbc.createStatement()) {
        statement.setEscapeProcessing(false);
        return awaiting(() -> texts(statement.executeQuery(sql)));
      }
    }
    try (PreparedStatement statement = jdbc.prepareStatement(sql)) {
      for (int index = 0; index < parameters.length; index++) {
        statement.setString(index + 1, parameters[index]);
      }
      return awaiting(() -> texts(statement.executeQuery()));
    }
  }

  private static List<List<String>> texts(ResultSet results) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    int width = results.getMetaData().getColumnCount();
    while (results.next()) {
      List<String> row = new ArrayList<>();
      for (int column = 1; column <= width; column++) {
        row.add(Objects.toString(results.getString(column), ""));
      }
      rows.add(row);
    }
    return rows;
  }

  /** The first value of each row. */
  public List<String> values(String sql, String... parameters) throws SQLException {
    return query(sql, parameters).stream().map(row -> row.get(0)).collect(toList());
  }

  /** Gives the number of rows. {@code rest} follows the select list. */
  long stream(Selection selection, String rest, RowHandler handler) throws SQLException {
    long[] rows = {0};
    return awaiting(() -> {
      engine.stream(
          jdbc,
          selection.sql() + rest,
          selection,
          row -> {
            step();
            try {
              rows[0]++;
              handler.take(row);
            } finally {
              step();
            }
          });
      return rows[0];
    });
  }

  private <T> T awaiting(Call<T> call) throws SQLException {
    step();
    try {
      return call.call();
    } finally {
      step();
    }
  }

  private void step() {
    waits.lazySet(waits.get() + 1);
  }

  /** Changes with each statement. */
  long steps() {
    return waits.get();
  }

  /** A number for the wait in progress, or 0 where there is none. Any thread may ask. */
  long currentWait() {
    long count = waits.get();
    return count % 2 == 1 ? count : 0;
  }
}
