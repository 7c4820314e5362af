package matrixonewriter.write;

import java.sql.SQLException;
import matrixonewriter.server.TargetConnection;

/**
 * A task's row on the server, written in each batch's transaction, so that it shows which batches
 * landed.
 */
public interface ProgressStore {
  void record(TargetConnection connection, RowCounts totals) throws SQLException;

  /** Waits for any commit that is still in flight, so the answer is final. */
  long committedBatches(TargetConnection connection) throws SQLException;
}
