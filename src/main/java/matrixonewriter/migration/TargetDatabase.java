package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;
import static java.util.Collections.emptySet;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.TableDdl;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.server.StopSignal;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.StaleSnapshotException;

/**
 * The database that a command fills, and the ways in which it works on it. Work is repeated through
 * transient faults, so all of it must be safe to do twice.
 */
public final class TargetDatabase implements AutoCloseable {
  /** Outlasts a server's restart. */
  static final Duration PATIENCE = Duration.ofMinutes(10);

  final TargetLogin login;
  final Checkpoints checkpoints;
  final CopyProgress progress;
  final Retry retry;

  /** Raised once the server has stayed away, so that each other table does not wait for it anew. */
  private final StopSignal unreachable = new StopSignal();

  private Server server;
  private boolean exists;

  /** Logs in. The database need not exist. */
  public TargetDatabase(TargetLogin login) {
    this.login = login;
    checkpoints = new Checkpoints(login.table(Checkpoints.TABLE));
    progress = new CopyProgress(login.table(CopyProgress.TABLE));
    server = Server.connect(login.login().outsideDatabase());
    retry = new Retry(PATIENCE, server.secrets, unreachable);
    exists = read("Looking for " + login.database, this::databaseDdl).isEmpty();
  }

  Server server() {
    return server;
  }

  private List<String> databaseDdl(TargetConnection connection) throws SQLException {
    return catalog(connection).hasDatabase(login.database)
        ? emptyList()
        : singletonList(TableDdl.createDatabase(login.database));
  }

  boolean exists() {
    return exists;
  }

  /** Creates the database if it is missing, and logs in to it. */
  void enter() {
    if (!exists) {
      ensure("Creating the database", this::databaseDdl);
      exists = true;
    }
    server.close();
    server = Server.connect(login.login());
    server.noteNewTables();
  }

  /** A table, in SQL. */
  String name(String table) {
    return Sql.name(login.table(table));
  }

  Catalog catalog(TargetConnection connection) {
    return new Catalog(connection, server.info());
  }

  /** One short transaction. */
  <T> T transact(String what, TargetConnection.Work<T> work) {
    return run(what, () -> server.transact(work));
  }

  /** One transaction whose statements may take hours. */
  <T> T transactAtLength(String what, TargetConnection.Work<T> work) {
    return run(
        what,
        () ->
            server.borrow(connection ->
                connection.atLength(patient -> {
                  T result = work.on(patient);
                  patient.commit();
                  return result;
                })));
  }

  /** Queries that change nothing. */
  <T> T read(String what, TargetConnection.Work<T> work) {
    return run(what, () -> server.withRollback(work));
  }

  /**
   * Runs the DDL that {@code missing} gives. If that fails but is no longer missing, another run or
   * a commit without a reply has done it.
   */
  void ensure(String what, TargetConnection.Work<List<String>> missing) {
    try {
      transactAtLength(
          what,
          connection -> {
            for (String sql : missing.on(connection)) {
              connection.execute(sql);
              connection.commit();
            }
            return true;
          });
    } catch (WriterException e) {
      if (!read(what, missing).isEmpty()) {
        throw e;
      }
    }
    server.noteNewTables();
  }

  <T> T run(String what, Retry.Attempt<T> attempt) {
    try {
      return retry.run(what, attempt);
    } catch (WriterException e) {
      noteFailure(e);
      throw e;
    }
  }

  void noteFailure(Throwable failure) {
    Throwable cause = WriterException.causeOfKind(failure, SQLException.class);
    if (!(failure instanceof StaleSnapshotException)
        && cause != null
        && Fault.isConnectionLost((SQLException) cause)) {
      unreachable.raise(failure);
    }
  }

  /** The database's tables, in lower case. */
  Set<String> tables() {
    if (!exists) {
      return emptySet();
    }
    return read(
            "Listing tables",
            connection -> connection.query("SHOW TABLES FROM " + Sql.name(login.database)))
        .stream()
        .map(row -> String.valueOf(row.get(0)).toLowerCase(Locale.ROOT))
        .collect(toSet());
  }

  Map<String, Checkpoints.Checkpoint> readCheckpoints() {
    return tables().contains(Checkpoints.TABLE)
        ? read("Reading checkpoints", checkpoints::all)
        : emptyMap();
  }

  long count(String table) {
    return read("Counting rows", connection -> count(connection, table));
  }

  long count(TargetConnection connection, String table) throws SQLException {
    return connection.atLength(
        patient -> patient.queryNumber("SELECT COUNT(*) FROM " + name(table)));
  }

  @Override
  public void close() {
    server.close();
  }
}
