package matrixonewriter.write;

import java.sql.SQLException;
import matrixonewriter.server.TargetConnection;
import org.jspecify.annotations.Nullable;

/**
 * A writer's row on the server, written in each batch's transaction, so that it shows which batches
 * landed.
 */
public interface ProgressStore {
  /** {@code position} is that of the last row committed, or null where that is not known. */
  void record(TargetConnection connection, RowCounts totals, @Nullable String position)
      throws SQLException;

  /** Waits for any commit that is still in flight, so the answer is final. */
  long committedBatches(TargetConnection connection) throws SQLException;
}
