package matrixonewriter.write;

import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.send.InPlaceUpdate;
import matrixonewriter.send.Quirks;
import matrixonewriter.send.Route;
import matrixonewriter.send.Rows;
import matrixonewriter.send.Transfer;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Threads;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/**
 * Writes any number of rows to any tables, within one transaction of the host's. Batches travel, in
 * order, while the next is filled. Nothing is tried again or split: after a failure the host starts
 * over.
 */
public final class TransactionWriter implements AutoCloseable {
  /**
   * The server has refused a statement on this table. With no cause, it would fail on so many rows.
   */
  public static final class TableFailure extends WriterException {
    private static final long serialVersionUID = 1L;

    public final TableName table;

    private TableFailure(TableName table, SQLException cause) {
      super("Changing " + table + " failed", cause);
      this.table = table;
    }

    private TableFailure(TableName table) {
      super("the server cannot take this key's rows in one");
      this.table = table;
    }
  }

  /** Takes a batch to the server. */
  private interface Carrier {
    void send(TargetConnection connection, Rows rows) throws SQLException;
  }

  /** One table's new rows. */
  public final class Part {
    private final TableSink table;
    private final int batchRows;
    private final Carrier carrier;
    private final RowEncoder encoder;
    private Batch batch;
    private long rows;
    private long bytes;

    private Part(TableSink table, int batchRows, Carrier carrier) {
      this.batchRows = batchRows;
      this.carrier = carrier;
      this.table = table;
      encoder = new RowEncoder(table);
      batch = new Batch(table.layout);
    }

    /** Gives why the row cannot be stored, or null. The array may be reused. */
    public @Nullable Rejection write(@Nullable Object[] values) {
      Rejection rejection = encoder.checkSize(values);
      if (rejection == null) {
        rejection = encoder.add(++rows, RowKind.STORE, values, batch);
      }
      if (batch.rows.count() == batchRows || batch.heapBytes() > runtime.memory.batchBytes()) {
        flush();
      }
      return rejection;
    }

    /** Sets the rows so far on their way. */
    public void flush() {
      Rows full = batch.rows;
      bytes += full.buffer.size();
      Quirks limits = table.layout.quirks;
      if (limits.maxRows < Integer.MAX_VALUE
          && rows > 1
          && (rows > limits.maxRows || bytes > limits.maxBytes)) {
        throw new TableFailure(table.layout.table.name);
      }
      if (full.count() > 0) {
        if (waitingBytes + full.buffer.size() > runtime.memory.batchBytes()) {
          await();
        }
        waitingBytes += full.buffer.size();
        batch = new Batch(table.layout);
        run(table.layout.table.name, own -> send(full));
      }
    }

    private boolean send(Rows full) throws SQLException {
      carrier.send(connection, full);
      return true;
    }
  }

  /** Larger loads are no cheaper. */
  private static final int BATCH_ROWS = 250_000;

  /** Rows that only gather cost the same in any batch, and the last one is waited for. */
  private static final int GATHERED_BATCH_ROWS = 60_000;

  private static final ExecutorService SENDER = Threads.pool("transaction");

  private final TargetConnection connection;
  private final SinkRuntime runtime;
  private CompletableFuture<?> travelling = CompletableFuture.completedFuture(true);

  /** Of the batches that may not have arrived yet. */
  private long waitingBytes;

  /**
   * Begins the transaction. Only if it {@code loadsDirectly} may a keyed table take the direct
   * route.
   */
  public TransactionWriter(
      TargetConnection connection, Dialect dialect, SinkRuntime runtime, boolean loadsDirectly)
      throws SQLException {
    this.connection = connection;
    this.runtime = runtime;
    if (dialect.has(Trait.LOAD_SKIPS_KEY_CHECK)) {
      connection.checkKeysAtCommit(loadsDirectly);
    }
    runtime.memory.addWriters(1);
  }

  /** For rows none of whose keys is stored. */
  public Part into(TableSink table, Route route) {
    return new Part(
        table,
        BATCH_ROWS,
        (own, rows) -> new Transfer(own, table.routes, route, false, rows).insertAll());
  }

  public Part into(TableSink table, InPlaceUpdate update) {
    return new Part(table, GATHERED_BATCH_ROWS, update::add);
  }

  /** Runs statements on the table after all that came before. A later call throws their failure. */
  public void run(TableName table, TargetConnection.Work<?> work) {
    if (travelling.isCompletedExceptionally()) {
      await();
    }
    travelling =
        travelling.thenRunAsync(
            () -> {
              try {
                connection.atLength(work);
              } catch (SQLException e) {
                throw new TableFailure(table, e);
              }
            },
            SENDER);
  }

  /** Returns once the connection is the host's again. */
  public void await() {
    Threads.await(travelling);
    waitingBytes = 0;
  }

  @Override
  public void close() {
    travelling.handle((result, failure) -> true).join();
    runtime.memory.addWriters(-1);
  }
}
