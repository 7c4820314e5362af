package matrixonewriter.write;

import java.sql.SQLException;
import java.util.function.Supplier;
import matrixonewriter.conflict.Plan;
import matrixonewriter.send.Action;
import matrixonewriter.send.Route;
import matrixonewriter.send.TableLock;
import matrixonewriter.send.Transfer;
import matrixonewriter.send.WriteSql;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Link;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/** One try at committing a run of a batch's rows. */
final class BatchTransaction {
  /** A transaction that has written holds locks, so it does not wait long for an earlier batch. */
  private static final long ORDER_MILLIS = 5000;

  private final TaskContext task;
  private final TableWriter table;
  private final Planner planner;
  private final Shipment shipment;
  private final Batch batch;
  private Route route;
  private final int from;
  private final int to;
  private boolean holdsTableLock;
  private int planBytes;
  private long lockedSince;
  private long waitedNanos;

  /** The plan whose COMMIT has been sent, or null. */
  @Nullable Plan committing;

  BatchTransaction(TaskContext task, Planner planner, Shipment shipment, int from, int to) {
    this.task = task;
    this.planner = planner;
    this.shipment = shipment;
    this.from = from;
    this.to = to;
    table = task.table;
    batch = shipment.batch;
    route = table.pace.route(shipment.setting, to - from);
  }

  /** {@code totals} gives the task's counts before this run, once earlier batches have ended. */
  Plan run(Supplier<Tally> totals) throws SQLException {
    long start = System.nanoTime();
    try {
      if (route != Route.SCRATCH) {
        // No connection is taken up by waiting.
        awaitTable();
        shipment.setting = table.pace.setting();
        route = table.pace.route(shipment.setting, to - from);
        if (route == Route.SCRATCH) {
          releaseTable();
        }
      }
      Plan plan = table.server.borrow(link -> transact(link, totals));
      if (shipment.timing.transactions == 0 && to - from == batch.rows.count()) {
        // Batches that wait for the table should know of a slow link before they start.
        table.pace.noteLoad(shipment.setting, batch.rows.buffer.size(), shipment.timing.loadNanos);
      }
      return plan;
    } finally {
      shipment.timing.transactions++;
      shipment.timing.busyNanos += System.nanoTime() - start - waitedNanos;
      releaseTable();
    }
  }

  private void releaseTable() {
    MemoryBudget.PLANS.giveBack(planBytes);
    planBytes = 0;
    if (holdsTableLock) {
      holdsTableLock = false;
      shipment.timing.lockedNanos += System.nanoTime() - lockedSince;
      table.tableLock.release();
    }
  }

  private void awaitTable() {
    long start = System.nanoTime();
    if (!shipment.independent) {
      shipment.order.awaitEarlier();
    }
    table.tableLock.acquireUninterruptibly();
    holdsTableLock = true;
    if (planner.looksUp() || planner.needsResolver(batch.rows, batch.keyHashes.mayRepeat())) {
      planBytes =
          MemoryBudget.PLANS.take((long) (to - from) * MemoryBudget.planBytes(table.layout));
    }
    lockedSince = System.nanoTime();
    waitedNanos += lockedSince - start;
    task.stop.check();
  }

  private Plan transact(Link link, Supplier<Tally> totals) throws SQLException {
    Transfer transfer = new Transfer(link, table.routes, route, shipment.setting.gzip, batch.rows);
    transfer.begin(from, to);
    if (route == Route.SCRATCH) {
      awaitTable();
    }
    boolean locked = lockOrCatchUp(link);
    Plan plan = planner.plan(link, batch.rows, from, to, batch.keyHashes.mayRepeat(), locked);
    for (Action action : plan.actions) {
      task.stop.check();
      transfer.send(action);
    }
    transfer.finish();
    shipment.timing.loadNanos += transfer.loadNanos();
    MemoryBudget.PLANS.giveBack(planBytes);
    planBytes = 0;
    awaitCommitOrder();
    // This also finds a link that died while it waited. A COMMIT would leave the rows in doubt.
    verifyTable(link, plan);
    if (task.ledger != null) {
      task.ledger.record(link, totals.get().plus(Tally.of(plan, batch.rows)));
    }
    task.stop.check();
    committing = plan;
    link.commit();
    return plan;
  }

  /**
   * Takes the table's lock before any row's, so that locks come in one order and a look-up stays
   * true. Either statement also makes this node wait for the others' commits.
   */
  private boolean lockOrCatchUp(Link link) throws SQLException {
    TableLock lock = table.oneAtATime ? table.routes.lock : null;
    if (lock != null) {
      table.neighbours.giveWay();
      boolean loadLocks = route == Route.DIRECT && !table.layout.quirks.localLoadUsesUpIds;
      // A local load takes the lock by itself, but its wait would then count as its own time.
      if (!loadLocks || planner.looksUp() || table.neighbours.arePresent()) {
        long start = System.nanoTime();
        lock.take(link);
        long now = System.nanoTime();
        shipment.timing.lockWaitNanos += now - start;
        waitedNanos += now - lockedSince;
        lockedSince = now;
        return true;
      }
      lock.beforeLoad(link);
    }
    if (planner.looksUp() && table.layout.dialect.has(Trait.COMPUTE_NODES)) {
      link.execute(new WriteSql(table.layout).insertNothing());
    }
    return false;
  }

  private void awaitCommitOrder() throws SQLException {
    long start = System.nanoTime();
    if (!shipment.order.awaitEarlier(ORDER_MILLIS)) {
      throw new SQLException("the batch before this one is held up", Fault.TRY_AGAIN);
    }
    waitedNanos += System.nanoTime() - start;
  }

  private void verifyTable(Link link, Plan plan) throws SQLException {
    Catalog catalog = new Catalog(link, table.server.info());
    long start = System.nanoTime();
    table.signature.verify(catalog);
    shipment.timing.checkNanos = Math.min(shipment.timing.checkNanos, System.nanoTime() - start);
    if (!table.staged && !table.layout.table.hasChildren() && plan.deletesRows()) {
      table.signature.verifyChildless(catalog);
    }
    table.neighbours.look(link, System.nanoTime() - lockedSince);
  }
}
