package matrixonewriter.job;

import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.List;
import matrixonewriter.config.Destination;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Privileges;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.TargetConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** preSql or postSql for one table. Its text is never logged, since SQL can hold credentials. */
final class Script {
  private static final Logger LOG = LoggerFactory.getLogger(Script.class);

  private final String key;
  private final Destination destination;
  final List<String> statements;

  Script(String key, List<String> statements, Destination destination) {
    this.key = key;
    this.destination = destination;
    this.statements =
        statements.stream()
            .map(sql -> sql.replace("@table", destination.written))
            .collect(toList());
  }

  /**
   * Runs in autocommit on a connection of its own. Only connecting and {@code first} are ever
   * repeated.
   */
  void run(Server server, Retry retry, Privileges.Trial first) {
    if (!statements.isEmpty()) {
      retry.run(
          "Connecting for " + key,
          () ->
              server.borrowForScript(connection -> {
                first.run(connection);
                runOn(connection);
                return true;
              }));
    }
  }

  void runOn(TargetConnection connection) {
    LOG.info("Running {} for {}", key, destination.table);
    for (int index = 0; index < statements.size(); index++) {
      try {
        connection.execute(statements.get(index));
      } catch (SQLException e) {
        throw failure(
            index,
            Fault.isConnectionLost(e)
                ? "lost its connection, and may or may not have run"
                : "failed",
            e);
      }
    }
  }

  /**
   * Has the server parse each statement without running it. {@code complete} says that its tables
   * exist by now.
   */
  void check(Server server, Retry retry, boolean complete) {
    for (int index = 0; index < statements.size(); index++) {
      for (String statement : Statements.split(statements.subList(index, index + 1))) {
        try {
          retry.attempt(
              "Checking " + key,
              () ->
                  server.withRollback(connection -> {
                    connection.update("PREPARE datax_check FROM ?", statement);
                    return connection.execute("DEALLOCATE PREPARE datax_check");
                  }));
        } catch (SQLException e) {
          // Other errors only say that such a statement cannot be prepared.
          Fault fault = Fault.of(e);
          if (String.valueOf(e.getMessage()).contains("SQL syntax")
              || fault == Fault.DENIED
              || (complete && fault == Fault.MISSING_TABLE)) {
            throw failure(index, "cannot run", e);
          }
        }
      }
    }
  }

  private WriterException failure(int index, String what, SQLException cause) {
    return new WriterException(
        "statement " + (index + 1) + " of " + key + " for " + destination.table + " " + what,
        cause);
  }
}
