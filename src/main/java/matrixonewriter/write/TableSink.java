package matrixonewriter.write;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.conflict.ConflictStrategy;
import matrixonewriter.send.Field;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Route;
import matrixonewriter.send.Routes;
import matrixonewriter.server.Server;
import matrixonewriter.server.TableSignature;

/** One table, ready to be written to, and what all of its tasks share. */
public final class TableSink {
  public final Server server;
  public final Layout layout;
  public final Routes routes;
  final ConflictStrategy strategy;
  final WriterConfig config;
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
  final AtomicInteger batchesInFlight = new AtomicInteger();

  /** The last {@link Field#ROW_NUMBER} that was given out. */
  public final AtomicLong lastRowNumber = new AtomicLong();

  public TableSink(
      Server server,
      Routes routes,
      ConflictStrategy strategy,
      TableSignature signature,
      WriterConfig config) {
    this.server = server;
    this.routes = routes;
    this.strategy = strategy;
    this.signature = signature;
    this.config = config;
    layout = routes.layout;
    staged = config.publish != null;
    boolean locked = routes.lock != null && routes.first != Route.INSERT;
    oneAtATime = locked || strategy.overwrites();
    tableLock = new Semaphore(oneAtATime ? 1 : Integer.MAX_VALUE, true);
    batchSize = BatchSize.of(routes, config, oneAtATime);
    concurrency = new Concurrency(routes, layout.isKeyed() || layout.orderMatters(), oneAtATime);
    neighbours = new Neighbours(routes, layout.isKeyed() && !staged);
    pool = new BatchPool(layout);
  }
}
