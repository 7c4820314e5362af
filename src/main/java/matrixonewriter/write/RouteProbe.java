package matrixonewriter.write;

import static java.util.Collections.emptyList;
import static java.util.Collections.emptySet;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import matrixonewriter.config.LoadMethod;
import matrixonewriter.config.Publish;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriteOptions;
import matrixonewriter.config.WriterException;
import matrixonewriter.conflict.ConflictStrategy;
import matrixonewriter.send.Action;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Loader;
import matrixonewriter.send.Route;
import matrixonewriter.send.RouteChoice;
import matrixonewriter.send.Routes;
import matrixonewriter.send.TableLock;
import matrixonewriter.send.UpdatedRows;
import matrixonewriter.send.WriteSql;
import matrixonewriter.server.Privileges;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/** Finds the routes into one table by trying each statement with no rows, and explains them. */
public final class RouteProbe {

  private final Layout layout;
  private final TableName table;
  private final WriteOptions options;
  private final Privileges privileges;
  private final WriteSql sql;
  private final RouteChoice.Locking locking;
  private final @Nullable TableLock lock;
  private final ScratchTrial scratch;
  private String description = "";

  public RouteProbe(Server server, Layout layout, WriteOptions options, Retry retry) {
    this.layout = layout;
    this.options = options;
    table = layout.table.name;
    privileges = new Privileges(server, retry);
    sql = new WriteSql(layout);
    locking = locking();
    lock = TableLock.of(layout, locking);
    RouteChoice tried = new RouteChoice("", Route.SCRATCH, locking, false, emptySet());
    scratch =
        new ScratchTrial(
            server, retry, new Routes(layout, tried, () -> true, options, server.info()));
  }

  /** Changes through a scratch table are tried now, while nothing is locked. */
  RouteChoice routes(ConflictStrategy strategy) {
    String loadObstacle =
        options.loadMethod == LoadMethod.INSERT ? "loadMethod is insert" : loadObstacle();
    Route first = firstRoute(loadObstacle);
    boolean reinserts = reinserts(strategy);
    Set<Action.Kind> scratchChanges = new HashSet<>();
    for (Action change : requireChanges(strategy, reinserts)) {
      if (first == Route.INSERT) {
        break;
      }
      String obstacle = scratch.obstacle(change);
      if (obstacle == null) {
        scratchChanges.add(change.kind);
      } else if (!description.contains(obstacle)) {
        requireNotBulk(obstacle);
        description += ", with statements for stored keys, because " + obstacle;
      }
    }
    return new RouteChoice(
        description,
        first,
        loadObstacle == null ? locking : RouteChoice.Locking.NONE,
        reinserts,
        scratchChanges);
  }

  /** The routes by which staged rows reach this table. That locks it whatever loadMethod is. */
  public RouteChoice routesFromStaging(ConflictStrategy strategy, Publish publish) {
    requireInsert();
    boolean reinserts = reinserts(strategy);
    requireChanges(strategy, reinserts);
    if (publish == Publish.OVERWRITE && !layout.keys.referenced.isEmpty()) {
      requireReadableChecks();
    }
    return new RouteChoice(
        "a staging table",
        Route.SCRATCH,
        lock != null && loadObstacle() == null ? locking : RouteChoice.Locking.NONE,
        reinserts,
        emptySet());
  }

  private RouteChoice.Locking locking() {
    if (!layout.isKeyed() || !layout.dialect.has(Trait.LOAD_LOCKS_TABLE)) {
      return RouteChoice.Locking.NONE;
    }
    return TableLock.canLockTableFirst(layout)
            && privileges.failureOf(
                    "Locking " + table, connection -> TableLock.lockTableFirst(connection, layout))
                == null
        ? RouteChoice.Locking.TABLE_FIRST
        : RouteChoice.Locking.BY_LOAD;
  }

