package matrixonewriter.write;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import matrixonewriter.config.WriteOptions;
import matrixonewriter.conflict.ConflictStrategy;
import matrixonewriter.send.Field;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Route;
import matrixonewriter.send.Routes;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.TableFlush;
import matrixonewriter.server.TableSignature;
import matrixonewriter.server.Trait;

/** One table, ready to be written to, and what all of its writers share. */
public final class TableSink {
  public final Server server;
  public final Layout layout;
  public final Routes routes;
  final ConflictStrategy strategy;
  public final SinkPlan plan;
  final SinkRuntime runtime;
  final WriteOptions options;
  final TableSignature signature;

  /** Whether rows wait in a staging table, which has no foreign keys to catch a missing parent. */
  final boolean staged;

  /** Whether a batch locks the table, or its keys by a look-up, so that only one can be at work. */
  final boolean oneAtATime;

  /** Batches wait for each other here, where they cannot deadlock or time out. */
  final Semaphore tableLock;

  final BatchSize batchSize;
  final Concurrency concurrency;
  final Neighbours neighbours;
  final BatchPool pool;
  final TableFlush flush;
  private final ScratchTrial scratch;
  final AtomicInteger batchesInFlight = new AtomicInteger();

  /** The last {@link Field#ROW_NUMBER} that was given out. */
  public final AtomicLong lastRowNumber = new AtomicLong();

  public TableSink(SinkPlan plan, Server server, Retry retry, SinkRuntime runtime) {
    this(plan, plan.target.layout(server, retry), server, retry, runtime);
  }

  TableSink(SinkPlan plan, Layout layout, Server server, Retry retry, SinkRuntime runtime) {
    this.plan = plan;
    this.layout = layout;
    this.server = server;
    this.runtime = runtime;
    options = plan.target.options;
    strategy = plan.target.strategy;
    signature = plan.target.signature;
    staged = plan.target.isStaging();
    routes =
        new Routes(layout, plan.routes, this::takesInsertsThroughScratch, options, plan.server);
    scratch = new ScratchTrial(server, retry, routes);
    oneAtATime = routes.locksTable() || strategy.overwrites();
    tableLock = new Semaphore(oneAtATime ? 1 : Integer.MAX_VALUE, true);
    batchSize = BatchSize.of(routes, options, runtime.memory, oneAtATime);
    concurrency = new Concurrency(routes, layout.isKeyed() || layout.orderMatters(), oneAtATime);
    neighbours = new Neighbours(routes, layout.isKeyed() && !staged, runtime);
    pool = new BatchPool(layout, runtime.memory);
    flush = new TableFlush(server, layout.dialect, layout.table, strategy.overwrites());
  }

  /** The most rows of this layout that one plan may cover within the heap's budget. */
  public int mostPlannedRows(Layout planned) {
    return runtime.memory.batchRows(planned);
  }

  /** For so many rows at once. It may try the route out, so no transaction may hold the table. */
  public Route routeFor(int rows, boolean afterManyDeletes) {
    // The key check of a direct load meets each deleted row, where an INSERT reads the stored keys
    // once.
    if (afterManyDeletes
        && routes.first == Route.DIRECT
        && layout.isKeyed()
        && layout.dialect.has(Trait.LOAD_SKIPS_KEY_CHECK)
        && takesInsertsThroughScratch()) {
      return Route.SCRATCH;
    }
    return concurrency.route(concurrency.setting(), rows);
  }

  private boolean takesInsertsThroughScratch() {
    return scratch.obstacleToInserts() == null;
  }
}
