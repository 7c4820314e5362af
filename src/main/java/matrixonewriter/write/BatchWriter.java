package matrixonewriter.write;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import matrixonewriter.config.WriterException;
import matrixonewriter.conflict.ConflictStrategy;
import matrixonewriter.conflict.Plan;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import matrixonewriter.server.Fault;
import matrixonewriter.value.Values;
import org.jspecify.annotations.Nullable;

/** Writes a task's batches, halving one down to each row that the server refuses, and counts. */
final class BatchWriter {
  /** A key that another writer took just now, or an id generated twice, is no fault of the row. */
  private static final int DUPLICATE_TRIES = 3;

  private static final int REASON_LENGTH = 300;

  private final TaskContext task;
  private final Layout layout;
  private final ConflictStrategy strategy;
  private final Planner planner;
  private volatile Tally totals = Tally.ZERO;

  BatchWriter(TaskContext task) {
    this.task = task;
    layout = task.table.layout;
    strategy = task.table.strategy;
    planner = new Planner(task.table.routes, strategy, task.table.server.info(), task.table.staged);
  }

  Tally totals() {
    return totals;
  }

  /** Returns once every row is committed, skipped or reported. */
  void write(Shipment shipment) {
    Batch batch = shipment.batch;
    Committer committer = new Committer(task, planner, shipment, () -> totals.plus(batch.unsent()));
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
        size =
            next < suspectEnd
                ? (suspectEnd - next + 1) / 2
                : (int) Math.min(count, 2L * (plan.to - plan.from));
        size = Math.max(1, size);
      } catch (SQLException e) {
        shipment.order.awaitEarlier();
        if (end == next) {
          throw new WriterException(task.name + " failed", e);
        }
        if (planner.learnFrom(committer.faultOf(e, end - next))) {
          continue;
        }
        if (end - next > 1) {
          suspectEnd = end;
          size = (end - next) / 2;
        } else if (!mayBeInnocent(batch, next, e) || ++duplicateTries == DUPLICATE_TRIES) {
          giveUpOn(batch, next++, e);
          recorded = task.ledger == null;
          suspectEnd = 0;
          duplicateTries = 0;
        }
      }
    }
  }

  private boolean mayBeInnocent(Batch batch, int row, SQLException error) {
    return Fault.of(error) == Fault.DUPLICATE_KEY
        && (strategy.overwrites() || generatesId(batch, row));
  }

  private boolean generatesId(Batch batch, int row) {
    return batch.rows.generatedIds.get(row) || layout.generatesUnlistedId();
  }

  private void count(Batch batch, Plan plan) {
    add(batch, Tally.of(plan, batch.rows));
    Map<Key, String> kinds = new HashMap<>();
    for (Plan.Clash clash : plan.rejected) {
      @Nullable Object[] values = batch.originals.restore(clash.row, batch.rows);
      StringJoiner shown = new StringJoiner(", ", ": ", "");
      for (int index : clash.key.fields) {
        shown.add(Values.show(layout.fields.get(index).valueIn(values)));
      }
      String kind = kinds.computeIfAbsent(clash.key, this::describeClash);
      task.listener.rejected(new Rejection(values, kind + shown, kind));
    }
  }

  private String describeClash(Key key) {
    return layout.keys.unique.contains(key)
        ? "duplicate key " + key.name + " (" + String.join(", ", key.columns) + ")"
        : "foreign key (" + key.name + ") has no parent in " + key.table;
  }

  /** The server has refused this row on its own. */
  private void giveUpOn(Batch batch, int row, SQLException error) {
    Fault fault = Fault.of(error);
    if (!fault.isBadRow()) {
      throw new WriterException(task.name + " failed", error);
    }
    if (error.getErrorCode() == Fault.OUT_OF_RANGE
        && generatesId(batch, row)
        && !layout.serverJudges) {
      throw new WriterException(
          task.name + " failed, as the AUTO_INCREMENT column has no number left", error);
    }
    boolean skipped = fault == Fault.DUPLICATE_KEY && strategy.skipsDuplicates();
    add(batch, Tally.unwritten(skipped ? 1 : 0, skipped ? 0 : 1));
    if (!skipped) {
      String kind =
          "the server refused "
              + (fault == Fault.DUPLICATE_KEY
                  ? "a duplicate key"
                  : fault == Fault.FOREIGN_KEY ? "a foreign key" : "a value");
      String said = task.table.config.secrets.describe(error);
      task.listener.rejected(
          new Rejection(
              batch.originals.restore(row, batch.rows),
              kind + ": " + said.substring(0, Math.min(said.length(), REASON_LENGTH)),
              kind));
    }
  }

  private void add(Batch batch, Tally ended) {
    totals = totals.plus(ended).plus(batch.unsent());
    batch.refused = 0;
    batch.emptyRows = 0;
  }
}
