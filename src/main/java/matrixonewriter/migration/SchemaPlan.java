package matrixonewriter.migration;

import static java.util.Collections.emptyMap;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import matrixonewriter.config.WriteMode;
import matrixonewriter.config.WriteOptions;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.Alteration;
import matrixonewriter.ddl.ForeignKeyTypes;
import matrixonewriter.ddl.TableDdl;
import matrixonewriter.ddl.TableRecord;
import matrixonewriter.migration.Checkpoints.Checkpoint;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Table;
import matrixonewriter.send.ColumnMapping;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.ChosenTables;
import matrixonewriter.source.Snapshot;
import matrixonewriter.source.SourceNames;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.StaleSnapshotException;
import matrixonewriter.value.DateFormats;
import matrixonewriter.verify.TablePair;
import matrixonewriter.write.TargetTable;
import org.jspecify.annotations.Nullable;

/** The source's tables beside what the target has of them. Making a plan changes nothing. */
final class SchemaPlan {
  final List<SourceTable> tables;
  final SourceNames names;
  final StoredTables stored;
  final Snapshot snapshot;

  /** What tells the source from any other. */
  final String sourceIdentity;

  /**
   * Why a table cannot be copied, by its label. One that cannot be read is not among the tables.
   */
  final Map<String, WriterException> troubles = new LinkedHashMap<>();

  /** The tables that were copied from this source, which no longer has them. */
  final List<String> lost = new ArrayList<>();

  /** The label of the copy of each table that the source has renamed, by its new one. */
  final Map<String, String> formerLabels = new LinkedHashMap<>();

  private final TargetDatabase target;
  private final boolean dropRemoved;
  private final Map<String, Checkpoint> checkpoints;
  private final Map<String, TableDdl> ddl = new HashMap<>();
  private final Map<String, Map<String, String>> formerColumns = new HashMap<>();
  private final Map<String, Alteration> alterations = new ConcurrentHashMap<>();

  /** The tables whose checkpoints this run has reopened. */
  private final Set<String> reopened = ConcurrentHashMap.newKeySet();

  /** The checkpoints were read before the snapshot was taken. */
  SchemaPlan(
      TargetDatabase target,
      Map<String, Checkpoint> checkpoints,
      Snapshot snapshot,
      ChosenTables chosen,
      Predicate<String> included,
      boolean dropRemoved) {
    this.target = target;
    this.checkpoints = checkpoints;
    this.snapshot = snapshot;
    this.dropRemoved = dropRemoved;
    names = chosen.names;
    sourceIdentity = snapshot.source.identity(names.home);
    target.useOtherDatabases(names.otherDatabases());
    stored = new StoredTables(target);
    chosen.unreadable.forEach((table, why) -> troubles.put(table, new WriterException(table, why)));
    List<SourceTable> measured = new ArrayList<>();
    Set<String> taken = target.ownTables().keySet().stream().map(this::place).collect(toSet());
    taken.add(place(FollowState.TABLE));
    for (SourceTable table : chosen.tables) {
      if (included.test(table.name)) {
        orTrouble(table, () -> measured.add(measure(table, chosen, taken)));
      }
    }
    tables = ForeignKeyTypes.match(measured, target.server().dialect());
    findLost();
    describeStored();
    Renames renames = new Renames(this, target);
    for (SourceTable table : tables) {
      requireSameSource(table.name);
      orTrouble(table, () -> plan(table, renames));
    }
  }

  private String place(String label) {
    return target.name(label).toLowerCase(Locale.ROOT);
  }

  private void orTrouble(SourceTable table, Runnable work) {
    try {
      work.run();
    } catch (StaleSnapshotException e) {
      throw e;
    } catch (WriterException e) {
      troubles.put(table.name, e);
    }
  }

  private SourceTable measure(SourceTable table, ChosenTables chosen, Set<String> taken) {
    if (!taken.add(place(table.name))) {
      throw new WriterException(
          "the name of table "
              + table.name
              + " is taken in the target, which ignores letter case; use --rename or --exclude");
    }
    try {
      return chosen.measure(snapshot, table, !exists(table.name));
    } catch (StaleSnapshotException e) {
      throw e;
    } catch (WriterException e) {
      throw new WriterException(table.name, e);
    }
  }

  private void findLost() {
    Set<String> present = names.labels().stream().map(this::place).collect(toSet());
    Stream.concat(
            checkpoints.values().stream()
                .filter(this::isOwn)
                .map(checkpoint -> checkpoint.table)
                .sorted(),
            stored.views().stream())
        .filter(table -> exists(table) && !present.contains(place(table)) && names.wouldTake(table))
        .forEach(lost::add);
  }

