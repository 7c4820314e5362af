package matrixonewriter.schema;

import static java.util.stream.Collectors.toList;

import java.util.List;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/** A table as the catalog describes it. */
public final class Table {
  /** A primary or unique key. */
  public static final class UniqueKey {
    public final String name;
    public final List<String> columns;

    /** For each column, how many of its first characters count, or 0 for all. */
    public final List<Integer> prefixes;

    public UniqueKey(String name, List<String> columns, List<Integer> prefixes) {
      this.name = name;
      this.columns = columns;
      this.prefixes = prefixes;
    }

    public boolean isPrimary() {
      return name.equals("PRIMARY");
    }
  }

  /** A foreign key. */
  public static final class ForeignKey {
    public final List<String> columns;
    public final TableName parent;
    public final List<String> parentColumns;

    public ForeignKey(List<String> columns, TableName parent, List<String> parentColumns) {
      this.columns = columns;
      this.parent = parent;
      this.parentColumns = parentColumns;
    }
  }

  public final TableName name;
  public final List<Column> columns;

  /** The primary key comes first. */
  public final List<UniqueKey> keys;

  /** Null where the table has some but the user may not read its definition. */
  public final @Nullable List<ForeignKey> foreignKeys;

  /** The columns that each foreign key to this table refers to. Null where the user cannot tell. */
  public final @Nullable List<List<String>> referencedColumns;

  public final TableFeatures features;

  public Table(
      TableName name,
      List<Column> columns,
      List<UniqueKey> keys,
      @Nullable List<ForeignKey> foreignKeys,
      @Nullable List<List<String>> referencedColumns,
      TableFeatures features) {
    this.name = name;
    this.columns = columns;
    this.keys = keys;
    this.foreignKeys = foreignKeys;
    this.referencedColumns = referencedColumns;
    this.features = features;
  }

  public boolean hasParents() {
    return foreignKeys == null || !foreignKeys.isEmpty();
  }

  /** Whether a foreign key may point here, from another table or from this one. */
  public boolean hasChildren() {
    return referencedColumns == null || !referencedColumns.isEmpty();
  }

  public boolean hasColumn(String wanted) {
    return columns.stream().anyMatch(column -> column.name.equalsIgnoreCase(wanted));
  }

  public Column column(String wanted) {
    for (Column column : columns) {
      if (column.name.equalsIgnoreCase(wanted)) {
        return column;
      }
    }
    throw new WriterException(
        "table "
            + name
            + " has no column '"
            + wanted
            + "'; it has "
            + String.join(", ", columnNames()));
  }

  public List<String> columnNames() {
    return columns.stream().map(column -> column.name).collect(toList());
  }
}
