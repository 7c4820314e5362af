package matrixonewriter.source;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import matrixonewriter.config.WriterException;

/** A table of a source, or the result of a reader's query. */
public final class SourceTable {
  /** A primary, unique or plain key. */
  public static final class Key {
    /** What a key enforces. */
    public enum Kind {
      PRIMARY,
      UNIQUE,
      PLAIN
    }

    public final String name;
    public final Kind kind;
    public final List<String> columns;

    public Key(String name, Kind kind, List<String> columns) {
      this.name = name;
      this.kind = kind;
      this.columns = columns;
    }
  }

  /** A foreign key to a table of the same schema. */
  public static final class ForeignKey {
    public final String name;
    public final List<String> columns;
    public final String parent;
    public final List<String> parentColumns;

    /** As in {@code ON DELETE CASCADE ON UPDATE RESTRICT}. */
    public final String actions;

    public ForeignKey(
        String name,
        List<String> columns,
        String parent,
        List<String> parentColumns,
        String actions) {
      this.name = name;
      this.columns = columns;
      this.parent = parent;
      this.parentColumns = parentColumns;
      this.actions = actions;
    }
  }

  public final String name;

  /** What follows FROM in a query of this table's own rows. */
  public final String sql;

  public final List<SourceColumn> columns;

  /** The primary key comes first. */
  public final List<Key> keys;

  public final List<ForeignKey> foreignKeys;
  public final String comment;

  /** What the table has that this description cannot hold, each as in "check positive_price". */
  public final List<String> omitted;

  public SourceTable(
      String name,
      String sql,
      List<SourceColumn> columns,
      List<Key> keys,
      List<ForeignKey> foreignKeys,
      String comment,
      List<String> omitted) {
    this.name = name;
    this.sql = sql;
    this.columns = columns;
    this.keys = keys;
    this.foreignKeys = foreignKeys;
    this.comment = comment;
    this.omitted = omitted;
  }

  public List<String> columnNames() {
    return columns.stream().map(column -> column.name).collect(toList());
  }

  public Optional<SourceColumn> find(String column) {
    return columns.stream().filter(each -> each.name.equalsIgnoreCase(column)).findFirst();
  }

  public SourceColumn column(String column) {
    return find(column)
        .orElseThrow(() -> new WriterException("table " + name + " has no column " + column));
  }

  /**
   * The columns that tell rows apart: the primary key, or else a unique key without NULLs. Empty
   * where there is neither.
   */
  public List<SourceColumn> rowKey() {
    return keys.stream()
        .filter(key -> key.kind != Key.Kind.PLAIN)
        .map(key -> key.columns.stream().map(this::column).collect(toList()))
        .filter(parts -> parts.stream().noneMatch(part -> part.nullable))
        .findFirst()
        .orElse(emptyList());
  }

  public static SourceTable keyless(String sql, List<SourceColumn> columns) {
    return new SourceTable("", sql, columns, emptyList(), emptyList(), "", emptyList());
  }

  public SourceTable retyped(SourceColumn column, SourceType type) {
    List<SourceColumn> changed = new ArrayList<>(columns);
    changed.set(
        columnNames().indexOf(column.name),
        new SourceColumn(column.name, type, column.nullable, column.extras));
    return new SourceTable(name, sql, changed, keys, foreignKeys, comment, omitted);
  }

  /** This table with other names for its columns, by position. */
  public SourceTable renamed(List<String> names) {
    if (names.size() != columns.size()) {
      throw new WriterException(
          "column lists " + names.size() + " columns, but the reader has " + columns.size());
    }
    List<SourceColumn> changed = new ArrayList<>();
    for (SourceColumn old : columns) {
      changed.add(new SourceColumn(names.get(changed.size()), old.type, old.nullable, old.extras));
    }
    return selecting(sql, changed, columnNames());
  }

  /**
   * A table of other columns, each of which is this table's column in {@code origins} at the same
   * position. It keeps the keys that lie within them.
   */
  public SourceTable selecting(String rows, List<SourceColumn> selected, List<String> origins) {
    List<Key> kept = new ArrayList<>();
    List<String> lost = new ArrayList<>(omitted);
    for (Key key : keys) {
      if (origins.containsAll(key.columns)) {
        List<String> parts = new ArrayList<>();
        key.columns.forEach(part -> parts.add(selected.get(origins.indexOf(part)).name));
        kept.add(new Key(key.name, key.kind, parts));
      } else {
        lost.add("key " + key.name + ", since the reader does not read all of its columns");
      }
    }
    return new SourceTable(name, rows, selected, kept, foreignKeys, comment, lost);
  }
}
