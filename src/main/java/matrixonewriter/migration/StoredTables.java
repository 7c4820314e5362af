package matrixonewriter.migration;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import matrixonewriter.config.Lists;
import matrixonewriter.ddl.TableRecord;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.CatalogQuery;

/** What the target has, by the tables' labels. */
final class StoredTables {
  private final TargetDatabase target;

  /** The tables and views that it had when this was made, in lower case. */
  private final Set<String> names;

  private final Map<String, Catalog.Entry> entries = new ConcurrentHashMap<>();
  private final Map<String, TableRecord> records = new ConcurrentHashMap<>();

  StoredTables(TargetDatabase target) {
    this.target = target;
    names = target.tables();
    if (names.contains(TableRecords.TABLE)) {
      records.putAll(target.read("Reading " + TableRecords.TABLE, target.records::all));
    }
  }

  Set<String> names() {
    return names;
  }

  boolean exists(String table) {
    return names.contains(table.toLowerCase(Locale.ROOT));
  }

  /** A record that has outlived its table does not count. */
  TableRecord record(String table) {
    return exists(table) ? records.getOrDefault(table, TableRecord.NONE) : TableRecord.NONE;
  }

  void noteRecord(String table, TableRecord record) {
    records.put(table, record);
  }

  List<String> views() {
    return records.keySet().stream()
        .filter(name -> record(name).has(TableRecord.Entry.VIEW, ""))
        .sorted()
        .collect(toList());
  }

  /** The table must exist by now. */
  Catalog.Entry entry(String table) {
    Catalog.Entry entry = entries.get(table);
    return entry == null ? describe(singletonList(table)).get(0) : entry;
  }

  /** For DDL that may have changed any table, as that of a foreign key does. */
  void forgetEntries() {
    entries.clear();
  }

  /** Reads the tables' definitions anew, in few queries. */
  List<Catalog.Entry> describe(List<String> tables) {
    List<Catalog.Entry> all = new ArrayList<>();
    for (List<String> together :
        tables.stream().collect(groupingBy(table -> target.table(table).database())).values()) {
      for (List<String> some : Lists.partition(together, CatalogQuery.MOST_TABLES)) {
        List<Catalog.Entry> read =
            target.read(
                "Describing " + (some.size() == 1 ? some.get(0) : "the target's tables"),
                connection ->
                    target
                        .catalog(connection)
                        .entries(some.stream().map(target::table).collect(toList())));
        for (int index = 0; index < some.size(); index++) {
          entries.put(some.get(index), read.get(index));
        }
        all.addAll(read);
      }
    }
    return all;
  }
}
