package matrixonewriter.write;

import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import matrixonewriter.config.WriterException;
import matrixonewriter.conflict.BatchPlan;
import matrixonewriter.conflict.ConflictStrategy;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import matrixonewriter.server.Fault;
import matrixonewriter.server.TableFlush;
import matrixonewriter.server.Threads;
import matrixonewriter.value.Values;
import org.jspecify.annotations.Nullable;

/** Writes a writer's batches, halving one down to each row that the server refuses, and counts. */
final class BatchWriter implements BatchConsumer {
  /** A key that another writer took just now, or an id generated twice, is no fault of the row. */
  private static final int DUPLICATE_TRIES = 3;

  private static final int REASON_LENGTH = 300;

  private final WriterContext context;
  private final Layout layout;
  private final ConflictStrategy strategy;
  private final BatchPlanner planner;

  private volatile RowCounts totals = RowCounts.ZERO;

  BatchWriter(WriterContext context) {
    this.context = context;
    layout = context.table.layout;
    strategy = context.table.strategy;

    planner =
        new BatchPlanner(
            context.table.routes, strategy, context.table.plan.server, context.table.staged);
  }

  @Override
  public RowCounts totals() {
    return totals;
  }

  @Override
  public void write(PendingBatch pending) {
    Batch batch = pending.batch;
    BatchRetry retry = new BatchRetry(context, planner, pending, () -> totals.plus(batch.unsent()));
    int count = batch.rows.count();
    int next = 0;
    int size = count;
    int suspectEnd = 0;
    int duplicateTries = 0;
    boolean recorded = false;
    while (next < count || !recorded) {
      int end = Math.min(count, next + size);
      try {
        boolean large = TableFlush.isNeeded(TableFlush.entries(layout.table, end - next));
        if (large) {
          Threads.await(context.table.flush.startOnce());
        }
        BatchPlan plan = retry.commit(next, end);
        if (large && plan.gained() < end - next) {
          // Other sessions' rows gather in memory meanwhile.
          context.table.flush.start();
        }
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
        pending.order.awaitEarlier();
        if (end == next) {
          throw new WriterException(context.name + " failed", e);
        }
        if (planner.learnFrom(retry.faultOf(e, end - next))) {
          continue;
        }
        if (end - next > 1) {
          suspectEnd = end;
          size = (end - next) / 2;
        } else if (!mayBeInnocent(batch, next, e) || ++duplicateTries == DUPLICATE_TRIES) {
          giveUpOn(batch, next++, e);
          recorded = context.progress == null;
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

  private void count(Batch batch, BatchPlan plan) {
    add(batch, RowCounts.of(plan, batch.rows));
    Map<Key, String> kinds = new HashMap<>();
    for (BatchPlan.Clash clash : plan.rejected) {
      @Nullable Object[] values = batch.recordCopies.restore(clash.row, batch.rows);
      StringJoiner shown = new StringJoiner(", ", ": ", "");
      for (int index : clash.key.fields) {
        shown.add(Values.show(layout.fields.get(index).valueIn(values)));
      }
      String kind = kinds.computeIfAbsent(clash.key, this::describeClash);
      context.listener.rejected(new Rejection(values, kind + shown, kind));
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
      throw new WriterException(context.name + " failed", error);
    }
    if (error.getErrorCode() == Fault.OUT_OF_RANGE
        && generatesId(batch, row)
        && !layout.serverJudges) {
      throw new WriterException(
          context.name + " failed, as the AUTO_INCREMENT column has no number left", error);
    }
    boolean skipped = fault == Fault.DUPLICATE_KEY && strategy.skipsDuplicates();
    add(batch, RowCounts.unwritten(skipped ? 1 : 0, skipped ? 0 : 1));
    if (!skipped) {
      String kind =
          "the server refused "
              + (fault == Fault.DUPLICATE_KEY
                  ? "a duplicate key"
                  : fault == Fault.FOREIGN_KEY ? "a foreign key" : "a value");
      String said = context.table.server.secrets.describe(error);
      context.listener.rejected(
          new Rejection(
              batch.recordCopies.restore(row, batch.rows),
              kind + ": " + said.substring(0, Math.min(said.length(), REASON_LENGTH)),
              kind));
    }
  }

  private void add(Batch batch, RowCounts ended) {
    totals = totals.plus(ended).plus(batch.unsent());
    batch.refused = 0;
    batch.emptyRows = 0;
  }
}
