package matrixonewriter.migration;

import static java.util.Collections.emptyMap;
import static java.util.stream.Collectors.toList;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.TableRecord;
import matrixonewriter.ddl.TableRecord.Entry;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Table;
import matrixonewriter.source.SourceTable;
import matrixonewriter.verify.Resemblance;
import matrixonewriter.verify.TablePair;

/**
 * Tells a rename from a drop beside an addition, by the values. In doubt it is no rename: then the
 * copy keeps the old column or table, and no value is lost.
 */
final class Renames {
  private final SchemaPlan plan;
  private final TargetDatabase target;

  Renames(SchemaPlan plan, TargetDatabase target) {
    this.plan = plan;
    this.target = target;
  }

  /** The lost table whose copy is that of this new one. */
  Optional<String> ofTable(SourceTable table) {
    for (String lost : plan.lost) {
      TableRecord record = plan.stored.record(lost);
      if (record.has(Entry.VIEW, "")) {
        continue;
      }
      Table copy = plan.stored(lost).table;
      List<Column> shared =
          table.table.columns.stream()
              .filter(column -> copy.hasColumn(column.name))
              .collect(toList());
      if (2 * shared.size() > table.table.columns.size()) {
        requireSameChoices(table, lost, record);
        if (shared.containsAll(table.table.rowKey())
            && copy.name.database().equalsIgnoreCase(target.table(table.name).database())
            && resembles(table, shared, copy, emptyMap())) {
          return Optional.of(lost);
        }
      }
    }
    return Optional.empty();
  }

  /** Options that named the old table would no longer keep anything back. */
  private static void requireSameChoices(SourceTable table, String lost, TableRecord record) {
    boolean unfiltered = record.has(Entry.FILTER, "") && table.filter.isEmpty();
    if (unfiltered || record.names(Entry.EXCLUDED).stream().anyMatch(table.table::hasColumn)) {
      throw new WriterException(
          "the new table "
              + table.name
              + " may be "
              + lost
              + " under another name, of which only a part was copied; give "
              + (unfiltered ? "--where" : "--exclude-columns")
              + " for it too, or drop "
              + lost
              + " from the target");
    }
  }

  /** The stored name of each renamed column, by its new one. */
  Map<String, String> ofColumns(SourceTable table) {
    Table copy = plan.stored(table.name).table;
    TableRecord record = plan.stored.record(table.name);
    List<String> gone = copy.columnNames();
    gone.removeIf(name ->
        table.table.hasColumn(name)
            || table.excludedColumns.stream().anyMatch(name::equalsIgnoreCase)
            || (!record.isEmpty() && !record.has(Entry.COLUMN, name)));
    List<Column> added =
        table.table.columns.stream()
            .filter(column -> !copy.hasColumn(column.name))
            .collect(toList());
    Map<String, String> former = new LinkedHashMap<>();
    List<Column> key = table.table.rowKey();
    List<Column> storedKey = copy.rowKey();
    for (int part = 0; key.size() == storedKey.size() && part < key.size(); part++) {
      if (added.contains(key.get(part)) && gone.contains(storedKey.get(part).name)) {
        former.put(key.get(part).name, storedKey.get(part).name);
      }
    }
    if (key.stream().anyMatch(column -> added.contains(column) && !former.containsKey(column.name))
        || (!former.isEmpty() && !resembles(table, key, copy, former))) {
      return new HashMap<>();
    }
    for (Column column : added) {
      for (String old : gone) {
        if (!former.containsKey(column.name) && !former.containsValue(old)) {
          former.put(column.name, old);
          if (!resembles(
              table,
              Stream.concat(key.stream(), Stream.of(column)).collect(toList()),
              copy,
              former)) {
            former.remove(column.name);
          }
        }
      }
    }
    return former;
  }

  private boolean resembles(
      SourceTable table, List<Column> columns, Table copy, Map<String, String> former) {
    TablePair pair =
        new TablePair(
            plan.snapshot,
            table,
            columns,
            target.server(),
            copy.name,
            name -> copy.column(former.getOrDefault(name, name)));
    return target.run("Looking for a renamed table or column", () -> Resemblance.holds(pair));
  }
}
