package matrixonewriter.migration;

import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.TargetLogin;
import org.jspecify.annotations.Nullable;

/** The table in the target that records which tables the commands filled, and how far. */
final class Checkpoints {
  static final String TABLE = "datax_migration";

  /** One table's row. */
  static final class Checkpoint {
    final String table;
    final String source;

    /** Whether the table holds a whole copy, with all of the source's columns. */
    final boolean complete;

    /** Rises with each change of the row, so that a run can tell that another came between. */
    final long revision;

    /** When the source was last read, in UTC. */
    final LocalDateTime readAt;

    final String cursorColumn;
    final String cursorValue;

    private Checkpoint(List<String> row) {
      table = row.get(0);
      source = row.get(1);
      complete = row.get(2).equals("1");
      revision = Long.parseLong(row.get(3));
      readAt = LocalDateTime.ofEpochSecond(Long.parseLong(row.get(4)), 0, ZoneOffset.UTC);
      cursorColumn = row.get(5);
      cursorValue = row.get(6);
    }
  }

  private final String name;
  private final String select;

  Checkpoints(TargetLogin target) {
    name = Sql.name(target.table(TABLE));
    select =
        "SELECT table_name, source, complete, revision, read_at, cursor_column, cursor_value FROM "
            + name;
  }

  void create(TargetConnection connection) throws SQLException {
    connection.execute(
        "CREATE TABLE IF NOT EXISTS "
            + name
            + " (table_name VARCHAR(255) PRIMARY KEY, source VARCHAR(1000) NOT NULL,"
            + " complete TINYINT NOT NULL, revision BIGINT NOT NULL, read_at BIGINT NOT NULL,"
            + " cursor_column VARCHAR(255), cursor_value VARCHAR(100)) COLLATE = utf8mb4_bin");
  }

  Map<String, Checkpoint> all(TargetConnection connection) throws SQLException {
    Map<String, Checkpoint> all = new HashMap<>();
    for (List<@Nullable String> row : connection.query(select)) {
      Checkpoint checkpoint =
          new Checkpoint(row.stream().map(value -> Objects.toString(value, "")).collect(toList()));
      all.put(checkpoint.table, checkpoint);
    }
    return all;
  }

  Checkpoint of(TargetConnection connection, String table) throws SQLException {
    return new Checkpoint(connection.queryRow(select + " WHERE table_name = ?", table));
  }

  /** Records that these tables, which have no row yet, are the commands' to fill. */
  void claim(TargetConnection connection, List<String> tables, String source) throws SQLException {
    connection.update(
        "INSERT IGNORE INTO "
            + name
            + " (table_name, source, complete, revision, read_at) VALUES "
            + Sql.repeat("(?, ?, 0, 0, 0)", tables.size(), ", "),
        tables.stream().flatMap(table -> Stream.of(table, source)).toArray());
  }

  /** Records that a table must be read whole. Fails unless its revision is still {@code seen}. */
  void reopen(TargetConnection connection, String table, long seen) throws SQLException {
    advance(connection, table, seen, "complete = 0, cursor_column = NULL, cursor_value = NULL");
  }

  /** Records a whole copy. Fails unless the table's revision is still {@code seen}. */
  void complete(TargetConnection connection, String table, long seen, Instant readAt)
      throws SQLException {
    advance(connection, table, seen, "complete = 1, read_at = " + readAt.getEpochSecond());
  }

  /**
   * The update keeps the row locked until the commit, so only one run changes a table at a time.
   */
  private void advance(TargetConnection connection, String table, long seen, String assignments)
      throws SQLException {
    String sql = "UPDATE " + name + " SET revision = revision + 1, " + assignments;
    if (connection.update(sql + " WHERE table_name = ? AND revision = ?", table, seen) != 1) {
      throw new WriterException("another run changed the table meanwhile");
    }
  }

  void setCursor(TargetConnection connection, String table, String column, String value)
      throws SQLException {
    connection.update(
        "UPDATE " + name + " SET cursor_column = ?, cursor_value = ? WHERE table_name = ?",
        column,
        value,
        table);
  }
}
