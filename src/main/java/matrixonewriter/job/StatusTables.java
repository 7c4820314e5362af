package matrixonewriter.job;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import matrixonewriter.config.Destination;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import org.jspecify.annotations.Nullable;

/** A job's status tables: none, or one on each server. */
final class StatusTables {
  private final Map<Server, StatusTable> byServer = new ConcurrentHashMap<>();

  /** Checks each server's table. Unless it is a dry run, creates or upgrades it as needed. */
  void open(
      TableName name,
      WriterConfig config,
      Servers servers,
      Retry retry,
      String jobId,
      boolean dryRun) {
    for (Destination destination : config.destinations) {
      Server server = servers.of(destination);
      if (!byServer.containsKey(server)) {
        StatusTable status =
            new StatusTable(
                server,
                name.orIn(destination.url.database()).orIn(destination.table.database()),
                jobId);
        status.check(retry, !dryRun);
        if (!dryRun && config.deleteMarker != null) {
          status.upgrade(retry);
        }
        byServer.put(server, status);
      }
    }
  }

  @Nullable StatusTable on(Server server) {
    return byServer.get(server);
  }

  Collection<StatusTable> all() {
    return byServer.values();
  }

  /** Adds a pending row for each task. */
  void register(List<JobTask> tasks, Retry retry) {
    for (StatusTable status : all()) {
      Map<Integer, TableName> rows = new TreeMap<>();
      tasks.stream()
          .filter(task -> task.status == status)
          .forEach(task -> rows.put(task.number, task.target.layout.table.name));
      status.register(retry, rows);
    }
  }
}
