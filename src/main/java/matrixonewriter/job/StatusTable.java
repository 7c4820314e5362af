package matrixonewriter.job;

import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.config.TableName;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Privileges;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import matrixonewriter.write.ProgressStore;
import matrixonewriter.write.RowCounts;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One job's rows in a status table on one server. docs/operations.md fixes the columns as a format.
 */
final class StatusTable {
  private static final Logger LOG = LoggerFactory.getLogger(StatusTable.class);

  /** A table of format 1 lacks it. */
  private static final String DELETED_COLUMN = "rows_deleted BIGINT NOT NULL DEFAULT 0";

  private static final String COLUMNS =
      "job_id VARCHAR(32) NOT NULL, task_id INT NOT NULL, target_table VARCHAR(255) NOT NULL,"
          + " state VARCHAR(16) NOT NULL, job_state VARCHAR(16) NOT NULL,"
          + " rows_written BIGINT NOT NULL DEFAULT 0, rows_skipped BIGINT NOT NULL DEFAULT 0, rows_rejected BIGINT NOT NULL DEFAULT 0,"
          + " bytes_written BIGINT NOT NULL DEFAULT 0, batches BIGINT NOT NULL DEFAULT 0, published TINYINT NOT NULL DEFAULT 0,"
          + " started_at TIMESTAMP(3) NULL, updated_at TIMESTAMP(3) NULL, error TEXT, "
          + DELETED_COLUMN
          + ", PRIMARY KEY (job_id, task_id)";
  private static final int MAX_ERROR_LENGTH = 4000;
  private static final int ROWS_PER_INSERT = 500;
  private static final String ONE_TASK = " AND task_id = ?";

  final Server server;
  final TableName name;
  private final String jobId;
  private final Map<TableName, Integer> firstTasks = new HashMap<>();
  private boolean countsDeleted;

  StatusTable(Server server, TableName name, String jobId) {
    this.server = server;
    this.name = name;
    this.jobId = jobId;
  }

  /**
   * Checks the table's columns and the privileges on it, after creating it if asked to and it is
   * missing.
   */
  void check(Retry retry, boolean create) {
    Privileges privileges = new Privileges(server, retry);
    String purpose = "statusTable " + name;
    if (!retry.run(
        "Preparing " + purpose,
        () -> server.withRollback(connection -> catalog(connection).exists(name)))) {
      if (!create) {
        return;
      }
      server.noteNewTables();
      try {
        retry.attempt(
            "Creating " + purpose,
            () ->
                server.transact(connection ->
                    connection.execute(
                        "CREATE TABLE IF NOT EXISTS " + Sql.name(name) + " (" + COLUMNS + ")")));
      } catch (SQLException e) {
        throw privileges.explain(purpose, e, () -> privileges.grantToCreate(name));
      }
    }
    countsDeleted =
        retry
            .run(
                "Preparing " + purpose,
                () -> server.withRollback(connection -> catalog(connection).describe(name)))
            .hasColumn("rows_deleted");
    privileges.require(
        purpose,
        "SELECT, INSERT, UPDATE",
        name,
        connection -> {
          connection.execute(
              "INSERT INTO "
                  + Sql.name(name)
                  + " (job_id, task_id, target_table, state, job_state) SELECT '', 0, '', '', '' FROM dual WHERE 1 = 0");
          update(
              connection,
              "rows_written = rows_skipped + rows_rejected + bytes_written + batches + published, started_at = NULL, error = NULL",
              " AND 1 = 0");
        });
  }

  private Catalog catalog(TargetConnection connection) {
    return new Catalog(connection, server.info());
  }

  /**
   * For a job that deletes: adds the column for that to an older table, where this harms nobody.
   */
  void upgrade(Retry retry) {
    if (countsDeleted) {
      return;
    }
    String sql = "ALTER TABLE " + Sql.name(name) + " ADD COLUMN " + DELETED_COLUMN;
    try {
      countsDeleted =
          retry.attempt(
              "Upgrading statusTable " + name,
              () ->
                  server.transact(
                      connection -> !hasGrantsToLose(connection) && connection.execute(sql) >= 0));
    } catch (SQLException e) {
      LOG.debug("statusTable {} was not upgraded: error {}", name, e.getErrorCode());
    }
    if (!countsDeleted) {
      LOG.warn(
          "statusTable {} has no column rows_deleted, so deleted rows count in rows_written. To add it, run {} and repeat the table's grants",
          name,
          sql);
    }
  }

  private boolean hasGrantsToLose(TargetConnection connection) throws SQLException {
    return server.dialect().has(Trait.ALTER_LOSES_GRANTS)
        && !connection
            .query(
                "SELECT 1 FROM mo_catalog.mo_role_privs AS p JOIN mo_catalog.mo_tables AS t ON p.obj_id = t.rel_id"
                    + " WHERE t.reldatabase = LOWER(?) AND t.relname = LOWER(?) AND p.obj_type = 'table' AND p.role_name <> current_role_name()",
                name.database(),
                name.name())
            .isEmpty();
  }

