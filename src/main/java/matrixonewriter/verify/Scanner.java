package matrixonewriter.verify;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.function.Consumer;
import matrixonewriter.reader.SourceLogin;
import matrixonewriter.server.Server;
import matrixonewriter.source.Engine;
import matrixonewriter.source.SourceConnection;

/** Streams a table's rows from either side, in whatever order its server finds them. */
final class Scanner {
  /** Makes Connector/J hand over each row as it arrives. */
  private static final int ROW_BY_ROW = Integer.MIN_VALUE;

  /** PostgreSQL's driver holds this many rows, however large they are. */
  private static final int MAX_CURSOR_ROWS = 4096;

  private static final int CURSOR_BYTES = 4 << 20;

  private final SourceLogin source;
  private final Server target;

  Scanner(SourceLogin source, Server target) {
    this.source = source;
    this.target = target;
  }

  void scanSource(String table, List<ColumnReading> columns, int[] key, Consumer<Row> rows)
      throws SQLException {
    try (SourceConnection database = source.open();
        Statement statement = database.connection.createStatement()) {
      boolean cursor = database.engine == Engine.POSTGRESQL;
      // PostgreSQL keeps a cursor only within a transaction.
      database.connection.setAutoCommit(!cursor);
      statement.setEscapeProcessing(false);
      statement.execute(
          cursor ? "SET extra_float_digits = 3" : "SET character_set_results = utf8mb4");
      statement.setFetchSize(cursor ? 1 : ROW_BY_ROW);
      try (ResultSet results = statement.executeQuery(select(columns, table))) {
        Row row = new Row(columns, key);
        long widest = 1;
        for (long seen = 1; results.next(); seen++) {
          row.read(results);
          rows.accept(row);
          if (cursor) {
            // Fetch no more rows than have been measured, and fewer where they are large.
            widest = Math.max(widest, row.bytes);
            results.setFetchSize(
                (int) Math.min(Math.min(seen, MAX_CURSOR_ROWS), 1 + CURSOR_BYTES / widest));
          }
        }
      }
    }
  }

  /** A script's connection may take hours over a statement, as a large table needs. */
  void scanTarget(String table, List<ColumnReading> columns, int[] key, Consumer<Row> rows)
      throws SQLException {
    target.borrowForReading(
        connection ->
            connection.prepared(
                select(columns, table),
                statement -> {
                  statement.setFetchSize(ROW_BY_ROW);
                  try (ResultSet results = statement.executeQuery()) {
                    for (Row row = new Row(columns, key); results.next(); ) {
                      row.read(results);
                      rows.accept(row);
                    }
                  }
                  return true;
                }));
  }

  private static String select(List<ColumnReading> columns, String table) {
    return columns.stream().map(column -> column.sql).collect(joining(", ", "SELECT ", " FROM "))
        + table;
  }
}
