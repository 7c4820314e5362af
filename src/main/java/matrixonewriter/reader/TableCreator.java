package matrixonewriter.reader;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.List;
import matrixonewriter.config.TableName;
import matrixonewriter.ddl.Additions;
import matrixonewriter.ddl.AlterStep;
import matrixonewriter.ddl.Behaviour;
import matrixonewriter.ddl.Counters;
import matrixonewriter.ddl.TableCreation;
import matrixonewriter.ddl.TableDdl;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceTable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out {@code createTable} for one table of a job. */
final class TableCreator {
  private static final Logger LOG = LoggerFactory.getLogger(TableCreator.class);

  private final Server server;
  private final TableDdl ddl;
  private final boolean dryRun;

  private TableCreator(Server server, TableDdl ddl, boolean dryRun) {
    this.server = server;
    this.ddl = ddl;
    this.dryRun = dryRun;
  }

  /** Logs the statements that the table needs, and runs them unless {@code dryRun}. */
  static void run(Server server, Retry retry, TableName name, SourceTable source, boolean dryRun) {
    TableCreator creator =
        new TableCreator(server, new TableDdl(source, name, server.dialect(), false), dryRun);
    for (Finding finding : retry.run("createTable for " + name, creator::createOrExtend)) {
      LOG.warn(
          "createTable {} {}: {}{}{}",
          finding.kind.copied ? "changes the behaviour of" : "leaves out of",
          name,
          finding.kind.label,
          finding.part.isEmpty() ? "" : ": " + finding.part,
          finding.detail.isEmpty() ? "" : " (" + finding.detail + ")");
    }
  }

  private List<Finding> createOrExtend() throws SQLException {
    if (!ask(catalog -> catalog.exists(ddl.target))) {
      return create();
    }
    Catalog.Entry stored = ask(catalog -> catalog.entry(ddl.target));
    if (!dryRun && !Additions.columns(ddl, stored.table).isEmpty()) {
      new TableCreation(ddl, this::execute).tryExpressions();
    }
    for (AlterStep step : Additions.columns(ddl, stored.table)) {
      step.run(stored, statements -> run(statements.get(0)));
    }
    return Behaviour.of(ddl, ask(catalog -> catalog.entry(ddl.target))).stream()
        .filter(finding -> finding.kind.isOfColumn() && !stored.table.hasColumn(finding.part))
        .collect(toList());
  }

  private List<Finding> create() throws SQLException {
    if (!ask(catalog -> catalog.hasDatabase(ddl.target.database()))) {
      run(TableDdl.createDatabase(ddl.target.database()));
    }
    if (!dryRun) {
      new TableCreation(ddl, this::execute).create();
    }
    log(ddl.create());
    if (!dryRun && ddl.createLeavesCountersLow()) {
      Table stored = ask(catalog -> catalog.describe(ddl.target));
      inSession(connection -> new Counters().raise(connection, ddl, stored));
    }
    List<Finding> findings = Behaviour.of(ddl, null);
    ddl.source
        .table
        .visibleForeignKeys()
        .forEach(key ->
            findings.add(
                new Finding(
                    Finding.Kind.FOREIGN_KEY, ddl.target, key.name, "a job moves one table")));
    return findings;
  }

  private interface Question<T> {
    T to(Catalog catalog) throws SQLException;
  }

  private <T> T ask(Question<T> question) throws SQLException {
    return server.withRollback(connection -> question.to(new Catalog(connection, server.info())));
  }

  private void run(String sql) throws SQLException {
    log(sql);
    if (!dryRun) {
      execute(singletonList(sql));
    }
  }

  private void log(String sql) {
    LOG.info("createTable {}:\n{}", dryRun ? "would run" : "runs", sql);
  }

  private void execute(List<String> statements) throws SQLException {
    inSession(connection -> {
      connection.useTransactions();
      connection.executeAll(statements);
      connection.commit();
      return true;
    });
  }

  private void inSession(TargetConnection.Work<?> work) throws SQLException {
    server.borrowForScript(connection -> {
      connection.executeAll(TableDdl.SESSION);
      return work.on(connection);
    });
  }
}
