package matrixonewriter.job;

import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Link;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.write.Ledger;
import matrixonewriter.write.Tally;
import org.jspecify.annotations.Nullable;

/**
 * One job's rows in a status table on one server. docs/operations.md fixes the columns as a format.
 */
final class StatusTable {
  private static final String COLUMNS =
      "job_id VARCHAR(32) NOT NULL, task_id INT NOT NULL, target_table VARCHAR(255) NOT NULL,"
          + " state VARCHAR(16) NOT NULL, job_state VARCHAR(16) NOT NULL,"
          + " rows_written BIGINT NOT NULL DEFAULT 0, rows_skipped BIGINT NOT NULL DEFAULT 0, rows_rejected BIGINT NOT NULL DEFAULT 0,"
          + " bytes_written BIGINT NOT NULL DEFAULT 0, batches BIGINT NOT NULL DEFAULT 0, published TINYINT NOT NULL DEFAULT 0,"
          + " started_at TIMESTAMP(3) NULL, updated_at TIMESTAMP(3) NULL, error TEXT, PRIMARY KEY (job_id, task_id)";
  private static final int MAX_ERROR_LENGTH = 4000;
  private static final int ROWS_PER_INSERT = 500;
  private static final String ONE_TASK = " AND task_id = ?";

  final Server server;
  final TableName name;
  private final String jobId;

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
    retry.run(
        "Preparing statusTable " + name,
        () ->
            server.transact(
                link -> {
                  Catalog catalog = new Catalog(link, server.info());
                  if (!catalog.exists(name)) {
                    if (!create) {
                      return false;
                    }
                    link.execute(
                        "CREATE TABLE IF NOT EXISTS " + Sql.name(name) + " (" + COLUMNS + ")");
                    link.commit();
                  }
                  if (!catalog.isTransactional(name)) {
                    throw new WriterException(
                        "statusTable " + name + " must have a storage engine with transactions");
                  }
                  link.execute(
                      "INSERT INTO "
                          + Sql.name(name)
                          + " (job_id, task_id, target_table, state, job_state) SELECT '', 0, '', '', '' FROM dual WHERE 1 = 0");
                  return update(
                          link,
                          "rows_written = rows_skipped + rows_rejected + bytes_written + batches + published, started_at = NULL, error = NULL",
                          " AND 1 = 0")
                      == 0;
                }));
  }

  /** Adds a pending row for each task. */
  void register(Retry retry, Map<Integer, TableName> tasks) {
    List<Object> values = new ArrayList<>();
    tasks.forEach((task, table) -> values.addAll(asList(jobId, task, table.toString())));
    for (int from = 0; from < values.size(); from += 3 * ROWS_PER_INSERT) {
      List<Object> some = values.subList(from, Math.min(values.size(), from + 3 * ROWS_PER_INSERT));
      String sql =
          "INSERT IGNORE INTO "
              + Sql.name(name)
              + " (job_id, task_id, target_table, state, job_state, updated_at) VALUES "
              + Sql.repeat("(?, ?, ?, 'pending', 'running', NOW(3))", some.size() / 3, ", ");
      change(retry, link -> link.update(sql, some.toArray()));
    }
  }

  void taskStarted(Retry retry, int task) {
    change(retry, link -> updateTask(link, task, "state = 'running', started_at = NOW(3)"));
  }

  void taskSucceeded(Retry retry, int task) {
    change(retry, link -> updateTask(link, task, "state = 'succeeded'"));
  }

  void jobSucceeded(Retry retry) {
    change(retry, link -> update(link, "job_state = 'succeeded'", ""));
  }

  void jobFailed(Retry retry, String error) {
    String shortened = error.substring(0, Math.min(error.length(), MAX_ERROR_LENGTH));
    change(
        retry,
        link ->
            update(
                link,
                "job_state = 'failed', state = IF(state = 'running', 'failed', state), error = ?",
                "",
                shortened));
  }

  void markPublished(Link link) throws SQLException {
    requireRow(update(link, "published = 1", ""));
  }

  boolean isPublished(Link link) throws SQLException {
    return readLocked(link, "published", 0) == 1;
  }

  Ledger ledger(int task) {
    return new Ledger() {
      @Override
      public void record(Link link, Tally totals) throws SQLException {
        updateTask(
            link,
            task,
            "rows_written = ?, rows_skipped = ?, rows_rejected = ?, bytes_written = ?, batches = ?",
            totals.written,
            totals.skipped,
            totals.rejected,
            totals.bytes,
            totals.batches);
      }

      @Override
      public long committedBatches(Link link) throws SQLException {
        return readLocked(link, "batches", task);
      }
    };
  }

  /** A plain SELECT would miss a commit that is in flight, or that another node made just now. */
  private long readLocked(Link link, String column, int task) throws SQLException {
    List<List<@Nullable String>> rows =
        link.query(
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

  private void change(Retry retry, Link.Work<Long> work) {
    retry.run("Writing to statusTable " + name, () -> server.transact(work));
  }

  private long updateTask(Link link, int task, String assignments, Object... values)
      throws SQLException {
    return requireRow(update(link, assignments, " AND task_id = " + task, values));
  }

  private long update(Link link, String assignments, String condition, Object... values)
      throws SQLException {
    Object[] parameters = Arrays.copyOf(values, values.length + 1);
    parameters[values.length] = jobId;
    return link.update(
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
