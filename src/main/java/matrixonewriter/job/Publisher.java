package matrixonewriter.job;

import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import matrixonewriter.config.Destination;
import matrixonewriter.config.Publish;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriteMode;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.send.Layout;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Link;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.write.Tally;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An all-or-nothing load: staging tables, and the one transaction that moves their rows to the
 * targets.
 */
final class Publisher {
  private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);

  /** The part of preSql that runs at the start. */
  final List<String> earlySql;

  private final List<String> heldSql;
  private final WriterConfig config;
  private final Server server;
  private final Retry retry;
  private final String jobId;
  private final List<Staging> stagings = new ArrayList<>();
  private final List<TableName> toDrop = new CopyOnWriteArrayList<>();
  private boolean inDoubt;
  private long skipped;

  /** Refuses a set-up that cannot be atomic. */
  Publisher(WriterConfig config, Collection<Server> servers, Retry retry, String jobId) {
    if (servers.size() > 1) {
      throw new WriterException(
          "publish is one transaction, so every connection entry must have the same jdbcUrl");
    }
    this.config = config;
    this.retry = retry;
    this.jobId = jobId;
    server = servers.iterator().next();
    List<String> all = Statements.split(config.preSql);
    int held =
        IntStream.range(0, all.size())
            .filter(index -> Statements.removesRows(all.get(index)))
            .findFirst()
            .orElse(all.size());
    earlySql = all.subList(0, held);
    heldSql =
        all.subList(held, all.size()).stream().map(Statements::keepingTable).collect(toList());
    for (String statement : heldSql) {
      if (!Statements.verb(statement).matches("delete|insert|replace|update|select|with|set")
          || statement.matches("(?is).*\\bautocommit\\b.*")) {
        throw new WriterException(
            "with publish, preSql runs in one transaction from its first DELETE or TRUNCATE on, and this "
                + Statements.verb(statement).toUpperCase(Locale.ROOT)
                + " cannot; move it before that, or to postSql");
      }
    }
    for (Destination destination : config.destinations) {
      Pattern drop =
          Pattern.compile(
              "(?is).*\\btables?\\b.*(?<!\\w)(@table|"
                  + Pattern.quote(destination.table.name())
                  + ")(?!\\w).*");
      if (earlySql.stream()
          .anyMatch(
              sql -> Statements.verb(sql).matches("drop|rename") && drop.matcher(sql).matches())) {
        throw new WriterException(
            "with publish, preSql may not drop or rename "
                + destination.table
                + ": a failed job could not undo that. Use publish overwrite");
      }
    }
  }

  /**
   * Creates a target's staging table, and tries the closing transaction on it while it is empty.
   */
  Layout stage(Target target) {
    Staging staging = new Staging(target, jobId, stagings.size());
    stagings.add(staging);
    toDrop.add(staging.layout.table);
    retry.run(
        "Creating the staging table for " + target.table.name,
        () ->
            server.transact(
                link -> {
                  inspect(new Catalog(link, server.info()), target.table.name);
                  // MySQL lets a user create a table that the user may not drop.
                  if (!server.info().matrixOne) {
                    link.execute("DROP TABLE IF EXISTS " + Sql.name(staging.layout.table));
                  }
                  return link.execute(staging.createSql());
                }));
    retry.run(
        "Checking the privileges for publish on " + target.table.name,
        () ->
            server.withRollback(
                link -> {
                  if (config.publish == Publish.OVERWRITE) {
                    staging.deleteFromTarget(link, "1 = 0");
                  }
                  return staging.merge(link, mergeMode(), 0);
                }));
    held(target).check(server, retry, true);
    return staging.layout;
  }

  private void inspect(Catalog catalog, TableName table) throws SQLException {
    if (!catalog.isTransactional(table)) {
      throw new WriterException(
          "publish needs transactions, which the storage engine of " + table + " lacks");
    }
    for (String name : catalog.tablesStartingWith(table, Staging.prefix(table))) {
      if (!name.contains(jobId)) {
        LOG.warn(
            "Found the staging table {} of another job. Unless that job is still running, it was killed: DROP TABLE {}",
            name,
            Sql.name(table.sibling(name)));
      }
    }
  }

  /** A status table of the job's own, for settling lost replies where the user named none. */
  TableName privateStatusTable() {
    TableName first = stagings.get(0).target.table.name;
    TableName name = first.sibling(Staging.prefix(first) + jobId + "_log");
    toDrop.add(name);
    return name;
  }

  private Script held(Target target) {
    return new Script("the held-back preSql", heldSql, target.destination);
  }

  private WriteMode mergeMode() {
    return config.publish == Publish.OVERWRITE ? WriteMode.INSERT : config.writeMode;
  }

  /**
   * {@code written} gives what the tasks wrote for a target. Returns the rows that the targets' own
   * made it skip.
   */
  long publish(StatusTable status, Function<Target, Tally> written) {
    try {
      retry.attempt(
          "Publishing",
          () ->
              (inDoubt && server.withRollback(status::isPublished))
                  || server.borrowForScript(link -> transact(link, status, written)));
    } catch (SQLException | WriterException e) {
      throw new WriterException(
          inDoubt
              ? "publishing is in doubt: its commit was not confirmed, so the target holds either all old rows or all new"
              : "nothing was published",
          e);
    }
    return skipped;
  }

  private boolean transact(Link link, StatusTable status, Function<Target, Tally> written)
      throws SQLException {
    inDoubt = false;
    skipped = 0;
    stagings.get(0).catchUp(link);
    link.useTransactions();
    for (Staging staging : stagings) {
      for (String statement : held(staging.target).statements) {
        link.execute(statement);
      }
      if (config.publish == Publish.OVERWRITE) {
        // Without the WHERE, MatrixOne makes a new table, which lacks the grants.
        staging.deleteFromTarget(link, "1 = 1");
      }
    }
    for (Staging staging : stagings) {
      long staged = staging.count(link);
      long expected = written.apply(staging.target).gained;
      boolean mayBeFewer = config.writeMode.overwrites() && !server.info().matrixOne && staged > 0;
      if (staged > expected || (staged < expected && !mayBeFewer)) {
        throw new WriterException(
            staging.layout.table + " holds " + staged + " rows, but the tasks wrote " + expected);
      }
      skipped += staging.merge(link, mergeMode(), staged);
    }
    status.markPublished(link);
    try {
      link.commit();
    } catch (SQLException e) {
      inDoubt = !Fault.undidCommit(e);
      throw e;
    }
    return true;
  }

  void dropTables(Retry patient) {
    while (!toDrop.isEmpty()) {
      TableName table = toDrop.get(0);
      try {
        patient.run(
            "Dropping the staging table " + table,
            () -> server.transact(link -> link.execute("DROP TABLE IF EXISTS " + Sql.name(table))));
      } catch (WriterException e) {
        LOG.warn(
            "{}. Drop by hand whichever of these exist: {}", config.secrets.describe(e), toDrop);
        break;
      }
      toDrop.remove(table);
    }
  }
}
