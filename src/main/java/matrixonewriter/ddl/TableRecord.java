package matrixonewriter.ddl;

import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonMap;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import matrixonewriter.schema.Column;
import matrixonewriter.source.Finding;
import org.jspecify.annotations.Nullable;

/**
 * What a table's source was like when the copy last followed it. By this a run tells what the
 * source has changed from what the user has chosen for the copy.
 */
public final class TableRecord {
  /** The kinds of entry. Each is followed by a colon and a name in lower case. */
  public enum Entry {
    COLUMN,
    DEFAULT,
    GENERATION,
    CHECK,
    KEY,
    FOREIGN_KEY,
    EXCLUDED,
    /** A column that the source had, and that the copy keeps. */
    REMOVED,
    FILTER,
    /** The commands made the table, and not the user. */
    CREATED,
    VIEW
  }

  /** For a table that has no record. */
  public static final TableRecord NONE = new TableRecord(emptyMap());

  public final Map<String, String> entries;

  public TableRecord(Map<String, String> entries) {
    this.entries = new TreeMap<>(entries);
  }

  public static TableRecord ofView(String sql) {
    return new TableRecord(singletonMap(key(Entry.VIEW, ""), sql));
  }

  /** {@code removed} are the columns that only the copy still has. */
  public TableRecord(TableDdl ddl, boolean created, Collection<String> removed) {
    entries = new TreeMap<>();
    for (ColumnDdl each : ddl.columns) {
      Column column = each.source;
      put(
          Entry.COLUMN,
          column.name,
          column.type.sql
              + " as "
              + ddl.types.of(column.type).sql
              + (column.nullable ? "" : " NOT NULL")
              + (column.readAs == null ? "" : " read as " + column.readAs));
      Optional.ofNullable(TableDdl.defaultOf(each, ddl.rules.all()))
          .ifPresent(sql -> put(Entry.DEFAULT, column.name, sql));
    }
    for (Rules.Rule rule : ddl.rules.all()) {
      if (rule.kind == Finding.Kind.CHECK || rule.kind == Finding.Kind.GENERATION) {
        put(Entry.valueOf(rule.kind.name()), rule.name, rule.sql);
      }
    }
    ddl.source.table.keys.forEach(key -> put(Entry.KEY, columnSet(key.columns), ""));
    ddl.source
        .table
        .visibleForeignKeys()
        .forEach(key ->
            put(Entry.FOREIGN_KEY, columnSet(key.columns), key.onDelete + " " + key.onUpdate));
    ddl.source.excludedColumns.forEach(name -> put(Entry.EXCLUDED, name, ""));
    removed.forEach(name -> put(Entry.REMOVED, name, ""));
    if (!ddl.source.filter.isEmpty()) {
      put(Entry.FILTER, "", ddl.source.filter);
    }
    if (created) {
      put(Entry.CREATED, "", "");
    }
  }

  /** The same for the same columns in any order. */
  public static String columnSet(List<String> columns) {
    return columns.stream()
        .map(name -> name.toLowerCase(Locale.ROOT))
        .sorted()
        .collect(joining(","));
  }

  private static String key(Entry entry, String name) {
    return (entry + ":" + name).toLowerCase(Locale.ROOT);
  }

  private void put(Entry entry, String name, String value) {
    entries.put(key(entry, name), value);
  }

  public @Nullable String get(Entry entry, String name) {
    return entries.get(key(entry, name));
  }

  public boolean has(Entry entry, String name) {
    return get(entry, name) != null;
  }

  public List<String> names(Entry entry) {
    String start = key(entry, "");
    return entries.keySet().stream()
        .filter(key -> key.startsWith(start))
        .map(key -> key.substring(start.length()))
        .collect(toList());
  }

  public boolean isEmpty() {
    return entries.isEmpty();
  }
}
