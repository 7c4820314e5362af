package matrixonewriter.write;

import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.send.Action;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Route;
import matrixonewriter.send.Routes;
import matrixonewriter.send.Rows;
import matrixonewriter.send.Transfer;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Privileges;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import org.jspecify.annotations.Nullable;

/** Tries each kind of action through a scratch table, once and with no rows. */
final class ScratchTrial {
  private final Server server;
  private final Layout layout;
  private final Privileges privileges;
  private final Routes routes;

  /** For each kind that was tried, why it failed, if it did. */
  private final Map<Action.Kind, Optional<String>> obstacles = new ConcurrentHashMap<>();

  ScratchTrial(Server server, Retry retry, Routes routes) {
    this.server = server;
    this.routes = routes;
    layout = routes.layout;
    privileges = new Privileges(server, retry);
  }

  @Nullable String obstacleToInserts() {
    return obstacle(Action.insert(new int[0]));
  }

  @Nullable String obstacle(Action action) {
    return obstacles
        .computeIfAbsent(action.kind, kind -> Optional.ofNullable(attempt(action)))
        .orElse(null);
  }

  private @Nullable String attempt(Action action) {
    TableName table = layout.table.name;
    String proof = action.kind + " through a scratch table in " + table.database();
    SQLException failure =
        server.provenTrials.contains(proof)
            ? null
            : privileges.failureOf(
                "Trying a scratch table for " + table,
                connection -> {
                  if (routes.lock != null) {
                    routes.lock.beforeLoad(connection);
                  }
                  new Transfer(connection, routes, Route.SCRATCH, false, new Rows(0))
                      .sendThroughScratch(action);
                });
    if (failure == null) {
      server.provenTrials.add(proof);
      return null;
    }
    return "no scratch table can be used"
        + (Fault.of(failure) == Fault.DENIED
            ? " without " + privileges.grantForScratch(table)
            : ": " + WriterException.describe(failure));
  }
}
