package matrixonewriter.migration;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import matrixonewriter.config.Lists;
import matrixonewriter.config.WriteMode;
import matrixonewriter.config.WriteOptions;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.ForeignKeyTypes;
import matrixonewriter.ddl.TableDdl;
import matrixonewriter.migration.Checkpoints.Checkpoint;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.send.ColumnMapping;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.CatalogQuery;
import matrixonewriter.source.Snapshot;
import matrixonewriter.source.SourceTable;
import matrixonewriter.value.DateFormats;
import matrixonewriter.write.TargetTable;
import org.jspecify.annotations.Nullable;

/** The source's tables beside what the target has of them. Making a plan changes nothing. */
final class SchemaPlan {
  final List<SourceTable> tables;

  /** The tables that the target had when the plan was made, in lower case. */
  final Set<String> existing;

  /** What tells the source from any other. */
  final String sourceIdentity;

  /** What the source has and the target does not get. */
  final List<String> left = new ArrayList<>();

  private final TargetDatabase target;
  private final String sourceAddress;
  private final Map<String, Checkpoint> checkpoints;
  private final Map<String, Catalog.Entry> stored = new ConcurrentHashMap<>();
  private final Map<String, List<String>> tableDdl = new LinkedHashMap<>();

  /**
   * Refuses whatever would destroy or round a value. The checkpoints were read before the snapshot
   * was taken.
   */
  SchemaPlan(
      TargetDatabase target,
      Map<String, Checkpoint> checkpoints,
      Snapshot snapshot,
      List<String> wanted) {
    this.target = target;
    this.checkpoints = checkpoints;
    List<SourceTable> measured = new ArrayList<>();
    Set<String> names = new HashSet<>(asList(Checkpoints.TABLE, CopyProgress.TABLE));
    for (SourceTable table : snapshot.tables(wanted)) {
      if (!names.add(table.name.toLowerCase(Locale.ROOT))) {
        throw new WriterException(
            "the name of table "
                + table.name
                + " is taken in the target, which ignores letter case; leave it out with --tables");
      }
      boolean unsized =
          table.table.columns.stream().anyMatch(column -> column.type.is(TypeKind.UNSIZED_DECIMAL));
      measured.add(
          unsized
              ? snapshot.inspect(table.name, connection -> connection.catalog().measure(table))
              : table);
    }
    tables = ForeignKeyTypes.match(measured);
    String schema = tables.get(0).table.name.database();
    sourceAddress = snapshot.source.toString();
    sourceIdentity = snapshot.source.engine.identity(sourceAddress, schema);
    left.addAll(snapshot.use(connection -> connection.catalog().otherObjects(schema)));
    existing = target.tables();
    describe(tables.stream().map(table -> table.name).filter(this::exists).collect(toList()));
    tables.forEach(table -> tableDdl.put(table.name, plan(table)));
  }

  private List<String> plan(SourceTable table) {
    requireOwn(table.name);
    TableDdl ddl = ddl(table);
    List<String> statements;
    if (exists(table.name)) {
      Table copy = stored(table.name).table;
      ddl.requireRoom(copy);
      statements = ddl.extend(copy);
      copy.columnNames().stream()
          .filter(column -> !table.table.hasColumn(column))
          .forEach(column ->
              left.add(
                  table.name
                      + ": no values for "
                      + column
                      + ", which the source lacks; each row written gets its default"));
    } else {
      statements = singletonList(ddl.create());
    }
    ddl.left().forEach(what -> left.add(table.name + ": " + what));
    return statements;
  }

  TableDdl ddl(SourceTable table) {
    return new TableDdl(table, target.login.table(table.name), target.server().dialect());
  }

  private void requireOwn(String table) {
    Checkpoint checkpoint = checkpoints.get(table);
    if (checkpoint == null) {
      // A run that started just now records a table before it fills it.
      if (exists(table)
          && target.count(table) > 0
          && !target.readCheckpoints().containsKey(table)) {
        throw new WriterException(
            "table "
                + target.login.table(table)
                + " holds rows that migrate did not put there; empty it, or leave it out with --tables");
      }
    } else if (!checkpoint.source.equals(sourceIdentity)
        && !checkpoint.source.equals(sourceAddress)) {
      throw new WriterException(
          String.format(
              "table %s was copied from %s, not from %s; give --to another database, or if the source has moved, update it in %s",
              table, checkpoint.source, sourceIdentity, target.login.table(Checkpoints.TABLE)));
    }
  }

