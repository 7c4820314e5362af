package matrixonewriter.write;

import java.sql.SQLException;
import java.util.function.Supplier;
import matrixonewriter.config.WriterException;
import matrixonewriter.send.Action;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Link;
import org.jspecify.annotations.Nullable;

/**
 * Commits runs of one batch's rows, each exactly once through any fault, or fails saying what is in
 * doubt.
 */
final class Committer {
  /** A transaction that waits for its turn holds locks, so it does not wait long. */
  private static final long TURN_MILLIS = 10_000;

  private final TaskContext task;
  private final Planner planner;
  private final Batch batch;
  private final CommitOrder turn;
  private final Supplier<Tally> totals;

  /** The plan whose commit got no answer. */
  private @Nullable Plan inDoubt;

  private boolean tried;
  private long busyNanos;

  /** {@code totals} gives the task's counts so far, once it is this batch's turn. */
  Committer(TaskContext task, Planner planner, Batch batch, CommitOrder turn, Supplier<Tally> totals) {
    this.task = task;
    this.planner = planner;
    this.batch = batch;
    this.turn = turn;
    this.totals = totals;
  }

  /**
   * Gives the plan that was committed. An SQLException means that a row is bad, and nothing was
   * stored.
   */
  Plan commit(int from, int to) throws SQLException {
    try {
      Plan plan = task.retry.attempt(task.name, () -> attempt(from, to));
      // A replay finds its own rows stored, so the first plan has the true counts.
      Plan first = inDoubt;
      inDoubt = null;
      return first != null && first.from == plan.from && first.to == plan.to ? first : plan;
    } catch (SQLException e) {
      if (Fault.of(e).isBadRow()) {
        throw e;
      }
      throw new WriterException(task.name + " failed" + doubt(), e);
    } catch (WriterException e) {
      throw inDoubt == null ? e : new WriterException(task.name + " failed" + doubt(), e);
    }
  }

  private String doubt() {
    if (inDoubt == null || inDoubt.from == inDoubt.to) {
      return "";
    }
    return ". Its records "
        + batch.originals.recordNumber(inDoubt.from)
        + " to "
        + batch.originals.recordNumber(inDoubt.to - 1)
        + " are in doubt: their commit was not confirmed. Earlier records are settled, and no later one is stored. "
        + (task.ledger == null
            ? "With statusTable set, the writer settles this by itself"
            : "Its status row shows whether they landed")
        + ". Cause";
  }

  /** The time spent on the server, without waits for other tasks. */
  long busyNanos() {
    return busyNanos;
  }

  private Plan attempt(int from, int to) throws SQLException {
    if (tried) {
      turn.await();
    }
    tried = true;
    Ledger ledger = task.ledger;
    Plan doubted = inDoubt;
    if (doubted != null && ledger != null) {
      if (task.outlet.server.withRollback(ledger::committedBatches) > totals.get().batches) {
        return doubted;
      }
      inDoubt = null;
    }

    int memory =
        planner.rehearses(batch) ? MemoryBudget.beginPlan(task.outlet.layout, to - from) : 0;
    long start = System.nanoTime();
    try {
      task.stop.check();
      return task.outlet.server.borrow(link -> transact(link, from, to));
    } finally {
      busyNanos += System.nanoTime() - start;
      MemoryBudget.endPlan(memory);
    }
  }

  private Plan transact(Link link, int from, int to) throws SQLException {
    Plan plan = planner.plan(link, batch, from, to);
    for (Action action : plan.actions) {
      task.stop.check();
      for (Action part : task.outlet.layout.quirks.split(action, batch.rows)) {
        task.outlet.sender.send(link, batch.rows, part);
      }
    }
    awaitTurn(link);
    if (task.ledger != null) {
      task.ledger.record(link, totals.get().plus(plan.tally(batch.rows)));
    }
    task.stop.check();
    try {
      link.commit();
    } catch (SQLException e) {
      if (!Fault.undidCommit(e)) {
        inDoubt = inDoubt == null ? plan : inDoubt;
        if (task.ledger == null && !planner.mayReplay(plan, batch)) {
          throw new WriterException("sending them again might store them twice", e);
        }
      }
      throw e;
    }
    return plan;
  }

  private void awaitTurn(Link link) throws SQLException {
    if (turn.await(0)) {
      return;
    }
    if (!turn.await(TURN_MILLIS)) {
      throw new SQLException("the batch before this one is held up", Fault.TRY_AGAIN);
    }
    // If the link died meanwhile, this finds out. A COMMIT would too, but leave the rows in doubt.
    link.execute("SELECT 1");
  }
}
