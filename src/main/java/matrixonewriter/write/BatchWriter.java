package matrixonewriter.write;

import java.sql.SQLException;
import java.util.StringJoiner;
import matrixonewriter.config.WriteMode;
import matrixonewriter.config.WriterException;
import matrixonewriter.send.Layout;
import matrixonewriter.server.Fault;
import matrixonewriter.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * Writes a task's batches, narrowing down to the rows that the server refuses, and keeps the task's
 * counts.
 */
final class BatchWriter {
  /** A key that another writer took just now, or a number drawn twice, is no fault of the row. */
  private static final int DUPLICATE_TRIES = 3;

  private static final int REASON_LENGTH = 300;

  private final TaskContext task;
  private final Layout layout;
  private final WriteMode mode;
  private final Planner planner;
  private volatile Tally totals = Tally.ZERO;

  BatchWriter(TaskContext task) {
    this.task = task;
    layout = task.outlet.layout;
    mode = task.outlet.config.writeMode;
    planner = new Planner(task.outlet);
  }

  Tally totals() {
    return totals;
  }

  /**
   * Returns once every row is committed, skipped or reported. Gives the time that the server took.
   */
  long write(Batch batch, CommitOrder turn) {
    Committer committer =
        new Committer(
            task, planner, batch, turn, () -> totals.plus(Tally.unwritten(0, batch.refused)));
    int count = batch.rows.count();
    int next = 0;
    int size = count;
    int suspectEnd = 0;
    int duplicateTries = 0;
    boolean recorded = false;
    while (next < count || !recorded) {
      int end = Math.min(count, next + size);
      try {
        Plan plan = committer.commit(next, end);
        count(batch, plan);
        next = plan.to;
        recorded = true;
        duplicateTries = 0;
        size = next < suspectEnd ? (suspectEnd - next + 1) / 2 : (int) Math.min(count, 2L * size);
      } catch (SQLException e) {
        turn.await();
        if (end == next) {
          throw new WriterException(task.name + " failed", e);
        }
        if (planner.learnFrom(Fault.of(e))) {
          continue;
        }
        if (end - next > 1) {
          suspectEnd = end;
          size = (end - next) / 2;
        } else if (!mayBeInnocent(batch, next, e) || ++duplicateTries == DUPLICATE_TRIES) {
          settleAlone(batch, next++, e);
          recorded = task.ledger == null;
          suspectEnd = 0;
          duplicateTries = 0;
        }
      }
    }
    return committer.busyNanos();
  }

  private boolean mayBeInnocent(Batch batch, int row, SQLException error) {
    return Fault.of(error) == Fault.DUPLICATE_KEY && (mode.overwrites() || draws(batch, row));
  }

  private boolean draws(Batch batch, int row) {
    return batch.drawing.get(row) || layout.drawsUnlisted;
  }

  private void count(Batch batch, Plan plan) {
    add(batch, plan.tally(batch.rows));
    for (Plan.Clash clash : plan.rejected) {
      @Nullable Object[] values = batch.originals.restore(clash.row, batch.rows);
      StringJoiner shown = new StringJoiner(", ", ": ", "");
      for (int index : clash.key.fields) {
        shown.add(Values.show(layout.fields.get(index).valueIn(values)));
      }
      String kind =
          layout.keys.contains(clash.key)
              ? "duplicate key "
                  + clash.key.name
                  + " ("
                  + String.join(", ", clash.key.columns)
                  + ")"
              : "foreign key (" + clash.key.name + ") has no parent in " + clash.key.table;
      task.rejections.accept(new Rejection(values, kind + shown, kind));
    }
  }

  private void settleAlone(Batch batch, int row, SQLException error) {
    Fault fault = Fault.of(error);
    if (error.getErrorCode() == Fault.OUT_OF_RANGE && draws(batch, row) && !layout.serverJudges) {
      throw new WriterException(
          task.name + " failed, as the AUTO_INCREMENT column has no number left", error);
    }
    boolean skipped = fault == Fault.DUPLICATE_KEY && mode == WriteMode.INSERT_IGNORE;
    add(batch, Tally.unwritten(skipped ? 1 : 0, skipped ? 0 : 1));
    if (!skipped) {
      String kind =
          "the server refused "
              + (fault == Fault.DUPLICATE_KEY
                  ? "a duplicate key"
                  : fault == Fault.FOREIGN_KEY ? "a foreign key" : "a value");
      String said = task.outlet.config.secrets.describe(error);
      task.rejections.accept(
          new Rejection(
              batch.originals.restore(row, batch.rows),
              kind + ": " + said.substring(0, Math.min(said.length(), REASON_LENGTH)),
              kind));
    }
  }

  private void add(Batch batch, Tally settled) {
    totals = totals.plus(settled).plus(Tally.unwritten(0, batch.refused));
    batch.refused = 0;
  }
}
