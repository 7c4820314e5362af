package matrixonewriter.write;

import java.sql.SQLException;
import java.util.function.Supplier;
import matrixonewriter.config.WriterException;
import matrixonewriter.conflict.BatchPlan;
import matrixonewriter.server.Fault;
import org.jspecify.annotations.Nullable;

/**
 * Commits runs of one batch's rows, each exactly once through any fault, or says what is in doubt.
 */
final class BatchRetry {
  private final WriterContext context;
  private final BatchPlanner planner;
  private final PendingBatch pending;
  private final Batch batch;
  private final Supplier<RowCounts> totals;

  /** The plan whose commit got no answer. */
  private @Nullable BatchPlan inDoubt;

  /** {@code totals} gives the writer's counts so far, once the earlier batches have ended. */
  BatchRetry(
      WriterContext context,
      BatchPlanner planner,
      PendingBatch pending,
      Supplier<RowCounts> totals) {
    this.context = context;
    this.planner = planner;
    this.pending = pending;
    this.totals = totals;
    batch = pending.batch;
  }

  /** Gives the plan that was committed. An SQLException is about a row, and nothing was stored. */
  BatchPlan commit(int from, int to) throws SQLException {
    try {
      BatchPlan plan = context.retry.attempt(context.name, () -> attempt(from, to));
      // A replay finds its own rows stored, so the first plan has the true counts.
      BatchPlan first = inDoubt;
      inDoubt = null;
      return first != null && first.from == plan.from && first.to == plan.to ? first : plan;
    } catch (SQLException e) {
      if (faultOf(e, to - from).isBadRow()) {
        throw e;
      }
      throw failure(e);
    } catch (RuntimeException e) {
      throw inDoubt == null ? e : failure(e);
    }
  }

  /** The class of an error that so many rows met together. */
  Fault faultOf(SQLException error, int rows) {
    boolean suspectedRepeat =
        context.table.layout.quirks.suspectedRepeatIsSyntaxError
            && Fault.isSyntaxError(error)
            && (rows > 1 || !planner.looksUp());
    return suspectedRepeat && planner.mayReadKeys() ? Fault.DUPLICATE_KEY : Fault.of(error);
  }

  private WriterException failure(Exception cause) {
    BatchPlan doubted = inDoubt;
    if (doubted != null && doubted.from < doubted.to) {
      context.listener.inDoubt(
          context.name
              + ": its records "
              + batch.recordCopies.recordNumber(doubted.from)
              + " to "
              + batch.recordCopies.recordNumber(doubted.to - 1)
              + " are in doubt");
    }
    return new WriterException(context.name + " failed", cause);
  }

  private BatchPlan attempt(int from, int to) throws SQLException {
    if (pending.timing.transactions > 0) {
      pending.order.awaitEarlier();
    }
    ProgressStore progress = context.progress;
    BatchPlan doubted = inDoubt;
    if (doubted != null && progress != null) {
      if (context.table.server.withRollback(progress::committedBatches) > totals.get().batches) {
        return doubted;
      }
      inDoubt = null;
    }
    BatchTransaction transaction = new BatchTransaction(context, planner, pending, from, to);
    try {
      return transaction.run(totals);
    } catch (SQLException e) {
      BatchPlan plan = transaction.committing;
      if (plan != null && !Fault.undidCommit(e)) {
        inDoubt = inDoubt == null ? plan : inDoubt;
        if (progress == null
            && !context.table.strategy.mayReplay(
                plan, context.table.layout, !batch.hasKeylessRow)) {
          throw new WriterException(
              "a commit was not confirmed, and sending its rows again might store them twice", e);
        }
      }
      throw e;
    }
  }
}
