package matrixonewriter.migration;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import matrixonewriter.datax.EmbeddedJob;
import matrixonewriter.reader.SourceLogin;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.server.StopSignal;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.TargetLogin;
import org.jspecify.annotations.Nullable;

/** The two ends of one run of a command, and the ways in which it works on them. */
public final class Session implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  final SourceLogin source;
  final TargetLogin target;
  final Checkpoints checkpoints;
  final Server server;
  private final @Nullable Path rejectDir;
  private final Retry retry;

  /** Logs in to the target. */
  public Session(SourceLogin source, TargetLogin target, @Nullable Path rejectDir) {
    this.source = source;
    this.target = target;
    this.rejectDir = rejectDir;
    checkpoints = new Checkpoints(target);
    retry = new Retry(PATIENCE, target.config(target.parameter("t")).secrets, new StopSignal());
    server = target.connectOutsideDatabase();
  }

  /** A table of the target, in SQL. */
  String name(String table) {
    return Sql.name(target.table(table));
  }

  /** One short transaction, repeated through transient faults. */
  <T> T transact(String what, TargetConnection.Work<T> work) {
    return retry.run(what, () -> server.transact(work));
  }

  /** Queries that change nothing, repeated through transient faults. */
  <T> T read(String what, TargetConnection.Work<T> work) {
    return retry.run(what, () -> server.withRollback(work));
  }

  /** One transaction whose statements may take hours. */
  <T> T transactAtLength(String what, TargetConnection.Work<T> work) {
    return retry.run(
        what,
        () ->
            server.borrowForScript(
                connection -> {
                  connection.useTransactions();
                  T result = work.on(connection);
                  connection.commit();
                  return result;
                }));
  }

  /** Records that a table must be read whole, whatever other runs have recorded. */
  void reopen(String table) {
    transact(
        "Recording that " + table + " is incomplete",
        connection -> {
          checkpoints.reopen(connection, table, checkpoints.of(connection, table).revision);
          return true;
        });
  }

  Table describe(String table) {
    return read(
        "Describing " + table,
        connection -> new Catalog(connection, server.info()).describe(target.table(table)));
  }

  /** The target database's tables, in lower case. */
  static Set<String> tables(TargetConnection connection, String database) throws SQLException {
    return connection.query("SHOW TABLES FROM " + Sql.name(database)).stream()
        .map(row -> String.valueOf(row.get(0)).toLowerCase(Locale.ROOT))
        .collect(toSet());
  }

  /** Without the WHERE, MatrixOne would make a new table, which lacks the grants. */
  long empty(TargetConnection connection, String table) throws SQLException {
    return connection.execute("DELETE FROM " + name(table) + " WHERE 1 = 1");
  }

  static long count(TargetConnection connection, String from) throws SQLException {
    return Long.parseLong(connection.queryRow("SELECT COUNT(*) FROM " + from).get(0));
  }

  /** The writer's parameters for loading these columns. */
  Map<String, Object> parameter(String table, List<String> columns) {
    Map<String, Object> parameter = target.parameter(table);
    parameter.put("column", columns.stream().map(Sql::name).collect(toList()));
    parameter.put("emptyAsNull", false);
    if (rejectDir != null) {
      parameter.put("rejectDir", rejectDir.toAbsolutePath().toString());
    }
    return parameter;
  }

  /** Loads the queries' rows into a table, and gives their number. Any rejected row fails it. */
  long load(String table, List<String> columns, List<String> queries, TableResult result) {
    long before = result.read.sum();
    EmbeddedJob.run(
        source, queries, target.config(parameter(table, columns)), result.read, result::reject);
    result.failIfRejected();
    return result.read.sum() - before;
  }

  @Override
  public void close() {
    server.close();
  }
}
