package matrixonewriter.migration;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.TableDdl;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.server.StopSignal;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.SourceNames;
import matrixonewriter.source.StaleSnapshotException;
import org.jspecify.annotations.Nullable;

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
  final TableRecords records;
  final Retry retry;

  /** Raised once the server has stayed away, so that each other table does not wait for it anew. */
  private final StopSignal unreachable = new StopSignal();

  private volatile Server server;
  private boolean entered;

  /** Those besides the one of --to, for other schemas of the source. */
  private volatile List<String> otherDatabases = emptyList();

  /** Logs in. The database need not exist. */
  public TargetDatabase(TargetLogin login) {
    this.login = login;
    checkpoints = new Checkpoints(login.table(Checkpoints.TABLE));
    progress = new CopyProgress(login.table(CopyProgress.TABLE));
    records = new TableRecords(login.table(TableRecords.TABLE));
    server = Server.connect(login.login().outsideDatabase());
    retry = new Retry(PATIENCE, server.secrets, unreachable);
  }

  Server server() {
    return server;
  }

  void useOtherDatabases(List<String> databases) {
    otherDatabases = databases;
  }

  private List<String> databases() {
    return Stream.concat(Stream.of(login.database), otherDatabases.stream()).collect(toList());
  }

  private List<String> missingDatabases(TargetConnection connection) throws SQLException {
    List<String> missing = new ArrayList<>();
    for (String database : databases()) {
      if (!catalog(connection).hasDatabase(database)) {
        missing.add(database);
      }
    }
    return missing;
  }

  /** A statement for each database that is missing. */
  List<String> databaseDdl(TargetConnection connection) throws SQLException {
    return missingDatabases(connection).stream().map(TableDdl::createDatabase).collect(toList());
  }

  /** Creates the databases that are missing, and logs in to the one of --to. */
  void enter() {
    if (!read("Looking for " + login.database, this::databaseDdl).isEmpty()) {
      ensure("Creating the database", this::databaseDdl);
    }
    if (!entered) {
      server.close();
      server = Server.connect(login.login());
      entered = true;
    }
    server.noteNewTables();
  }

  /** The table that has this {@link SourceNames#label}. */
  TableName table(String label) {
    return SourceNames.place(label, login.database, otherDatabases);
  }

  /** A table, in SQL. */
  String name(String table) {
    return Sql.name(table(table));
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
    return run(what, () -> atLength(work));
  }

  private <T> T atLength(TargetConnection.Work<T> work) throws SQLException {
    return server.borrow(connection ->
        connection.atLength(patient -> {
          T result = work.on(patient);
          patient.commit();
          return result;
        }));
  }

  /**
   * Runs statements as one transaction. An error that is not transient is the caller's to judge.
   */
  void execute(List<String> statements) throws SQLException {
    try {
      retry.attempt(
          "Changing a table",
          () ->
              atLength(connection -> {
                connection.executeAll(statements);
                return true;
              }));
    } finally {
      server.noteNewTables();
    }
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

  /** The labels of all tables and views, in lower case. */
  Set<String> tables() {
    return read(
        "Listing tables",
        connection -> {
          Set<String> labels = new HashSet<>();
          List<String> present = databases();
          present.removeAll(missingDatabases(connection));
          for (String database : present) {
            for (List<@Nullable String> row :
                connection.query("SHOW TABLES FROM " + Sql.name(database))) {
              String name = String.valueOf(row.get(0));
              if (database.equals(login.database)) {
                labels.add(name.toLowerCase(Locale.ROOT));
              }
              if (otherDatabases.contains(database)) {
                labels.add((database + "." + name).toLowerCase(Locale.ROOT));
              }
            }
          }
          return labels;
        });
  }

  Map<String, Checkpoints.Checkpoint> readCheckpoints() {
    return readCheckpoints(tables());
  }

  Map<String, Checkpoints.Checkpoint> readCheckpoints(Set<String> tables) {
    return tables.contains(Checkpoints.TABLE)
        ? read("Reading checkpoints", checkpoints::all)
        : emptyMap();
  }

  /** The commands' own tables, each with its CREATE TABLE. */
  Map<String, String> ownTables() {
    Map<String, String> own = new LinkedHashMap<>();
    own.put(Checkpoints.TABLE, checkpoints.createSql());
    own.put(CopyProgress.TABLE, progress.createSql());
    own.put(TableRecords.TABLE, records.createSql());
    own.put(RememberedChoices.TABLE, RememberedChoices.createSql(name(RememberedChoices.TABLE)));
    own.put(RunHistory.TABLE, RunHistory.createSql(name(RunHistory.TABLE)));
    return own;
  }

  /** The commands' own tables that have rows for each copied table. */
  List<String> tablesByLabel() {
    return asList(name(Checkpoints.TABLE), name(CopyProgress.TABLE), name(TableRecords.TABLE));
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
