package matrixonewriter.write;

import static java.util.Collections.emptySet;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import matrixonewriter.conflict.BatchPlan;
import matrixonewriter.send.Action;
import matrixonewriter.send.Route;
import matrixonewriter.send.RouteChoice;
import matrixonewriter.send.Rows;
import matrixonewriter.send.Transfer;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/**
 * The rows of several small tables that the host has just created, to be sent in one transaction of
 * the host's. It takes only tables whose rows can all be loaded directly and without a plan. Any
 * other needs a {@link SinkWriter}, which also reports bad rows.
 */
public final class MultiTableBatch implements AutoCloseable {
  /** One table's rows, while they are read. */
  public final class Part {
    private final TableSink table;
    private final RowEncoder encoder;
    private final Batch batch;
    private boolean fits;

    private Part(TableSink table) {
      this.table = table;
      encoder = new RowEncoder(table);
      batch = new Batch(table.layout);
      fits =
          table.layout.directObstacle() == null && table.layout.quirks.maxRows == Integer.MAX_VALUE;
    }

    /** The array may be reused. */
    public void write(@Nullable Object[] values) {
      fits =
          fits
              && encoder.checkSize(values) == null
              && !encoder.isLargeRow()
              && encoder.add(batch.rows.count() + 1L, RowKind.STORE, values, batch) == null
              && bytes + batch.heapBytes() < runtime.memory.batchBytes();
    }

    /** Adds the rows to the batch if it can take them all, and tells whether it did. */
    public boolean keep() {
      boolean kept = fits && batch.rows.isLoadable() && !batch.keyHashes.mayRepeat();
      if (kept) {
        parts.add(this);
        bytes += batch.heapBytes();
      }
      return kept;
    }
  }

  private final Server server;
  private final Retry retry;
  private final SinkRuntime runtime;
  private final List<Part> parts = new ArrayList<>();
  private long bytes;

  public MultiTableBatch(Server server, Retry retry, SinkRuntime runtime) {
    this.server = server;
    this.retry = retry;
    this.runtime = runtime;
    runtime.memory.addWriters(1);
  }

  /** No privilege is proved first: a failure costs only this batch. */
  public Part begin(TargetTable table) {
    RouteChoice direct =
        new RouteChoice("bulk load", Route.DIRECT, RouteChoice.Locking.NONE, false, emptySet());
    return new Part(
        new TableSink(new SinkPlan(table, direct, server.info()), server, retry, runtime));
  }

  /** Begins a transaction, which the caller ends. */
  public void send(TargetConnection connection) throws SQLException {
    if (server.dialect().has(Trait.LOAD_SKIPS_KEY_CHECK)) {
      connection.checkKeysAtCommit(true);
    }
    for (Part part : parts) {
      Rows rows = part.batch.rows;
      for (Action action : BatchPlan.insertAll(0, rows.count()).actions) {
        new Transfer(connection, part.table.routes, Route.DIRECT, false, rows).send(action);
      }
      part.table.signature.verifyDefinition(new Catalog(connection, server.info()));
    }
  }

  @Override
  public void close() {
    runtime.memory.addWriters(-1);
  }
}