  boolean exists(String table) {
    return existing.contains(table.toLowerCase(Locale.ROOT));
  }

  /** The table's checkpoint, if an earlier run copied it whole. */
  @Nullable Checkpoint wholeCopy(String table) {
    Checkpoint checkpoint = checkpoints.get(table);
    return exists(table) && checkpoint != null && checkpoint.complete ? checkpoint : null;
  }

  /** The table's revision before the snapshot was taken. */
  long revision(String table) {
    return checkpoints.containsKey(table) ? checkpoints.get(table).revision : 0;
  }

  /** What the table needs before it is loaded: to be created, or to get new columns. */
  List<String> statements(String table) {
    return requireNonNull(tableDdl.get(table));
  }

  /** The target's table, which must exist by now. */
  Catalog.Entry stored(String table) {
    if (!stored.containsKey(table)) {
      describe(singletonList(table));
    }
    return requireNonNull(stored.get(table));
  }

  private void describe(List<String> names) {
    for (List<String> some : Lists.partition(names, CatalogQuery.MOST_TABLES)) {
      List<Catalog.Entry> entries =
          target.read(
              "Describing " + (some.size() == 1 ? some.get(0) : "the target's tables"),
              connection ->
                  target
                      .catalog(connection)
                      .entries(some.stream().map(target.login::table).collect(toList())));
      for (int index = 0; index < some.size(); index++) {
        stored.put(some.get(index), entries.get(index));
      }
    }
  }

  /** The target's table as the sink takes it. Only REPLACE takes deletes. */
  TargetTable forCopy(SourceTable table, WriteMode mode) {
    return new TargetTable(
        stored(table.name),
        ColumnMapping.of(table.table.columnNames(), mode == WriteMode.REPLACE),
        WriteOptions.forExactCopy(mode),
        DateFormats.NONE);
  }

  /** Creates the database, and records the tables as this source's. */
  void claimTables() {
    target.enter();
    if (!exists(Checkpoints.TABLE) || !exists(CopyProgress.TABLE)) {
      create(Checkpoints.TABLE, target.checkpoints.createSql());
      create(CopyProgress.TABLE, target.progress.createSql());
    }
    List<String> all = new ArrayList<>(tableDdl.keySet());
    List<String> unclaimed =
        all.stream().filter(table -> !checkpoints.containsKey(table)).collect(toList());
    target.transact(
        "Recording the tables in " + Checkpoints.TABLE,
        connection -> {
          if (!unclaimed.isEmpty()) {
            target.checkpoints.claim(connection, unclaimed, sourceIdentity);
          }
          for (String table : all) {
            if (checkpoints.containsKey(table)
                && !checkpoints.get(table).source.equals(sourceIdentity)) {
              target.checkpoints.renameSource(connection, table, sourceAddress, sourceIdentity);
            }
          }
          target.progress.claim(connection, all);
          return true;
        });
  }

  private void create(String table, String sql) {
    target.ensure(
        "Creating " + table,
        connection ->
            target.catalog(connection).exists(target.login.table(table))
                ? emptyList()
                : singletonList(sql));
  }

  /** Creates tables that the target lacked, in one transaction where the server can. */
  void create(List<SourceTable> missing) {
    List<String> names = missing.stream().map(table -> table.name).collect(toList());
    target.transact(
        "Creating tables",
        connection -> {
          for (String table : names) {
            connection.execute(statements(table).get(0));
          }
          return true;
        });
    target.server().noteNewTables();
    describe(names);
  }

  /** Runs the table's DDL. */
  void prepare(SourceTable table) {
    List<String> planned = statements(table.name);
    if (planned.isEmpty()) {
      return;
    }
    stored.remove(table.name);
    if (exists(table.name)) {
      target.ensure(
          "Adding a column",
          connection ->
              ddl(table)
                  .extend(target.catalog(connection).describe(target.login.table(table.name))));
    } else {
      create(table.name, planned.get(0));
    }
  }
}
