package matrixonewriter.migration;

import java.sql.SQLException;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.write.RunId;

/** The table in the target that has a row for each run. */
final class RunHistory {
  static final String TABLE = "datax_migration_run";

  private final TargetDatabase target;
  private final String id = RunId.next();

  RunHistory(TargetDatabase target) {
    this.target = target;
  }

  static String createSql(String name) {
    return "CREATE TABLE IF NOT EXISTS "
        + name
        + " (run_id VARCHAR(32) PRIMARY KEY, command VARCHAR(16) NOT NULL, source VARCHAR(1000) NOT NULL,"
        + " started_at TIMESTAMP(3) NULL, ended_at TIMESTAMP(3) NULL, result VARCHAR(16) NOT NULL, tables_done INT, tables_failed INT,"
        + " rows_read BIGINT, rows_deleted BIGINT, rows_rejected BIGINT, report LONGTEXT)";
  }

  void start(TargetConnection connection, String command, String source) throws SQLException {
    connection.update(
        "INSERT IGNORE INTO "
            + target.name(TABLE)
            + " (run_id, command, source, started_at, result) VALUES (?, ?, ?, NOW(3), 'running')",
        id,
        command,
        source);
  }

  void end(Summary summary) {
    target.transact(
        "Recording the run in " + TABLE,
        connection ->
            connection.update(
                "UPDATE "
                    + target.name(TABLE)
                    + " SET ended_at = NOW(3), result = ?, tables_done = ?, tables_failed = ?, rows_read = ?, rows_deleted = ?, rows_rejected = ?, report = ? WHERE run_id = ?",
                summary.result(),
                summary.total(table -> table.failed ? 0 : 1),
                summary.total(table -> table.failed ? 1 : 0),
                summary.total(table -> table.read.sum()),
                summary.total(table -> table.deleted),
                summary.total(table -> table.rejected),
                Json.text(summary.json()),
                id));
  }
}