  private Route firstRoute(@Nullable String loadObstacle) {
    String obstacle = loadObstacle == null ? layout.directObstacle() : loadObstacle;
    if (obstacle == null) {
      description =
          layout.quirks.localLoadUsesUpIds
              ? "bulk load, inline or through a scratch table, because the table has AUTO_INCREMENT"
              : "bulk load";
      return Route.DIRECT;
    }
    if (loadObstacle == null) {
      String noScratch = scratch.obstacleToInserts();
      if (noScratch == null) {
        description = "bulk load through a scratch table, because " + obstacle;
        return Route.SCRATCH;
      }
      obstacle += ", and " + noScratch;
    }
    requireInsert();
    requireNotBulk(obstacle);
    description = "INSERT batches, because " + obstacle;
    return Route.INSERT;
  }

  private @Nullable String loadObstacle() {
    if (!layout.dialect.has(Trait.BULK_LOAD)) {
      return "bulk loads need MatrixOne or MySQL 8";
    }
    // The load locks the table, so it does that as a batch would.
    SQLException failure =
        privileges.failureOf(
            "Trying a load into " + table,
            lock == null ? new Loader(layout, false)::loadNothing : lock::take);
    return failure == null ? null : WriterException.describe(failure);
  }

  private void requireNotBulk(String obstacle) {
    if (options.loadMethod == LoadMethod.LOAD) {
      throw new WriterException(
          "loadMethod is load, but " + table + " cannot be loaded in bulk: " + obstacle);
    }
  }

  private void requireInsert() {
    SQLException failure =
        privileges.failureOf(
            "Trying an INSERT into " + table,
            connection -> connection.execute(sql.insertNothing()));
    if (failure != null) {
      // MatrixOne reads a table's keys to check them, as this user.
      boolean alsoReads =
          layout.isKeyed()
              && layout.dialect.has(Trait.GRANTS_TO_ROLES)
              && privileges.failureOf("Reading " + table, this::select) != null;
      throw privileges.explain(
          "INSERT on " + table,
          failure,
          () -> privileges.grantOnTable(alsoReads ? "INSERT, SELECT" : "INSERT", table));
    }
  }

  private void select(TargetConnection connection) throws SQLException {
    connection.query(
        "SELECT "
            + Sql.names(layout.names(layout.allFields()))
            + " FROM "
            + Sql.name(table)
            + " WHERE 1 = 0");
  }

  private boolean reinserts(ConflictStrategy strategy) {
    return strategy.keepsStoredValues()
        && layout.dialect.has(Trait.REINSERT_BEATS_UPDATE)
        && layout.updatesWholeRow()
        && privileges.failureOf(
                "Trying a DELETE from " + table,
                connection -> connection.execute(sql.withoutRows(delete())))
            == null;
  }

  private Action delete() {
    return Action.withoutRows(Action.Kind.DELETE, layout.keys.unique.get(0));
  }

  /** Proves the privileges for what the mode may do to stored rows, and gives those things. */
  private List<Action> requireChanges(ConflictStrategy strategy, boolean reinserts) {
    String purpose = "writeMode " + options.writeMode + " on " + table;
    if (strategy.overwrites() && !strategy.isLeftToServer(layout)) {
      privileges.require(purpose, "SELECT", table, this::select);
    }
    // Only a row that leaves its id to the server is still updated where rows are reinserted.
    List<Action> changes =
        new ArrayList<>(
            reinserts && layout.autoIncrement == Layout.NONE
                ? emptyList()
                : strategy.trials(layout));
    for (Action change : changes) {
      String needed =
          change.kind == Action.Kind.DELETE || change.kind == Action.Kind.REPLACE
              ? "DELETE"
              : "UPDATE";
      privileges.require(
          purpose, needed, table, connection -> connection.execute(sql.withoutRows(change)));
    }
    if (changes.stream()
        .anyMatch(
            change -> change.kind == Action.Kind.UPDATE || change.kind == Action.Kind.RESET)) {
      requireReadableChecks();
    }
    if (reinserts) {
      changes.add(delete());
    }
    return changes;
  }

  private void requireReadableChecks() {
    privileges.require(
        "an UPDATE of " + table,
        "SELECT",
        table,
        connection -> {
          if (UpdatedRows.hasUnreadableCheck(connection, layout)) {
            throw new WriterException(
                "table "
                    + table
                    + " has a CHECK, which the server's UPDATE ignores, and the writer cannot apply it until an administrator runs "
                    + privileges.grantToReadDefinitions(table));
          }
        });
  }
}
