package matrixonewriter.send;

import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.List;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/** Holds updated rows to their table's CHECK clauses, where the server does not. */
public final class UpdatedRows {
  private static final int CHECK_FAILED = 3819;

  private UpdatedRows() {}

  /** Runs after the action, and fails as the server does for an INSERT. */
  public static void check(TargetConnection connection, Layout layout, Rows rows, Action action)
      throws SQLException {
    boolean updates = action.kind == Action.Kind.UPDATE || action.kind == Action.Kind.RESET;
    if (!updates || !layout.dialect.has(Trait.UPDATE_SKIPS_CHECKS)) {
      return;
    }
    for (String check : layout.table.features.checks) {
      String failing =
          "SELECT COUNT(*) FROM "
              + layout.sqlName()
              + " WHERE NOT "
              + check.substring("CHECK".length());
      for (Action chunk : action.chunks(KeyCondition.MAX_KEYS)) {
        if (connection.queryNumber(
                failing + " AND " + KeyCondition.among(layout, action.key(), rows, chunk.rows))
            > 0) {
          throw new SQLException("the updated row fails " + check, "HY000", CHECK_FAILED);
        }
      }
    }
  }

  /**
   * Whether the table has a CHECK that {@link #check} cannot apply, since the user may not read the
   * definition. The plan of an INSERT still shows that there is one.
   */
  public static boolean hasUnreadableCheck(TargetConnection connection, Layout layout)
      throws SQLException {
    if (!layout.dialect.has(Trait.UPDATE_SKIPS_CHECKS)
        || !layout.table.features.columnClauses.isEmpty()) {
      return false;
    }
    String columns =
        Sql.names(
            layout.table.columns.stream()
                .filter(column -> !column.generated)
                .map(column -> column.name)
                .collect(toList()));
    List<@Nullable String> plan =
        connection.values(
            "EXPLAIN INSERT INTO "
                + layout.sqlName()
                + " ("
                + columns
                + ") SELECT "
                + columns
                + " FROM "
                + layout.sqlName());
    return plan.stream()
        .anyMatch(line -> String.valueOf(line).contains("_check_constraint_assert"));
  }
}
