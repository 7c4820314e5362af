package matrixonewriter.write;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import matrixonewriter.config.LoadMethod;
import matrixonewriter.config.Publish;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.conflict.ConflictStrategy;
import matrixonewriter.send.Action;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Loader;
import matrixonewriter.send.Route;
import matrixonewriter.send.Routes;
import matrixonewriter.send.Rows;
import matrixonewriter.send.TableLock;
import matrixonewriter.send.Transfer;
import matrixonewriter.send.UpdatedRows;
import matrixonewriter.send.WriteSql;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Privileges;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/** Finds the routes into one table by trying each statement with no rows, and explains them. */
public final class RouteProbe {
  private final Server server;
  private final Layout layout;
  private final TableName table;
  private final WriterConfig config;
  private final Privileges privileges;
  private final WriteSql sql;
  private final @Nullable TableLock lock;

  /** What has worked through a scratch table in a database, which then holds for all its tables. */
  private final Set<List<Object>> provenScratch;

  /** For each kind of action that was tried through a scratch table, why it failed, if it did. */
  private final Map<Action.Kind, Optional<String>> scratchObstacles = new ConcurrentHashMap<>();

  private String description = "";

  public RouteProbe(
      Server server,
      Layout layout,
      WriterConfig config,
      Retry retry,
      Set<List<Object>> provenScratch) {
    this.server = server;
    this.layout = layout;
    this.config = config;
    this.provenScratch = provenScratch;
    table = layout.table.name;
    privileges = new Privileges(server, retry);
    sql = new WriteSql(layout);
    lock = lock();
  }

  /** For the log, once {@link #routes} has run. */
  public String description() {
    return description;
  }

  public Routes routes(ConflictStrategy strategy) {
    String loadObstacle =
        config.loadMethod == LoadMethod.INSERT ? "loadMethod is insert" : loadObstacle();
    Route first = firstRoute(loadObstacle);
    boolean reinserts = reinserts(strategy);
    for (Action change : requireChanges(strategy, reinserts)) {
      String obstacle = first == Route.INSERT ? null : scratchObstacle(change);
      if (obstacle != null && !description.contains(obstacle)) {
        requireNotBulk(obstacle);
        description += ", with statements for stored keys, because " + obstacle;
      }
    }
    return new Routes(
        layout,
        first,
        loadObstacle == null ? lock : null,
        reinserts,
        this::allowsScratch,
        config,
        server.info());
  }

  /**
   * The routes by which staged rows reach this table. Publishing locks it whatever loadMethod is.
   */
  public Routes routesFromStaging(ConflictStrategy strategy) {
    requireInsert();
    boolean reinserts = reinserts(strategy);
    requireChanges(strategy, reinserts);
    if (config.publish == Publish.OVERWRITE && layout.table.hasChildren()) {
      requireReadableChecks();
    }
    return new Routes(
        layout,
        Route.SCRATCH,
        lock != null && loadObstacle() == null ? lock : null,
        reinserts,
        kind -> false,
        config,
        server.info());
  }

  private @Nullable TableLock lock() {
    if (!layout.isKeyed() || !layout.dialect.has(Trait.LOAD_LOCKS_TABLE)) {
      return null;
    }
    return new TableLock(
        layout,
        TableLock.canLockTableFirst(layout)
            && privileges.failureOf(
                    "Locking " + table, connection -> TableLock.lockTableFirst(connection, layout))
                == null);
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
      String noScratch = scratchObstacle(Action.insert(new int[0]));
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
    if (config.loadMethod == LoadMethod.LOAD) {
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
    String purpose = "writeMode " + config.writeMode + " on " + table;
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

  /**
   * Inserts are tried only once they are wanted. The rest are tried first, while nothing is locked.
   */
  private boolean allowsScratch(Action.Kind kind) {
    return kind == Action.Kind.INSERT
        ? scratchObstacle(Action.insert(new int[0])) == null
        : Optional.empty().equals(scratchObstacles.get(kind));
  }

  private @Nullable String scratchObstacle(Action action) {
    return scratchObstacles
        .computeIfAbsent(action.kind, kind -> Optional.ofNullable(tryScratch(action)))
        .orElse(null);
  }

  private @Nullable String tryScratch(Action action) {
    List<Object> proof = asList(server, table.database(), action.kind);
    Routes trial =
        new Routes(layout, Route.SCRATCH, null, false, kind -> true, config, server.info());
    SQLException failure =
        provenScratch.contains(proof)
            ? null
            : privileges.failureOf(
                "Trying a scratch table for " + table,
                connection -> {
                  if (lock != null) {
                    lock.beforeLoad(connection);
                  }
                  new Transfer(connection, trial, Route.SCRATCH, false, new Rows(0))
                      .sendThroughScratch(action);
                });
    if (failure == null) {
      provenScratch.add(proof);
      return null;
    }
    return "no scratch table can be used"
        + (Fault.of(failure) == Fault.DENIED
            ? " without " + privileges.grantForScratch(table)
            : ": " + WriterException.describe(failure));
  }
}
