package matrixonewriter.job;

import java.util.List;
import java.util.function.Consumer;
import matrixonewriter.send.Layout;
import matrixonewriter.write.RejectFile;
import matrixonewriter.write.Rejection;
import matrixonewriter.write.WriterContext;
import org.jspecify.annotations.Nullable;

/** Passes what one task reports on to DataX, the log and the reject file. */
final class TaskReports implements WriterContext.Listener {
  private final Layout layout;
  private final JobLog log;
  private final @Nullable RejectFile rejects;
  private final List<String> doubts;
  private final Consumer<Rejection> dirtyRecords;

  TaskReports(
      Target target,
      JobLog log,
      @Nullable RejectFile rejects,
      List<String> doubts,
      Consumer<Rejection> dirtyRecords) {
    layout = target.layout;
    this.log = log;
    this.rejects = rejects;
    this.doubts = doubts;
    this.dirtyRecords = dirtyRecords;
  }

  @Override
  public void rejected(Rejection rejection) {
    if (rejects != null) {
      rejects.add(layout.table.name, layout.mapping.listed, rejection);
    }
    log.count(rejection);
    dirtyRecords.accept(rejection);
  }

  @Override
  public void rounded(String column, long values) {
    log.countRounded(column, values);
  }

  @Override
  public void inDoubt(String records) {
    doubts.add(records);
  }
}