  /** Adds a pending row for each task. */
  void register(Retry retry, Map<Integer, TableName> tasks) {
    tasks.forEach((task, table) -> firstTasks.putIfAbsent(table, task));
    List<Object> values = new ArrayList<>();
    tasks.forEach((task, table) -> values.addAll(asList(jobId, task, table.toString())));
    for (int from = 0; from < values.size(); from += 3 * ROWS_PER_INSERT) {
      List<Object> some = values.subList(from, Math.min(values.size(), from + 3 * ROWS_PER_INSERT));
      String sql =
          "INSERT IGNORE INTO "
              + Sql.name(name)
              + " (job_id, task_id, target_table, state, job_state, updated_at) VALUES "
              + Sql.repeat("(?, ?, ?, 'pending', 'running', NOW(3))", some.size() / 3, ", ");
      change(retry, connection -> connection.update(sql, some.toArray()));
    }
  }

  void taskStarted(Retry retry, int task) {
    change(
        retry,
        connection -> updateTask(connection, task, "state = 'running', started_at = NOW(3)"));
  }

  void taskSucceeded(Retry retry, int task) {
    change(retry, connection -> updateTask(connection, task, "state = 'succeeded'"));
  }

  void jobSucceeded(Retry retry) {
    change(retry, connection -> update(connection, "job_state = 'succeeded'", ""));
  }

  void jobFailed(Retry retry, String error) {
    String shortened = error.substring(0, Math.min(error.length(), MAX_ERROR_LENGTH));
    change(
        retry,
        connection ->
            update(
                connection,
                "job_state = 'failed', state = IF(state = 'running', 'failed', state), error = ?",
                "",
                shortened));
  }

  void markPublished(TargetConnection connection) throws SQLException {
    requireRow(update(connection, "published = 1", ""));
  }

  /** Deletes that were staged are counted in the row of their table's first task. */
  void addPublishedDeletes(TargetConnection connection, TableName target, long deleted)
      throws SQLException {
    if (countsDeleted && deleted > 0) {
      updateTask(
          connection,
          requireNonNull(firstTasks.get(target)),
          "rows_deleted = rows_deleted + " + deleted);
    }
  }

  boolean isPublished(TargetConnection connection) throws SQLException {
    return readLocked(connection, "published", 0) == 1;
  }

  ProgressStore progress(int task) {
    return new ProgressStore() {
      @Override
      public void record(TargetConnection connection, RowCounts totals, @Nullable String position)
          throws SQLException {
        updateTask(
            connection,
            task,
            "rows_written = ?, rows_skipped = ?, rows_rejected = ?, bytes_written = ?, batches = ?"
                + (countsDeleted ? ", rows_deleted = " + totals.deleted : ""),
            totals.written + (countsDeleted ? 0 : totals.deleted),
            totals.skipped,
            totals.rejected,
            totals.bytes,
            totals.batches);
      }

      @Override
      public long committedBatches(TargetConnection connection) throws SQLException {
        return readLocked(connection, "batches", task);
      }
    };
  }

  /** A plain SELECT would miss a commit that is in flight, or that another node made just now. */
  private long readLocked(TargetConnection connection, String column, int task)
      throws SQLException {
    List<List<@Nullable String>> rows =
        connection.query(
            "SELECT "
                + column
                + " FROM "
                + Sql.name(name)
                + " WHERE job_id = ?"
                + ONE_TASK
                + " FOR UPDATE",
            jobId,
            task);
    requireRow(rows.size());
    return Long.parseLong(requireNonNull(rows.get(0).get(0)));
  }

  private void change(Retry retry, TargetConnection.Work<Long> work) {
    retry.run("Writing to statusTable " + name, () -> server.transact(work));
  }

  private long updateTask(
      TargetConnection connection, int task, String assignments, Object... values)
      throws SQLException {
    return requireRow(update(connection, assignments, " AND task_id = " + task, values));
  }

  private long update(
      TargetConnection connection, String assignments, String condition, Object... values)
      throws SQLException {
    Object[] parameters = Arrays.copyOf(values, values.length + 1);
    parameters[values.length] = jobId;
    return connection.update(
        "UPDATE "
            + Sql.name(name)
            + " SET "
            + assignments
            + ", updated_at = NOW(3) WHERE job_id = ?"
            + condition,
        parameters);
  }

  /** Reported as a missing table is, since both may only mean that this node lags. */
  private long requireRow(long count) throws SQLException {
    if (count == 0) {
      throw new SQLException(
          "the row of job " + jobId + " is gone from " + name, "42S02", Fault.NO_SUCH_TABLE);
    }
    return count;
  }
}