  private void describeStored() {
    try {
      stored.describe(
          tables.stream().map(table -> table.name).filter(this::exists).collect(toList()));
    } catch (WriterException e) {
      // The failure comes again when the table at fault is described by itself.
      stored.forgetEntries();
    }
  }

  private void plan(SourceTable table, Renames renames) {
    ddl.put(
        table.name, new TableDdl(table, target.table(table.name), target.server().dialect(), true));
    if (!exists(table.name)) {
      renames
          .ofTable(table)
          .ifPresent(former -> {
            formerLabels.put(table.name, former);
            lost.remove(former);
          });
      return;
    }
    // A run that started just now records a table before it fills it.
    if (!checkpoints.containsKey(table.name)
        && target.count(table.name) > 0
        && !target.readCheckpoints().containsKey(table.name)) {
      throw new WriterException(
          "table "
              + target.table(table.name)
              + " holds rows that migrate did not put there; empty it, or leave it out with --exclude");
    }
    formerColumns.put(
        table.name, checkpoints.containsKey(table.name) ? renames.ofColumns(table) : emptyMap());
    alterations.put(table.name, alterationAnew(table));
  }

  private boolean isOwn(Checkpoint checkpoint) {
    return checkpoint.source.equals(sourceIdentity)
        || checkpoint.source.equals(snapshot.source.toString());
  }

  private void requireSameSource(String table) {
    Checkpoint checkpoint = checkpoints.get(table);
    if (checkpoint != null && !isOwn(checkpoint)) {
      throw new WriterException(
          String.format(
              "table %s was copied from %s, not from %s; give --to another database, or if the source has moved, update it in %s",
              table, checkpoint.source, sourceIdentity, target.table(Checkpoints.TABLE)));
    }
  }

  /** The tables that have no trouble. */
  List<SourceTable> sound() {
    return tables.stream().filter(table -> !troubles.containsKey(table.name)).collect(toList());
  }

  TableDdl ddl(SourceTable table) {
    WriterException trouble = troubles.get(table.name);
    if (trouble != null) {
      throw trouble;
    }
    return requireNonNull(ddl.get(table.name));
  }

  /** What a table that exists still needs, or null for nothing. */
  @Nullable Alteration alteration(String table) {
    return alterations.get(table);
  }

  /** From the table as it is now. */
  Alteration alterationAnew(SourceTable table) {
    return new Alteration(
        ddl(table),
        stored(table.name),
        stored.record(table.name),
        checkpoints.containsKey(table.name),
        formerColumns.getOrDefault(table.name, emptyMap()),
        dropRemoved);
  }

  void noteAltered(String table, TableRecord record) {
    alterations.remove(table);
    stored.noteRecord(table, record);
  }

  boolean exists(String table) {
    return stored.exists(table);
  }

  @Nullable Checkpoint checkpoint(String table) {
    return checkpoints.get(table);
  }

  /** The table's checkpoint, if an earlier run copied it whole. */
  @Nullable Checkpoint wholeCopy(String table) {
    Checkpoint checkpoint = checkpoints.get(table);
    return exists(table) && checkpoint != null && checkpoint.complete && !reopened.contains(table)
        ? checkpoint
        : null;
  }

  /** The table's revision before the snapshot was taken, with this run's own change. */
  long revision(String table) {
    return (checkpoints.containsKey(table) ? checkpoints.get(table).revision : 0)
        + (reopened.contains(table) ? 1 : 0);
  }

  void noteReopened(String table) {
    reopened.add(table);
  }

  /** Keeps other runs off the table until the commit. One that came between has newer rows. */
  boolean lock(TargetConnection connection, String table) throws SQLException {
    if (!target.checkpoints.lock(connection, table, sourceIdentity, revision(table))) {
      throw new StaleSnapshotException("another run changed " + table + " meanwhile");
    }
    return true;
  }

  /** The target's table, which must exist by now. */
  Catalog.Entry stored(String table) {
    return stored.entry(table);
  }

  /** Some columns of a table, among them its key, beside those of the copy. */
  TablePair pair(SourceTable table, List<Column> columns) {
    Table copy = stored(table.name).table;
    return new TablePair(snapshot, table, columns, target.server(), copy.name, copy::column);
  }

  /** The target's table as the sink takes it. Only REPLACE takes deletes. */
  TargetTable forCopy(SourceTable table, WriteMode mode, List<String> moreColumns) {
    List<String> columns = table.table.columnNames();
    columns.addAll(moreColumns);
    return new TargetTable(
        stored(table.name),
        ColumnMapping.of(columns, mode == WriteMode.REPLACE),
        WriteOptions.forExactCopy(mode),
        DateFormats.NONE);
  }
}
