package matrixonewriter.write;

import java.sql.SQLException;
import java.util.function.Supplier;
import matrixonewriter.config.WriterException;
import matrixonewriter.conflict.Plan;
import matrixonewriter.server.Fault;
import org.jspecify.annotations.Nullable;

/**
 * Commits runs of one batch's rows, each exactly once through any fault, or says what is in doubt.
 */
final class Committer {
  private final TaskContext task;
  private final Planner planner;
  private final Shipment shipment;
  private final Batch batch;
  private final Supplier<Tally> totals;

  /** The plan whose commit got no answer. */
  private @Nullable Plan inDoubt;

  /** {@code totals} gives the task's counts so far, once the earlier batches have ended. */
  Committer(TaskContext task, Planner planner, Shipment shipment, Supplier<Tally> totals) {
    this.task = task;
    this.planner = planner;
    this.shipment = shipment;
    this.totals = totals;
    batch = shipment.batch;
  }

  /** Gives the plan that was committed. An SQLException is about a row, and nothing was stored. */
  Plan commit(int from, int to) throws SQLException {
    try {
      Plan plan = task.retry.attempt(task.name, () -> attempt(from, to));
      // A replay finds its own rows stored, so the first plan has the true counts.
      Plan first = inDoubt;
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
        task.table.layout.quirks.suspectedRepeatIsSyntaxError
            && Fault.isSyntaxError(error)
            && (rows > 1 || !planner.looksUp());
    return suspectedRepeat && planner.mayReadKeys() ? Fault.DUPLICATE_KEY : Fault.of(error);
  }

  private WriterException failure(Exception cause) {
    Plan doubted = inDoubt;
    if (doubted != null && doubted.from < doubted.to) {
      task.listener.inDoubt(
          task.name
              + ": its records "
              + batch.originals.recordNumber(doubted.from)
              + " to "
              + batch.originals.recordNumber(doubted.to - 1)
              + " are in doubt");
    }
    return new WriterException(task.name + " failed", cause);
  }

  private Plan attempt(int from, int to) throws SQLException {
    if (shipment.timing.transactions > 0) {
      shipment.order.awaitEarlier();
    }
    Ledger ledger = task.ledger;
    Plan doubted = inDoubt;
    if (doubted != null && ledger != null) {
      if (task.table.server.withRollback(ledger::committedBatches) > totals.get().batches) {
        return doubted;
      }
      inDoubt = null;
    }
    BatchTransaction transaction = new BatchTransaction(task, planner, shipment, from, to);
    try {
      return transaction.run(totals);
    } catch (SQLException e) {
      Plan plan = transaction.committing;
      if (plan != null && !Fault.undidCommit(e)) {
        inDoubt = inDoubt == null ? plan : inDoubt;
        if (ledger == null
            && !task.table.strategy.mayReplay(plan, task.table.layout, !batch.hasKeylessRow)) {
          throw new WriterException(
              "a commit was not confirmed, and sending its rows again might store them twice", e);
        }
      }
      throw e;
    }
  }
}
