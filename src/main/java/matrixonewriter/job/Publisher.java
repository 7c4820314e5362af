package matrixonewriter.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import matrixonewriter.config.Publish;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.conflict.ConflictStrategy;
import matrixonewriter.send.Action;
import matrixonewriter.send.Routes;
import matrixonewriter.send.WriteSql;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Privileges;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.write.RouteProbe;
import matrixonewriter.write.RowCounts;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An all-or-nothing load: staging tables, and the one transaction that moves their rows on. */
final class Publisher {
  private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);

  /** Where the table cannot be locked, another session may take a key after the look-up. */
  private static final int DUPLICATE_TRIES = 5;

  final HeldSql preSql;
  private final WriterConfig config;
  private final Publish publish;
  private final Server server;
  private final Retry retry;
  private final Privileges privileges;
  private final String jobId;

  private final List<Merge> merges = new ArrayList<>();

  private final List<TableName> toDrop = new CopyOnWriteArrayList<>();
  private boolean inDoubt;
  private int duplicates;
  private RowCounts change = RowCounts.ZERO;

  /** Refuses a set-up that cannot be atomic. */
  Publisher(
      WriterConfig config, Publish publish, Collection<Server> servers, Retry retry, String jobId) {
    if (servers.size() > 1) {
      throw new WriterException(
          "publish is one transaction, so every connection entry must have the same jdbcUrl");
    }
    this.config = config;
    this.publish = publish;
    this.retry = retry;
    this.jobId = jobId;
    server = servers.iterator().next();
    privileges = new Privileges(server, retry);
    preSql = new HeldSql(config, server);
  }

  /** Proves the privileges for publishing to the target, and creates its staging table. */
  Staging stage(Target target, Collection<Target> all) {
    TableName table = target.layout.table.name;
    ConflictStrategy strategy =
        publish == Publish.APPEND ? target.strategy : ConflictStrategy.INSERT;
    Routes routes =
        new RouteProbe(server, target.layout, config, retry, new HashSet<>())
            .routesFromStaging(strategy);
    Staging staging =
        create(target, all.stream().map(one -> one.layout.table.name).collect(toSet()));
    Merge merge = new Merge(staging, routes, publish);
    String purpose = "publish on " + table;
    privileges.require(
        purpose,
        "SELECT",
        table,
        connection -> connection.query("SELECT 1 FROM " + Sql.name(table) + " WHERE 1 = 0"));
    privileges.requireOnOwnTable(purpose, staging.layout.table.name, merge::insertNothing);
    for (Action trial : merge.trials()) {
      privileges.require(
          purpose,
          trial.kind == Action.Kind.DELETE ? "DELETE" : "UPDATE",
          table,
          connection -> connection.execute(new WriteSql(target.layout).withoutRows(trial)));
    }
    preSql.check(target.destination, retry);
    merges.add(merge);
    return staging;
  }

  private Staging create(Target target, Set<TableName> siblings) {
    TableName table = target.layout.table.name;
    TableName name = table.sibling(Staging.prefix(table) + jobId + "_" + merges.size());
    server.noteNewTables();
    try {
      return retry.attempt(
          "Creating the staging table for " + table,
          () ->
              server.transact(
                  connection -> {
                    warnOfLeftovers(new Catalog(connection, server.info()), table);
                    // A user may be able to create a table, and not to drop it.
                    connection.execute("DROP TABLE IF EXISTS " + Sql.name(name));
                    toDrop.add(name);
                    return new Staging(connection, target, name, publish, siblings);
                  }));
    } catch (SQLException e) {
      throw privileges.explain(
          "a staging table for " + table, e, () -> privileges.grantToCreate(table));
    }
  }

  private void warnOfLeftovers(Catalog catalog, TableName table) throws SQLException {
    for (String name : catalog.tablesStartingWith(table, Staging.prefix(table))) {
      if (!name.contains(jobId)) {
        LOG.warn(
            "Found the staging table {} of another job. Unless that job is still running, it was killed: DROP TABLE {}",
            name,
            Sql.name(table.sibling(name)));
      }
    }
  }

  /**
   * A status table of the job's own, which tells whether a commit landed where the user named none.
   */
  TableName privateStatusTable() {
    TableName first = merges.get(0).staging.target.layout.table.name;
    TableName name = first.sibling(Staging.prefix(first) + jobId + "_log");
    toDrop.add(name);
    return name;
  }

  /**
   * {@code written} gives what the tasks wrote for a target. Returns the change to those counts.
   */
  RowCounts publish(StatusTable status, Function<Target, RowCounts> written) {
    try {
      retry.attempt(
          "Publishing",
          () ->
              (inDoubt && server.withRollback(status::isPublished))
                  || preSql.withSession(connection -> attempt(connection, status, written)));
    } catch (SQLException | WriterException e) {
      throw new WriterException(
          inDoubt
              ? "publishing is in doubt: its commit was not confirmed, so the target holds either all old rows or all new"
              : "nothing was published",
          e);
    } finally {
      preSql.close();
    }
    return change;
  }

  private boolean attempt(
      TargetConnection connection, StatusTable status, Function<Target, RowCounts> written)
      throws SQLException {
    inDoubt = false;
    connection.useTransactions();
    try {
      change = merge(connection, status, written);
    } catch (SQLException e) {
      boolean raced =
          Fault.of(e) == Fault.DUPLICATE_KEY
              && ConflictStrategy.of(config.writeMode).takesDuplicates();
      throw raced && ++duplicates < DUPLICATE_TRIES
          ? new SQLException(e.getMessage(), Fault.TRY_AGAIN, e)
          : e;
    }
    try {
      connection.commit();
    } catch (SQLException e) {
      inDoubt = !Fault.undidCommit(e);
      throw e;
    }
    return true;
  }

  private RowCounts merge(
      TargetConnection connection, StatusTable status, Function<Target, RowCounts> written)
      throws SQLException {
    Map<Merge, Long> staged = new HashMap<>();
    for (Merge merge : merges) {
      merge.lock(connection);
      staged.put(
          merge, merge.staging.count(connection, written.apply(merge.staging.target).gained));
    }
    for (Merge merge : merges) {
      requireRows(merge, preSql.run(connection, merge.staging.target.destination), staged);
    }
    List<Merge> ordered = parentsFirst();
    for (int index = ordered.size() - 1; index >= 0; index--) {
      requireRows(ordered.get(index), ordered.get(index).removeOldRows(connection), staged);
    }
    RowCounts all = RowCounts.ZERO;
    for (Merge merge : ordered) {
      Target target = merge.staging.target;
      RowCounts one = merge.run(connection, requireNonNull(staged.get(merge)));
      status.addPublishedDeletes(connection, target.layout.table.name, one.deleted);
      all = all.plus(one);
      // In a session of the writer's own, since preSql can change how a definition is spelt.
      server.withRollback(other -> target.verify(new Catalog(other, server.info())));
    }
    status.markPublished(connection);
    return all;
  }

  private void requireRows(Merge merge, boolean removedRows, Map<Merge, Long> staged) {
    if (removedRows && !config.allowEmpty && requireNonNull(staged.get(merge)) == 0) {
      throw new WriterException(
          "the job would remove rows and has none to put into "
              + merge.staging.target.layout.table.name
              + ": its source was empty, or every row was rejected. Set allowEmpty to true if that is meant");
    }
  }

  private List<Merge> parentsFirst() {
    Map<TableName, Merge> left = new LinkedHashMap<>();
    merges.forEach(merge -> left.put(merge.staging.target.layout.table.name, merge));
    List<Merge> ordered = new ArrayList<>();
    merges.forEach(merge -> visit(merge.staging.target.layout.table.name, left, ordered));
    return ordered;
  }

  private static void visit(TableName table, Map<TableName, Merge> left, List<Merge> ordered) {
    Merge merge = left.remove(table);
    if (merge != null) {
      merge.staging.target.layout.keys.parents.forEach(key -> visit(key.table, left, ordered));
      ordered.add(merge);
    }
  }

  void dropTables(Retry patient) {
    preSql.close();
    while (!toDrop.isEmpty()) {
      TableName table = toDrop.get(0);
      try {
        patient.run(
            "Dropping the staging table " + table,
            () ->
                server.transact(
                    connection -> connection.execute("DROP TABLE IF EXISTS " + Sql.name(table))));
      } catch (WriterException e) {
        LOG.warn(
            "{}. Drop by hand whichever of these exist: {}", config.secrets.describe(e), toDrop);
        break;
      }
      toDrop.remove(table);
    }
  }
}
