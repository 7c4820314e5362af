package matrixonewriter.job;

import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import matrixonewriter.config.Destination;
import matrixonewriter.config.JdbcUrl;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.SessionZone;
import matrixonewriter.server.StopSignal;
import matrixonewriter.source.ReaderSchema;
import matrixonewriter.value.Codecs;
import matrixonewriter.value.DateFormats;
import matrixonewriter.write.TableWriter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Everything before the first row: logging in, checking the tables, staging, status tables and
 * preSql.
 */
final class Setup {
  private static final Logger LOG = LoggerFactory.getLogger(Setup.class);

  /** Long enough for a blip, and short enough that a mistyped host is soon reported. */
  private static final Duration LOGIN_PATIENCE = Duration.ofSeconds(10);

  final Map<JdbcUrl, Server> servers = new LinkedHashMap<>();

  /** Each table once, however often the job names it. */
  final List<Target> targets = new ArrayList<>();

  final Map<Server, StatusTable> statusTables = new ConcurrentHashMap<>();
  @Nullable Publisher publisher;

  private final WriterConfig config;
  private final ReaderSchema reader;
  private final DateFormats dates;
  private final Retry retry;
  private final String jobId;
  private final Map<List<Object>, Destination> tables = new LinkedHashMap<>();
  private final Map<Destination, Target> targetOf = new HashMap<>();
  private final Map<Target, RouteProbe> routes = new HashMap<>();

  Setup(WriterConfig config, ReaderSchema reader, DateFormats dates, Retry retry, String jobId) {
    this.config = config;
    this.reader = reader;
    this.dates = dates;
    this.retry = retry;
    this.jobId = jobId;
    for (Destination destination : config.destinations) {
      servers.computeIfAbsent(destination.url, url -> new Server(config, url));
      tables.putIfAbsent(identity(destination), destination);
    }
  }

  private static List<Object> identity(Destination destination) {
    return asList(destination.url, destination.table.database(), destination.table.name());
  }

  void connect(StopSignal stop) {
    reader.check();
    publisher =
        config.publish == null ? null : new Publisher(config, servers.values(), retry, jobId);
    for (Server server : servers.values()) {
      server.connect(new Retry(LOGIN_PATIENCE, config.secrets, stop));
      LOG.info("Job {} writes to {}, version {}", jobId, server, server.info().version);
    }
  }

  /**
   * Checks all that it can, and then runs preSql. Tables that preSql may create are checked after
   * it.
   */
  void prepare() {
    List<String> preSql = publisher == null ? config.preSql : publisher.earlySql;
    boolean checkFirst = !Statements.mayChangeTables(preSql);
    if (config.statusTable != null) {
      checkStatusTables(config.statusTable, true);
    }
    if (checkFirst) {
      checkTables(publisher);
    }
    for (Destination destination : tables.values()) {
      new Script("preSql", preSql, destination).run(serverOf(destination), retry, link -> true);
    }
    if (!checkFirst) {
      checkTables(publisher);
    }
    if (publisher != null && config.statusTable == null) {
      checkStatusTables(publisher.privateStatusTable(), true);
    }
  }

  /** The same checks, and the syntax of the user's SQL, with nothing changed. */
  void dryRun() {
    boolean complete = !Statements.mayChangeTables(config.preSql);
    if (config.statusTable != null) {
      checkStatusTables(config.statusTable, false);
    }
    for (Destination destination : tables.values()) {
      new Script("preSql", config.preSql, destination)
          .check(serverOf(destination), retry, complete);
      new Script("postSql", config.postSql, destination)
          .check(
              serverOf(destination),
              retry,
              complete && !Statements.mayChangeTables(config.postSql));
    }
    if (config.createTable) {
      tables.values().forEach(table -> reader.createOrExtend(serverOf(table), retry, table, true));
    } else if (complete) {
      checkTables(null);
    } else {
      LOG.warn("The tables were not checked, because preSql may create or change them");
    }
  }

  private void checkStatusTables(TableName name, boolean create) {
    Set<Server> checked = new HashSet<>();
    for (Destination destination : tables.values()) {
      if (checked.add(serverOf(destination))) {
        StatusTable status =
            new StatusTable(
                serverOf(destination),
                name.orIn(destination.url.database()).orIn(destination.table.database()),
                jobId);
        status.check(retry, create);
        statusTables.put(status.server, status);
      }
    }
  }

  private void checkTables(@Nullable Publisher staging) {
    Map<Server, Codecs> codecs = new HashMap<>();
    servers
        .values()
        .forEach(
            server ->
                codecs.put(
                    server,
                    new Codecs(
                        server.info().dialect,
                        config.decimalComma,
                        dates,
                        new SessionZone(server, retry)::offsetSeconds)));
    Set<String> logged = new HashSet<>();
    for (Destination destination : tables.values()) {
      Server server = serverOf(destination);
      if (config.createTable) {
        reader.createOrExtend(server, retry, destination, false);
      }
      // As in mysqlwriter, "*" means the columns of the first table.
      List<String> columns = targets.isEmpty() ? config.columns : targets.get(0).layout.listed;
      Target target =
          new Target(
              destination,
              server,
              columns,
              reader,
              config,
              requireNonNull(codecs.get(server)),
              retry);
      RouteProbe route = target.route(staging == null ? target.layout : staging.stage(target));
      targets.add(target);
      targetOf.put(destination, target);
      routes.put(target, route);
      if (logged.add(route.description)) {
        LOG.info(
            "Table {}, writeMode {}: sending by {}",
            target.table.name,
            config.writeMode,
            config.secrets.hide(route.description));
      }
    }
  }

  private Server serverOf(Destination destination) {
    return requireNonNull(servers.get(destination.url));
  }

  Target target(Destination destination) {
    return requireNonNull(targetOf.get(tables.get(identity(destination))));
  }

  TableWriter outlet(Target target) {
    return requireNonNull(routes.get(target)).outlet;
  }
}
