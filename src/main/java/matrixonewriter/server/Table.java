package matrixonewriter.server;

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

    UniqueKey(String name, List<String> columns) {
      this.name = name;
      this.columns = columns;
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

    ForeignKey(List<String> columns, TableName parent, List<String> parentColumns) {
      this.columns = columns;
      this.parent = parent;
      this.parentColumns = parentColumns;
    }
  }

  public final TableName name;
  public final List<TableColumn> columns;

  /** The primary key comes first. */
  public final List<UniqueKey> keys;

  /** Null where the table has some but the user may not read its definition. */
  public final @Nullable List<ForeignKey> foreignKeys;

  /** True of a MatrixOne table with a FULLTEXT, IVFFLAT or MASTER index. */
  public final boolean hasSpecialIndex;

  /**
   * Whether a foreign key may point here. The catalog does not say which database a parent is in.
   */
  public final boolean hasChildren;

  Table(
      TableName name,
      List<TableColumn> columns,
      List<UniqueKey> keys,
      @Nullable List<ForeignKey> foreignKeys,
      boolean hasSpecialIndex,
      boolean hasChildren) {
    this.name = name;
    this.columns = columns;
    this.keys = keys;
    this.foreignKeys = foreignKeys;
    this.hasSpecialIndex = hasSpecialIndex;
    this.hasChildren = hasChildren;
  }

  public boolean hasParents() {
    return foreignKeys == null || !foreignKeys.isEmpty();
  }

  public TableColumn column(String wanted) {
    for (TableColumn column : columns) {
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
