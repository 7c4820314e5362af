package matrixonewriter.job;

import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import matrixonewriter.commit.Committer;
import matrixonewriter.commit.StagedTable;
import matrixonewriter.config.Publish;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.write.RowCounts;
import matrixonewriter.write.SinkRuntime;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An all-or-nothing load: staging tables, and the one transaction that moves their rows on. */
final class Publisher {
  private static final Logger LOG = LoggerFactory.getLogger(Publisher.class);

  private static final String MARK = "__datax_staging_";

  /** What is left of a name's 64 characters after the mark, the job id and a number. */
  private static final int STEM_LENGTH = 20;

  final HeldSql preSql;
  private final WriterConfig config;
  private final Publish publish;
  private final Server server;
  private final Retry retry;

  private final String jobId;

  private final Map<StagedTable, Target> staged = new LinkedHashMap<>();

  private final List<TableName> toDrop = new CopyOnWriteArrayList<>();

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

    preSql = new HeldSql(config, server);
  }

  /** Proves the privileges for publishing to the target, and creates its staging table. */
  StagedTable stage(Target target, Collection<Target> all) {
    TableName table = target.layout.table.name;
    TableName name = table.sibling(prefix(table) + jobId + "_" + staged.size());
    warnOfLeftovers(table);
    toDrop.add(name);
    StagedTable staging =
        new StagedTable(
            server,
            retry,
            SinkRuntime.ofThisJvm(),
            target.table,
            publish,
            name,
            all.stream().map(one -> one.layout.table.name).collect(toSet()));
    preSql.check(target.destination, retry);
    staged.put(staging, target);
    return staging;
  }

  /** How the names of a table's staging tables begin, whichever job made them. */
  private static String prefix(TableName table) {
    return table.name().substring(0, Math.min(table.name().length(), STEM_LENGTH)) + MARK;
  }

  private void warnOfLeftovers(TableName table) {
    for (String name :
        retry.run(
            "Looking for staging tables",
            () ->
                server.withRollback(connection ->
                    new Catalog(connection, server.info())
                        .tablesStartingWith(table, prefix(table))))) {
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
    TableName first = staged.keySet().iterator().next().name();
    TableName name = first.sibling(prefix(first) + jobId + "_log");
    toDrop.add(name);
    return name;
  }

  /**
   * {@code written} gives what the tasks wrote for a target. Returns the change to those counts.
   */
  RowCounts publish(StatusTable status, Function<Target, RowCounts> written) {
    staged.forEach((table, target) -> table.addWritten(written.apply(target)));
    Committer committer =
        new Committer(server, new ArrayList<>(staged.keySet()), new Transaction(status));
    try {
      return committer.commit("Publishing", retry);
    } catch (SQLException | WriterException e) {
      throw new WriterException(
          committer.isInDoubt()
              ? "publishing is in doubt: its commit was not confirmed, so the target holds either all old rows or all new"
              : "nothing was published",
          e);
    } finally {
      preSql.close();
    }
  }

  /** The held-back preSql, the guard against an empty source, and the status rows. */
  private final class Transaction implements Committer.Host {
    private final StatusTable status;
    private final Set<StagedTable> clearedByPreSql = new HashSet<>();

    Transaction(StatusTable status) {
      this.status = status;
    }

    @Override
    public <T> T withConnection(TargetConnection.Work<T> work) throws SQLException {
      return preSql.withSession(work);
    }

    @Override
    public void begin(TargetConnection connection) throws SQLException {
      clearedByPreSql.clear();
      for (Map.Entry<StagedTable, Target> table : staged.entrySet()) {
        if (preSql.run(connection, table.getValue().destination)) {
          clearedByPreSql.add(table.getKey());
        }
      }
    }

    @Override
    public void applied(TargetConnection connection, StagedTable table, Committer.Result result)
        throws SQLException {
      if ((result.removedRows || clearedByPreSql.contains(table))
          && result.staged == 0
          && !config.allowEmpty) {
        throw new WriterException(
            "the job would remove rows and has none to put into "
                + table.name()
                + ": its source was empty, or every row was rejected. Set allowEmpty to true if that is meant");
      }
      status.addPublishedDeletes(connection, table.name(), result.change.deleted);
    }

    @Override
    public void mark(TargetConnection connection) throws SQLException {
      status.markPublished(connection);
    }

    @Override
    public boolean isMarked(TargetConnection connection) throws SQLException {
      return status.isPublished(connection);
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
        if (staged.isEmpty()
            && e.getCause() instanceof SQLException
            && Fault.of((SQLException) e.getCause()) == Fault.DENIED) {
          // No table is made for a user who may not drop it.
          break;
        }
        LOG.warn(
            "{}. Drop by hand whichever of these exist: {}", config.secrets.describe(e), toDrop);
        break;
      }
      toDrop.remove(table);
    }
  }
}
