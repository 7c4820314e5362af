package matrixonewriter.job;

import java.util.List;
import matrixonewriter.config.Destination;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The order of everything before the first row: check all that can be checked, then run preSql. */
final class Preparation {
  private static final Logger LOG = LoggerFactory.getLogger(Preparation.class);

  private final WriterConfig config;
  private final Servers servers;
  private final Targets targets;
  private final Retry retry;

  Preparation(WriterConfig config, Servers servers, Targets targets, Retry retry) {
    this.config = config;
    this.servers = servers;
    this.targets = targets;
    this.retry = retry;
  }

  /** Tables that preSql may create or change are checked after it. */
  void run(@Nullable Publisher publisher) {
    List<String> preSql = publisher == null ? config.preSql : publisher.preSql.early;
    boolean checkFirst = !Statements.mayChangeTables(preSql);
    if (checkFirst) {
      checkTables(publisher, config.createTable);
    }
    for (Destination destination : targets.destinations()) {
      if (publisher == null) {
        new Script("preSql", preSql, destination)
            .run(servers.of(destination), retry, connection -> {});
      } else {
        publisher.preSql.runEarly(destination, retry);
      }
    }
    if (!checkFirst) {
      checkTables(publisher, true);
    }
    if (!preSql.isEmpty()) {
      targets.all().forEach(Target::afterPreSql);
    }
  }

  private void checkTables(@Nullable Publisher publisher, boolean mayBeNew) {
    if (config.createTable) {
      targets.create(false);
    }
    if (mayBeNew) {
      servers.all().forEach(Server::noteNewTables);
    }
    targets.check(publisher);
  }

  /** The same checks, and the syntax of the user's SQL, with nothing changed. */
  void dryRun() {
    boolean complete = !config.createTable && !Statements.mayChangeTables(config.preSql);
    for (Destination destination : targets.destinations()) {
      Server server = servers.of(destination);
      new Script("preSql", config.preSql, destination).check(server, retry, complete);
      new Script("postSql", config.postSql, destination)
          .check(server, retry, complete && !Statements.mayChangeTables(config.postSql));
    }
    if (config.createTable) {
      targets.create(true);
    } else if (complete) {
      targets.check(null);
    } else {
      LOG.warn("The tables were not checked, because preSql may create or change them");
    }
  }
}
