package matrixonewriter.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import matrixonewriter.config.Destination;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/**
 * preSql under {@code publish}. From its first DELETE or TRUNCATE on it is held back for the
 * publishing transaction, which runs in the session of the earlier statements if they set anything.
 */
final class HeldSql {
  /** The statements that run at the start. */
  final List<String> early;

  private final List<String> held;
  private final Server server;
  private final boolean needsSession;
  private @Nullable TargetConnection session;

  /** Refuses SQL that cannot be atomic. */
  HeldSql(WriterConfig config, Server server) {
    this.server = server;
    List<String> all = Statements.split(config.preSql);
    int first =
        IntStream.range(0, all.size())
            .filter(index -> Statements.removesRows(all.get(index)))
            .findFirst()
            .orElse(all.size());
    early = all.subList(0, first);
    held = all.subList(first, all.size()).stream().map(Statements::keepingTable).collect(toList());
    needsSession = !held.isEmpty() && early.stream().anyMatch(Statements::setsSession);
    requireInTransaction("delete|insert|replace|update|select|with|set");
    if (needsSession
        && config.destinations.size() > 1
        && early.stream().anyMatch(sql -> Statements.setsSession(sql) && sql.contains("@table"))) {
      throw new WriterException(
          "with publish, all tables share one session, so preSql cannot set something for each @table before its first DELETE");
    }
    config.destinations.forEach(this::requireKept);
  }

  private void requireInTransaction(String verbs) {
    for (String statement : held) {
      if (!Statements.verb(statement).matches(verbs)
          || statement.matches("(?is).*\\bautocommit\\b.*")) {
        throw new WriterException(
            "with publish, preSql runs in one transaction from its first DELETE or TRUNCATE on, and this "
                + Statements.verb(statement).toUpperCase(Locale.ROOT)
                + " cannot; move it before that, or to postSql");
      }
    }
  }

  private void requireKept(Destination destination) {
    Pattern drop =
        Pattern.compile(
            "(?is).*\\btables?\\b.*(?<!\\w)(@table|"
                + Pattern.quote(destination.table.name())
                + ")(?!\\w).*");
    if (early.stream()
        .anyMatch(
            sql -> Statements.verb(sql).matches("drop|rename") && drop.matcher(sql).matches())) {
      throw new WriterException(
          "with publish, preSql may not drop or rename "
              + destination.table
              + ": a failed job could not undo that. Use publish overwrite");
    }
  }

  /** What can be checked only once the server is known. */
  void checkDialect() {
    if (server.dialect().has(Trait.SET_COMMITS)) {
      requireInTransaction("(?!set$).*");
    }
  }

  /** Runs the early statements for one table. */
  void runEarly(Destination destination, Retry retry) {
    Script script = new Script("preSql", early, destination);
    if (needsSession) {
      close();
      session = retry.run("Connecting for preSql", server::openForScript);
      script.runOn(session);
    } else {
      script.run(server, retry, connection -> {});
    }
  }

  /** Has the server parse the held statements. */
  void check(Destination destination, Retry retry) {
    // Only the early statements' session knows which tables the names mean.
    script(destination).check(server, retry, !needsSession);
  }

  /** Lends the session in which to publish. */
  <T> T withSession(TargetConnection.Work<T> work) throws SQLException {
    if (!needsSession) {
      return server.borrowForScript(work);
    }
    TargetConnection connection = requireNonNull(session);
    try {
      connection.rollback();
    } catch (SQLException e) {
      throw new WriterException(
          "the session of preSql was lost, with what it had set for the held-back statements", e);
    }
    server.requireStorage(connection);
    return work.on(connection);
  }

  /** Runs the held statements for one table. Tells whether they deleted a row. */
  boolean run(TargetConnection connection, Destination destination) throws SQLException {
    boolean deleted = false;
    for (String statement : script(destination).statements) {
      deleted |= connection.execute(statement) > 0 && Statements.removesRows(statement);
    }
    return deleted;
  }

  private Script script(Destination destination) {
    return new Script("the held-back preSql", held, destination);
  }

  /** Ends the session, which undoes a transaction that was left open. */
  void close() {
    if (session != null) {
      server.release(session);
    }
  }
}
