package matrixonewriter.reader;

import java.util.ArrayList;
import java.util.List;
import matrixonewriter.config.TableName;
import matrixonewriter.ddl.TableDdl;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.source.SourceTable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out {@code createTable} for one table of a job. */
final class TableCreator {
  private static final Logger LOG = LoggerFactory.getLogger(TableCreator.class);

  private TableCreator() {}

  /** Logs the statements that the table needs, and runs them unless {@code dryRun}. */
  static void run(Server server, Retry retry, TableName name, SourceTable source, boolean dryRun) {
    TableDdl ddl = new TableDdl(source, name, server.dialect());
    List<String> statements =
        retry.run(
            "Looking for " + name,
            () ->
                server.withRollback(connection -> {
                  Catalog catalog = new Catalog(connection, server.info());
                  if (catalog.exists(name)) {
                    return ddl.extend(catalog.describe(name));
                  }
                  List<String> all = new ArrayList<>();
                  if (!catalog.hasDatabase(name.database())) {
                    all.add(TableDdl.createDatabase(name.database()));
                  }
                  all.add(ddl.create());
                  source
                      .table
                      .visibleForeignKeys()
                      .forEach(key -> leave(name, "foreign key " + key.name));
                  return all;
                }));
    ddl.left().forEach(what -> leave(name, what));
    for (String sql : statements) {
      LOG.info("createTable {}:\n{}", dryRun ? "would run" : "runs", sql);
      if (!dryRun) {
        retry.run(
            "createTable for " + name,
            () ->
                server.borrowForScript(connection -> {
                  for (String setting : TableDdl.SESSION) {
                    connection.execute(setting);
                  }
                  return connection.execute(sql);
                }));
      }
    }
  }

  private static void leave(TableName name, String what) {
    LOG.warn("createTable leaves out of {}: {}", name, what);
  }
}
