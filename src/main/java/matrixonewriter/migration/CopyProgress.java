package matrixonewriter.migration;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.KeyRange;
import matrixonewriter.write.ProgressStore;
import matrixonewriter.write.RowCounts;
import org.jspecify.annotations.Nullable;

/**
 * The table in the target that records how far each range of a table has been copied, and by which
 * run. A batch commits only with its range's row, so a run that has lost the row to another stores
 * nothing more.
 */
final class CopyProgress {
  static final String TABLE = "datax_migration_range";

  /** One range's row. */
  static final class Range {
    final int number;

    /** The part that is still to be read. */
    final KeyRange left;

    final long rows;

    /** False where the stored rows may not be just those before {@link #left}. */
    final boolean resumable;

    /** Of the source's table, when the rows were read. */
    final String definition;

    /** For a whole copy, the checkpoint's read_at when it held just {@link #rows}. */
    final long readAt;

    private Range(List<@Nullable String> row) {
      number = Integer.parseInt(requireNonNull(row.get(0)));
      left = new KeyRange(row.get(1), row.get(2));
      rows = Long.parseLong(requireNonNull(row.get(3)));
      resumable = "1".equals(row.get(4));
      definition = requireNonNull(row.get(5));
      readAt = Long.parseLong(requireNonNull(row.get(6)));
    }
  }

  private static final String OF_RANGE = " WHERE table_name = ? AND range_number = ?";

  private final String name;

  CopyProgress(TableName table) {
    name = Sql.name(table);
  }

  String createSql() {
    return "CREATE TABLE IF NOT EXISTS "
        + name
        + " (table_name VARCHAR(255) NOT NULL, range_number INT NOT NULL,"
        + " run_id VARCHAR(32) NOT NULL DEFAULT '', definition VARCHAR(36) NOT NULL DEFAULT '', after_key TEXT, last_key TEXT,"
        + " resumable TINYINT NOT NULL DEFAULT 1, rows_copied BIGINT NOT NULL DEFAULT 0, batches BIGINT NOT NULL DEFAULT 0,"
        + " read_at BIGINT NOT NULL DEFAULT -1, PRIMARY KEY (table_name, range_number)) COLLATE = utf8mb4_bin";
  }

  /** Gives each of the tables that has none a first range: all of it, with nothing copied. */
  void claim(TargetConnection connection, List<String> tables) throws SQLException {
    Set<String> missing = new LinkedHashSet<>(tables);
    connection.query("SELECT table_name FROM " + name).forEach(row -> missing.remove(row.get(0)));
    if (!missing.isEmpty()) {
      connection.update(
          "INSERT IGNORE INTO "
              + name
              + " (table_name, range_number) VALUES "
              + Sql.repeat("(?, 0)", missing.size(), ", "),
          missing.toArray());
    }
  }

  List<Range> of(TargetConnection connection, String table) throws SQLException {
    return connection
        .query(
            "SELECT range_number, after_key, last_key, rows_copied, resumable, definition, read_at FROM "
                + name
                + " WHERE table_name = ? ORDER BY range_number",
            table)
        .stream()
        .map(Range::new)
        .collect(toList());
  }

  /** Waits for a batch that another run is committing, and shuts out its later ones. */
  void takeOver(TargetConnection connection, String table, String run) throws SQLException {
    connection.update(
        "UPDATE " + name + " SET run_id = ?, batches = 0 WHERE table_name = ?", run, table);
  }

  /** For a table that holds no row. */
  void restart(TargetConnection connection, String table, String run, List<KeyRange> ranges)
      throws SQLException {
    keepFirst(
        connection,
        table,
        run,
        "resumable = 1, rows_copied = 0, batches = 0, read_at = -1",
        ranges.get(0).last);
    for (int number = 1; number < ranges.size(); number++) {
      connection.update(
          "INSERT INTO "
              + name
              + " (table_name, range_number, run_id, after_key, last_key) VALUES (?, ?, ?, ?, ?)",
          table,
          number,
          run,
          ranges.get(number).after,
          ranges.get(number).last);
    }
  }

  /** Keeps only how many rows the whole copy has. */
  void complete(TargetConnection connection, String table, String run, long rows, Instant readAt)
      throws SQLException {
    keepFirst(
        connection,
        table,
        run,
        "resumable = 0, rows_copied = " + rows + ", read_at = " + readAt.getEpochSecond(),
        null);
  }

