package matrixonewriter.send;

import java.sql.SQLException;
import matrixonewriter.server.Fault;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/** Sends the actions of one transaction by one route. */
public final class Transfer {
  /** Runs the statements for an action. */
  public interface Carrier {
    void send(Action action) throws SQLException;
  }

  /** For fewer rows, a statement costs less than making a scratch table does. */
  private static final int MIN_INSERTED_ROWS = 200;

  private static final int MIN_CHANGED_ROWS = 16;

  /** The server writes so many rows to disk at the commit anyway. */
  private static final int MIN_HINTED_ROWS = 5000;

  private static final int MOST_INLINE_BYTES = 100_000;

  private final TargetConnection connection;
  private final Routes routes;
  private final Layout layout;
  private final Route route;
  private final Rows rows;
  private final Loader loader;
  private final StatementSender statements;
  private @Nullable ScratchTable uploaded;
  private int uploadedRows;
  private long loadNanos;
  private boolean inline;

  public Transfer(
      TargetConnection connection, Routes routes, Route route, boolean gzip, Rows rows) {
    this.connection = connection;
    this.routes = routes;
    this.route = rows.isLoadable() ? route : Route.INSERT;
    this.rows = rows;
    layout = routes.layout;
    loader = new Loader(layout, gzip);
    statements = new StatementSender(connection, routes, rows);
  }

  /** Starts the transaction with what needs no lock: on the scratch route, the rows' journey. */
  public void begin(int from, int to) throws SQLException {
    if (layout.dialect.has(Trait.LOAD_SKIPS_KEY_CHECK) && layout.isKeyed()) {
      connection.checkKeysAtCommit(route == Route.DIRECT);
    }
    upload(from, to);
  }

  /**
   * Inserts all rows, in a transaction that has begun, with the key check if a direct load needs
   * it.
   */
  public void insertAll() throws SQLException {
    inline = rows.buffer.size() <= MOST_INLINE_BYTES && layout.dialect.has(Trait.INLINE_LOAD);
    upload(0, rows.count());
    send(Action.insert(Rows.range(0, rows.count())));
    finish();
  }

  private void upload(int from, int to) throws SQLException {
    if (route == Route.SCRATCH
        && (routes.alwaysBulk || to - from >= MIN_INSERTED_ROWS)
        && to > from) {
      long start = System.nanoTime();
      uploaded =
          new ScratchTable(
              connection, layout, loader, rows, Rows.range(from, to), layout.allFields(), true);
      uploadedRows = to - from;
      loadNanos += System.nanoTime() - start;
    }
  }

  public void send(Action action) throws SQLException {
    apply(connection, layout, rows, action, this::sendPart);
  }

  /** Carries out a planned action, clear of the server's faults, wherever its rows are. */
  public static void apply(
      TargetConnection connection, Layout layout, Rows rows, Action action, Carrier carrier)
      throws SQLException {
    for (Action part : layout.quirks.split(action, rows)) {
      if (part.kind != Action.Kind.DELETE || !deleteRange(connection, layout, rows, part)) {
        for (Action piece : layout.quirks.readable(part, !new WriteSql(layout).inserts(part))) {
          carrier.send(piece);
        }
        UpdatedRows.check(connection, layout, rows, part);
      }
    }
  }

  private void sendPart(Action action) throws SQLException {
    ScratchTable scratch = uploaded;
    boolean inserts = action.kind == Action.Kind.INSERT;
    if (scratch != null && routes.allowsScratch(action.kind)) {
      String picked =
          action.rows.length == uploadedRows
              ? KeyCondition.ALWAYS
              : scratch.rows.picking(action.rows, row -> row);
      (inserts ? forInsert(scratch.rows, action) : scratch.rows)
          .apply(connection, action, rows, picked);
    } else if (inserts && route == Route.DIRECT) {
      long start = System.nanoTime();
      loader.loadDirectly(connection, rows, action.rows, inline);
      loadNanos += System.nanoTime() - start;
    } else if (!inserts
        && route != Route.INSERT
        && (routes.alwaysBulk
            || action.rows.length >= MIN_CHANGED_ROWS
            || layout.quirks.updateMishandlesPartitions)
        && routes.allowsScratch(action.kind)) {
      sendThroughScratch(action);
    } else {
      statements.send(action);
    }
  }

  private JoinedRows forInsert(JoinedRows all, Action insert) {
    boolean generatesIds = layout.generatesUnlistedId() || rows.generatedIds.get(insert.rows[0]);
    JoinedRows source = generatesIds ? all.inOrder() : all;
    boolean hints =
        insert.rows.length >= MIN_HINTED_ROWS && routes.lock != null && layout.quirks.takesSizeHint;
    return hints ? source.withSizeHint() : source;
  }

  /** With no rows, this proves the privileges. */
  public void sendThroughScratch(Action action) throws SQLException {
    ScratchTable scratch;
    if (action.kind == Action.Kind.DELETE) {
      int[] key = action.key().fields;
      scratch =
          new ScratchTable(
              connection,
              layout,
              loader,
              rows.project(action.rows, key),
              Rows.range(0, action.rows.length),
              key,
              false);
    } else {
      scratch =
          new ScratchTable(
              connection, layout, loader, rows, action.rows, layout.allFields(), false);
    }
    scratch.rows.apply(connection, action, rows, KeyCondition.ALWAYS);
    scratch.drop();
  }

  /**
   * Deletes by range, which is several times quicker, if the range holds just the action's rows.
   * Tells whether it did.
   */
  private static boolean deleteRange(
      TargetConnection connection, Layout layout, Rows rows, Action action) throws SQLException {
    if (action.rows.length < MIN_CHANGED_ROWS
        || layout.table.hasChildren()
        || layout.table.features.partitioned) {
      return false;
    }
    String range = KeyCondition.around(action.key(), "", rows, action.rows);
    String from = " FROM " + layout.sqlName() + " WHERE " + range;
    if (range.equals(KeyCondition.ALWAYS)
        || connection.queryNumber("SELECT COUNT(*)" + from) != action.rows.length) {
      return false;
    }
    if (connection.execute("DELETE" + from) != action.rows.length) {
      throw new SQLException("another session wrote among the rows of this batch", Fault.TRY_AGAIN);
    }
    return true;
  }

  /** Runs before the commit. */
  public void finish() throws SQLException {
    if (uploaded != null) {
      uploaded.drop();
    }
  }

  /** How long the new rows took to travel, or 0 if they went by statements. */
  public long loadNanos() {
    return loadNanos;
  }
}
