package matrixonewriter.job;

import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import matrixonewriter.config.Destination;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.reader.ReaderSchema;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.value.DateFormats;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A job's tables, each once however often the job names it. */
final class Targets {
  private static final Logger LOG = LoggerFactory.getLogger(Targets.class);

  private final WriterConfig config;
  private final ReaderSchema reader;
  private final DateFormats dates;
  private final Servers servers;
  private final Retry retry;
  private final Map<List<Object>, Destination> destinations = new LinkedHashMap<>();
  private final Map<List<Object>, Target> checked = new LinkedHashMap<>();

  Targets(
      WriterConfig config, ReaderSchema reader, DateFormats dates, Servers servers, Retry retry) {
    this.config = config;
    this.reader = reader;
    this.dates = dates;
    this.servers = servers;
    this.retry = retry;
    config.destinations.forEach(
        destination -> destinations.putIfAbsent(identity(destination), destination));
  }

  private static List<Object> identity(Destination destination) {
    return asList(destination.url, destination.table.database(), destination.table.name());
  }

  Collection<Destination> destinations() {
    return destinations.values();
  }

  /** Empty until {@link #check} has run. */
  Collection<Target> all() {
    return checked.values();
  }

  Target of(Destination destination) {
    return requireNonNull(checked.get(identity(destination)));
  }

  void create(boolean dryRun) {
    destinations().forEach(table -> reader.createOrExtend(servers.of(table), retry, table, dryRun));
  }

  /** Checks each table's columns and privileges, and picks its route, or its staging table's. */
  void check(@Nullable Publisher publisher) {
    List<String> columns = config.columns;
    for (Destination destination : destinations()) {
      Server server = servers.of(destination);
      Catalog.Entry entry =
          retry.run(
              "Checking table " + destination.table,
              () ->
                  server.withRollback(connection ->
                      new Catalog(connection, server.info()).entry(destination.table)));
      // As in mysqlwriter, "*" means the columns of the first table.
      columns = columns.isEmpty() ? reader.wildcardColumns(entry.table) : columns;
      Target target = new Target(destination, server, retry, entry, columns, config, dates);
      reader.checkInto(target.listedColumns());
      checked.put(identity(destination), target);
    }
    Set<String> logged = new HashSet<>();
    for (Target target : all()) {
      if (publisher == null) {
        target.open();
      } else {
        target.open(publisher.stage(target, all()));
      }
      String route = target.sink().plan.routes.description;
      if (logged.add(route)) {
        LOG.info(
            "Table {}, writeMode {}: sending by {}",
            target.layout.table.name,
            config.options.writeMode,
            config.secrets.hide(route));
      }
    }
  }
}
