package matrixonewriter.send;

import java.sql.SQLException;
import matrixonewriter.schema.Index;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/**
 * Locks a keyed MatrixOne table until the transaction ends.
 *
 * <p>A load locks the table's unique indexes and then the table, and every other statement does so
 * the other way round. To deadlock with none of them, the table is locked first by itself.
 */
public final class TableLock {
  private final Layout layout;
  private final boolean tableFirst;

  private TableLock(Layout layout, boolean tableFirst) {
    this.layout = layout;
    this.tableFirst = tableFirst;
  }

  public static @Nullable TableLock of(Layout layout, RouteChoice.Locking locking) {
    return locking == RouteChoice.Locking.NONE
        ? null
        : new TableLock(layout, locking == RouteChoice.Locking.TABLE_FIRST);
  }

  /** Whether the table needs {@link #lockTableFirst}, and the server has a way to do it. */
  public static boolean canLockTableFirst(Layout layout) {
    return hasUniqueIndex(layout)
        && (layout.dialect.has(Trait.JOIN_LOCKS_TABLE_ALONE)
            || layout.dialect.has(Trait.LARGE_INSERT_LOCKS_TABLE_FIRST));
  }

  private static boolean hasUniqueIndex(Layout layout) {
    return layout.table.keys.stream().anyMatch(key -> !key.isPrimary());
  }

  /** Touches no row. The server locks a whole table for a statement that it expects to be large. */
  public static void lockTableFirst(TargetConnection connection, Layout layout)
      throws SQLException {
    String many = "generate_series(1, 1000000) AS g";
    if (layout.dialect.has(Trait.JOIN_LOCKS_TABLE_ALONE)) {
      connection.query(
          "SELECT 1 FROM " + many + " JOIN " + layout.sqlName() + " ON 1 = 0 FOR UPDATE");
    } else {
      // This locks the indexes too, but after the table if that has a primary key.
      connection.execute(new WriteSql(layout).insertNoneOf(many));
    }
  }

  /** This also makes the connection's node wait for the commits of the others. */
  public void take(TargetConnection connection) throws SQLException {
    beforeLoad(connection);
    new Loader(layout, false).loadNothing(connection);
  }

  /** For a transaction whose first write is a load, which takes the lock by itself. */
  public void beforeLoad(TargetConnection connection) throws SQLException {
    if (tableFirst) {
      lockTableFirst(connection, layout);
    }
  }

  /** Whether a session that has just got its row may meet the next load at an index. */
  public boolean mayCrossOthers() {
    boolean ordered =
        layout.dialect.has(Trait.JOIN_LOCKS_TABLE_ALONE)
            || layout.table.keys.stream().anyMatch(Index::isPrimary);
    return hasUniqueIndex(layout) && !(tableFirst && ordered);
  }
}
