package matrixonewriter.migration;

import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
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

    /** When the source was last read, in whole seconds. */
    final Instant readAt;

    final String cursorColumn;
    final String cursorValue;

    private Checkpoint(List<String> row) {
      table = row.get(0);
      source = row.get(1);
      complete = row.get(2).equals("1");
      revision = Long.parseLong(row.get(3));
      readAt = Instant.ofEpochSecond(Long.parseLong(row.get(4)));
      cursorColumn = row.get(5);
      cursorValue = row.get(6);
    }

    /** Whether the log holds all that has changed since follow last wrote the table. */
    boolean isFollowed() {
      return complete && cursorColumn.equals(LOG);
    }
  }

  /** The cursor of a table that is followed. Its value is a {@link TableVersion#rows}. */
  private static final String LOG = "(log)";

  private static final String SET_COMPLETE =
      " SET revision = revision + 1, complete = 1, read_at = ?";

  private final String name;
  private final String select;

  Checkpoints(TableName table) {
    name = Sql.name(table);
    select =
        "SELECT table_name, source, complete, revision, read_at, cursor_column, cursor_value FROM "
            + name;
  }

  String createSql() {
    return "CREATE TABLE IF NOT EXISTS "
        + name
        + " (table_name VARCHAR(255) PRIMARY KEY, source VARCHAR(1000) NOT NULL,"
        + " complete TINYINT NOT NULL, revision BIGINT NOT NULL, read_at BIGINT NOT NULL,"
        + " cursor_column VARCHAR(255), cursor_value VARCHAR(100)) COLLATE = utf8mb4_bin";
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

  /** Records that these tables, which have no row yet, are the commands' to fill. */
  void claim(TargetConnection connection, List<String> tables, String source) throws SQLException {
    connection.update(
        "INSERT IGNORE INTO "
            + name
            + " (table_name, source, complete, revision, read_at) VALUES "
            + Sql.repeat("(?, ?, 0, 0, 0)", tables.size(), ", "),
        tables.stream().flatMap(table -> Stream.of(table, source)).toArray());
  }

  /** Format 1 named a source by its address alone. */
  void renameSource(TargetConnection connection, String table, String address, String source)
      throws SQLException {
    connection.update(
        "UPDATE " + name + " SET source = ? WHERE table_name = ? AND source = ?",
        source,
        table,
        address);
  }

  /** Records that a table holds no whole copy. Tells whether it is still this source's. */
  boolean reopen(TargetConnection connection, String table, String source) throws SQLException {
    return connection.update(
            "UPDATE "
                + name
                + " SET revision = revision + 1, complete = 0, cursor_column = NULL, cursor_value = NULL WHERE table_name = ? AND source = ?",
            table,
            source)
        == 1;
  }

  /**
   * Keeps other runs off the table until the commit. Tells whether none has changed it since {@code
   * revision}.
   */
  boolean lock(TargetConnection connection, String table, String source, long revision)
      throws SQLException {
    List<String> row =
        connection.queryRow(
            "SELECT source, revision FROM " + name + " WHERE table_name = ? FOR UPDATE", table);
    return row.equals(asList(source, Long.toString(revision)));
  }

  /** Records a whole copy. The cursor's column and value are empty where there is none. */
  void complete(
      TargetConnection connection,
      String table,
      Instant readAt,
      String cursorColumn,
      String cursorValue)
      throws SQLException {
    connection.update(
        "UPDATE "
            + name
            + SET_COMPLETE
            + ", cursor_column = ?, cursor_value = ? WHERE table_name = ?",
        readAt.getEpochSecond(),
        cursorColumn,
        cursorValue,
        table);
  }

  /**
   * Records whole copies, and leaves their cursors. Tells whether each table still had the revision
   * under which it is listed.
   */
  boolean completeAll(
      TargetConnection connection, Map<Long, List<String>> tables, String source, Instant readAt)
      throws SQLException {
    for (Map.Entry<Long, List<String>> same : tables.entrySet()) {
      long found =
          connection.update(
              "UPDATE "
                  + name
                  + SET_COMPLETE
                  + " WHERE source = ? AND revision = ? AND table_name"
                  + Sql.among(same.getValue().size()),
              Stream.concat(
                      Stream.of(readAt.getEpochSecond(), source, same.getKey()),
                      same.getValue().stream())
                  .toArray());
      if (found != same.getValue().size()) {
        return false;
      }
    }
    return true;
  }

  /** Keeps other runs off all tables until the commit, and gives the sum of their revisions. */
  long lockAll(TargetConnection connection) throws SQLException {
    return connection.values("SELECT revision FROM " + name + " FOR UPDATE").stream()
        .mapToLong(revision -> Long.parseLong(requireNonNull(revision)))
        .sum();
  }

  /** Records whole copies that are in step with the log, each under its version. */
  void follow(TargetConnection connection, Map<String, String> versions, Instant readAt)
      throws SQLException {
    List<Object> parameters = new ArrayList<>(asList(readAt.getEpochSecond(), LOG));
    versions.forEach((table, version) -> Collections.addAll(parameters, table, version));
    parameters.addAll(versions.keySet());
    connection.update(
        "UPDATE "
            + name
            + SET_COMPLETE
            + ", cursor_column = ?, cursor_value = CASE table_name"
            + Sql.repeat(" WHEN ? THEN ?", versions.size(), "")
            + " END WHERE table_name"
            + Sql.among(versions.size()),
        parameters.toArray());
  }

  /** For when the position moves on without the other tables. */
  boolean unfollowAllBut(TargetConnection connection, List<String> tables) throws SQLException {
    return 0
        < connection.update(
            "UPDATE "
                + name
                + " SET cursor_column = NULL, cursor_value = NULL WHERE cursor_column = '"
                + LOG
                + "'"
                + (tables.isEmpty() ? "" : " AND NOT (table_name" + Sql.among(tables.size()) + ")"),
            tables.toArray());
  }

  void raiseAll(TargetConnection connection) throws SQLException {
    connection.update("UPDATE " + name + " SET revision = revision + 1 WHERE revision >= 0");
  }
}