  /** The same for several tables that have only their first range. */
  void completeAll(TargetConnection connection, Map<String, Long> rows, Instant readAt)
      throws SQLException {
    List<Object> parameters = new ArrayList<>();
    rows.forEach((table, count) -> Collections.addAll(parameters, table, count));
    parameters.add(readAt.getEpochSecond());
    parameters.addAll(rows.keySet());
    connection.update(
        "UPDATE "
            + name
            + " SET run_id = '', resumable = 0, rows_copied = CASE table_name"
            + Sql.repeat(" WHEN ? THEN ?", rows.size(), "")
            + " END, read_at = ? WHERE table_name"
            + Sql.among(rows.size()),
        parameters.toArray());
  }

  /**
   * For tables whose rows change from now on with no count. It shuts out any run that is copying
   * one.
   */
  void leave(TargetConnection connection, Collection<String> tables) throws SQLException {
    connection.update(
        "UPDATE "
            + name
            + " SET run_id = '', resumable = 0, read_at = -1 WHERE table_name"
            + Sql.among(tables.size()),
        tables.toArray());
  }

  private void keepFirst(
      TargetConnection connection,
      String table,
      String run,
      String assignments,
      @Nullable String last)
      throws SQLException {
    requireOwn(
        connection.update(
            "UPDATE "
                + name
                + " SET "
                + assignments
                + ", after_key = NULL, last_key = ?"
                + OF_RANGE
                + " AND run_id = ?",
            last,
            table,
            0,
            run));
    connection.update("DELETE FROM " + name + " WHERE table_name = ? AND range_number > 0", table);
  }

  /** Waits for any commit that is still in flight, so the answer is final. */
  boolean isOwnedBy(TargetConnection connection, String table, String run) throws SQLException {
    return run.equals(
        connection
            .queryRow("SELECT run_id FROM " + name + OF_RANGE + " FOR UPDATE", table, 0)
            .get(0));
  }

  /** For a writer that goes on with a range. */
  ProgressStore ofRange(String table, Range range, String run, String definition) {
    return new ProgressStore() {
      @Override
      public void record(TargetConnection connection, RowCounts totals, @Nullable String position)
          throws SQLException {
        // Going on behind a rejected row would forget it.
        boolean resumable = position != null && totals.rejected == 0;
        requireOwn(
            connection.update(
                "UPDATE "
                    + name
                    + " SET after_key = ?, resumable = ?, rows_copied = ?, batches = ?, definition = ?"
                    + OF_RANGE
                    + " AND run_id = ?",
                position,
                resumable ? 1 : 0,
                range.rows + totals.written,
                totals.batches,
                definition,
                table,
                range.number,
                run));
      }

      @Override
      public long committedBatches(TargetConnection connection) throws SQLException {
        return batches(connection, table, range.number);
      }
    };
  }

  /** For a writer into a staging table. Its row comes with its first batch. */
  ProgressStore ofStaging(String staging, int number) {
    return new ProgressStore() {
      @Override
      public void record(TargetConnection connection, RowCounts totals, @Nullable String position)
          throws SQLException {
        String sql =
            totals.batches == 1
                ? "INSERT INTO " + name + " (batches, table_name, range_number) VALUES (?, ?, ?)"
                : "UPDATE " + name + " SET batches = ?" + OF_RANGE;
        requireOwn(connection.update(sql, totals.batches, staging, number));
      }

      @Override
      public long committedBatches(TargetConnection connection) throws SQLException {
        return batches(connection, staging, number);
      }
    };
  }

  void forget(TargetConnection connection, String staging) throws SQLException {
    connection.update("DELETE FROM " + name + " WHERE table_name = ?", staging);
  }

  private long batches(TargetConnection connection, String table, int number) throws SQLException {
    List<List<@Nullable String>> rows =
        connection.query("SELECT batches FROM " + name + OF_RANGE + " FOR UPDATE", table, number);
    return rows.isEmpty() ? 0 : Long.parseLong(requireNonNull(rows.get(0).get(0)));
  }

  static void requireOwn(long rowsFound) {
    if (rowsFound != 1) {
      throw new WriterException(
          "another run has taken the table over; let that one finish, or run again");
    }
  }
}
