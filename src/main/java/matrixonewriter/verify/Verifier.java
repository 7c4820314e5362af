package matrixonewriter.verify;

import static java.util.Collections.emptyList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TableFeatures;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.StopSignal;
import matrixonewriter.server.Threads;
import matrixonewriter.source.Choices;
import matrixonewriter.source.ChosenTables;
import matrixonewriter.source.Snapshot;
import matrixonewriter.source.Source;
import matrixonewriter.source.SourceNames;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.StaleSnapshotException;

/** Pairs a source's tables with the target's by name, and compares several at once. */
public final class Verifier implements AutoCloseable {
  /** Each takes one connection to each side. */
  private static final int TABLES_AT_ONCE = 4;

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final Source source;
  private final Server target;
  private final String database;
  private final Retry retry;
  private final BooleanSupplier caughtUp;

  /** One for each table at work, since several connections may not be able to share an instant. */
  private final Queue<Snapshot> idle = new ConcurrentLinkedQueue<>();

  /** {@code caughtUp} waits until a follow has passed this instant, or gives false if none runs. */
  public Verifier(Source source, Server target, String database, BooleanSupplier caughtUp) {
    this.caughtUp = caughtUp;
    this.source = source;
    this.target = target;
    this.database = database;
    retry = new Retry(PATIENCE, target.secrets, new StopSignal());
  }

  /**
   * Reports on each chosen table as soon as it and those before it are done. {@code choices} gives
   * them for the source's identity.
   */
  public void compare(Function<String, Choices> choices, Consumer<Verdict> report) {
    ChosenTables chosen =
        retry.run(
            "Reading the source's catalog",
            () ->
                withSnapshot(snapshot -> {
                  String home = snapshot.homeSchema();
                  return new ChosenTables(
                      snapshot, home, choices.apply(source.identity(home)), target.dialect());
                }));
    if (chosen.tables.isEmpty() && chosen.unreadable.isEmpty()) {
      throw new WriterException("no table is chosen; to compare a view, name it in --tables");
    }
    chosen.unreadable.forEach((table, why) -> report.accept(unknown(table, why)));
    List<String> others = chosen.names.otherDatabases();
    Map<String, Map<String, List<Column>>> copies = new HashMap<>();
    Stream.concat(Stream.of(database), others.stream())
        .forEach(each -> copies.put(each, columnsByTable(each)));
    ExecutorService pool =
        Executors.newFixedThreadPool(TABLES_AT_ONCE, work -> Threads.daemon("verify", work));
    try {
      chosen.tables.stream()
          .map(table -> {
            TableName copy = SourceNames.place(table.name, database, others);
            return CompletableFuture.supplyAsync(
                () -> compare(table, copy, requireNonNull(copies.get(copy.database()))), pool);
          })
          .collect(toList())
          .forEach(verdict -> report.accept(Threads.await(verdict)));
    } finally {
      pool.shutdownNow();
    }
  }

  private Map<String, List<Column>> columnsByTable(String of) {
    return retry.run(
        "Reading the target's catalog",
        () ->
            target.withRollback(
                connection -> new Catalog(connection, target.info()).columnsByTable(of)));
  }

  private static Verdict unknown(String table, WriterException why) {
    return new Verdict(
        table, Verdict.Kind.UNKNOWN, "could not tell: " + WriterException.describe(why));
  }

  private Verdict compare(SourceTable table, TableName place, Map<String, List<Column>> copies) {
    // MatrixOne keeps table names in lower case, and MySQL as they were given.
    String name =
        copies.containsKey(place.name())
            ? place.name()
            : copies.keySet().stream()
                .filter(place.name()::equalsIgnoreCase)
                .findFirst()
                .orElse("");
    List<Column> columns = copies.get(name);
    if (columns == null) {
      return lacking(table, "such table that this user may see");
    }
    Table copy =
        new Table(place.sibling(name), columns, emptyList(), null, null, TableFeatures.NONE);
    for (String column : table.table.columnNames()) {
      if (!copy.hasColumn(column)) {
        return lacking(table, "column " + column);
      }
    }
    try {
      return retry.run(
          "reading it",
          () ->
              withSnapshot(snapshot ->
                  new TableComparison(
                          table.name,
                          new TablePair(
                              snapshot,
                              table,
                              table.table.columns,
                              target,
                              copy.name,
                              copy::column))
                      .run(() -> moveOn(snapshot))));
    } catch (WriterException e) {
      return unknown(table.name, e);
    }
  }

  private boolean moveOn(Snapshot snapshot) {
    if (!caughtUp.getAsBoolean()) {
      return false;
    }
    snapshot.pause();
    snapshot.renew();
    return true;
  }

  private static Verdict lacking(SourceTable table, String what) {
    return new Verdict(table.name, Verdict.Kind.DIFFERENT, "DIFFERENT, the target has no " + what);
  }

  private interface Reading<T> {
    T in(Snapshot snapshot) throws SQLException;
  }

  /** A stale snapshot is dropped, and gives a transient error. */
  private <T> T withSnapshot(Reading<T> reading) throws SQLException {
    Snapshot snapshot = idle.poll();
    snapshot = snapshot == null ? Snapshot.take(source, 1) : snapshot;
    boolean stale = false;
    try {
      return reading.in(snapshot);
    } catch (StaleSnapshotException e) {
      stale = true;
      throw new SQLException(e.getMessage(), Fault.TRY_AGAIN, e);
    } finally {
      if (stale) {
        snapshot.close();
      } else {
        idle.add(snapshot);
      }
    }
  }

  @Override
  public void close() {
    idle.forEach(Snapshot::close);
  }
}
