package matrixonewriter.write;

import java.sql.SQLException;
import java.util.function.Supplier;
import matrixonewriter.conflict.BatchPlan;
import matrixonewriter.send.Action;
import matrixonewriter.send.Route;
import matrixonewriter.send.TableLock;
import matrixonewriter.send.Transfer;
import matrixonewriter.send.WriteSql;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Fault;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/** One try at committing a run of a batch's rows. */
final class BatchTransaction {
  /** A transaction that has written holds locks, so it does not wait long for an earlier batch. */
  private static final long ORDER_MILLIS = 5000;

  private final WriterContext context;
  private final TableSink table;
  private final SinkRuntime runtime;
  private final BatchPlanner planner;
  private final PendingBatch pending;
  private final Batch batch;
  private Route route;
  private final int from;
  private final int to;
  private boolean holdsTableLock;
  private int planBytes;
  private long lockedSince;
  private long waitedNanos;

  /** The plan whose COMMIT has been sent, or null. */
  @Nullable BatchPlan committing;

  BatchTransaction(
      WriterContext context, BatchPlanner planner, PendingBatch pending, int from, int to) {
    this.context = context;
    this.planner = planner;
    this.pending = pending;
    this.from = from;
    this.to = to;
    table = context.table;
    runtime = table.runtime;
    batch = pending.batch;
    route = table.concurrency.route(pending.setting, to - from);
  }

  /** {@code totals} gives the writer's counts before this run, once earlier batches have ended. */
  BatchPlan run(Supplier<RowCounts> totals) throws SQLException {
    long start = runtime.nanoTime();
    try {
      if (route != Route.SCRATCH) {
        // No connection is taken up by waiting.
        awaitTable();
        pending.setting = table.concurrency.setting();
        route = table.concurrency.route(pending.setting, to - from);
        if (route == Route.SCRATCH) {
          releaseTable();
        }
      }
      BatchPlan plan = table.server.borrow(connection -> transact(connection, totals));
      if (pending.timing.transactions == 0 && to - from == batch.rows.count()) {
        // Batches that wait for the table should know of a slow network before they start.
        table.concurrency.noteLoad(
            pending.setting, batch.rows.buffer.size(), pending.timing.loadNanos);
      }
      return plan;
    } finally {
      pending.timing.transactions++;
      pending.timing.busyNanos += runtime.nanoTime() - start - waitedNanos;
      releaseTable();
    }
  }

  private void releaseTable() {
    runtime.memory.plans.giveBack(planBytes);
    planBytes = 0;
    if (holdsTableLock) {
      holdsTableLock = false;
      pending.timing.lockedNanos += runtime.nanoTime() - lockedSince;
      table.tableLock.release();
    }
  }

  private void awaitTable() {
    long start = runtime.nanoTime();
    if (!pending.independent) {
      pending.order.awaitEarlier();
    }
    table.tableLock.acquireUninterruptibly();
    holdsTableLock = true;
    if (planner.looksUp() || planner.needsResolver(batch.rows, batch.keyHashes.mayRepeat())) {
      planBytes =
          runtime.memory.plans.take((long) (to - from) * MemoryBudget.planBytes(table.layout));
    }
    lockedSince = runtime.nanoTime();
    waitedNanos += lockedSince - start;
    context.stop.check();
  }

  private BatchPlan transact(TargetConnection connection, Supplier<RowCounts> totals)
      throws SQLException {
    Transfer transfer =
        new Transfer(connection, table.routes, route, pending.setting.gzip, batch.rows);
    transfer.begin(from, to);
    if (route == Route.SCRATCH) {
      awaitTable();
    }
    boolean locked = lockOrCatchUp(connection);
    BatchPlan plan =
        planner.plan(connection, batch.rows, from, to, batch.keyHashes.mayRepeat(), locked);
    for (Action action : plan.actions) {
      context.stop.check();
      transfer.send(action);
    }
    transfer.finish();
    pending.timing.loadNanos += transfer.loadNanos();
    runtime.memory.plans.giveBack(planBytes);
    planBytes = 0;
    awaitCommitOrder();
    // This also finds a connection that died while it waited. A COMMIT would leave the rows in
    // doubt.
    verifyTable(connection, plan);
    if (context.progress != null) {
      Supplier<String> position = plan.to == batch.rows.count() ? batch.position : null;
      context.progress.record(
          connection,
          totals.get().plus(RowCounts.of(plan, batch.rows)),
          position == null ? null : position.get());
    }
    context.stop.check();
    committing = plan;
    long start = runtime.nanoTime();
    connection.commit();
    pending.timing.commitNanos = runtime.nanoTime() - start;
    return plan;
  }

  /**
   * Takes the table's lock before any row's, so that locks come in one order and a look-up stays
   * true. Either statement also makes this node wait for the others' commits.
   */
  private boolean lockOrCatchUp(TargetConnection connection) throws SQLException {
    TableLock lock = table.oneAtATime ? table.routes.lock : null;
    if (lock != null) {
      table.neighbours.giveWay();
      boolean loadLocks = route == Route.DIRECT && !table.layout.quirks.localLoadUsesUpIds;
      // A local load takes the lock by itself, but its wait would then count as its own time.
      if (!loadLocks || planner.looksUp() || table.neighbours.arePresent()) {
        long start = runtime.nanoTime();
        lock.take(connection);
        long now = runtime.nanoTime();
        pending.timing.lockWaitNanos += now - start;
        waitedNanos += now - lockedSince;
        lockedSince = now;
        return true;
      }
      lock.beforeLoad(connection);
    }
    if (planner.looksUp() && table.layout.dialect.has(Trait.COMPUTE_NODES)) {
      connection.execute(new WriteSql(table.layout).insertNothing());
    }
    return false;
  }

  private void awaitCommitOrder() throws SQLException {
    long start = runtime.nanoTime();
    if (!pending.order.awaitEarlier(ORDER_MILLIS)) {
      throw new SQLException("the batch before this one is held up", Fault.TRY_AGAIN);
    }
    waitedNanos += runtime.nanoTime() - start;
  }

  private void verifyTable(TargetConnection connection, BatchPlan plan) throws SQLException {
    Catalog catalog = new Catalog(connection, table.server.info());
    if (!table.staged && !table.layout.table.hasChildren() && plan.deletesRows()) {
      table.signature.verifyChildless(catalog);
    }
    long start = runtime.nanoTime();
    table.signature.verify(catalog);
    pending.timing.checkNanos = Math.min(pending.timing.checkNanos, runtime.nanoTime() - start);

    table.neighbours.look(connection, runtime.nanoTime() - lockedSince);
  }
}
