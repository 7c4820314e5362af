package matrixonewriter.schema;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/** A table of a source or of a target, as its catalog describes it. */
public final class Table implements Serializable {
  private static final long serialVersionUID = 1L;

  public final TableName name;
  public final List<Column> columns;

  /** The unique keys. The primary key comes first. */
  public final List<Index> keys;

  /** Null where the table has some but the user may not read its definition. */
  public final @Nullable List<ForeignKey> foreignKeys;

  /** The columns that each foreign key to this table refers to. Null where the user cannot tell. */
  public final @Nullable List<List<String>> referencedColumns;

  public final TableFeatures features;

  public Table(
      TableName name,
      List<Column> columns,
      List<Index> keys,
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

  /** A source's table with other parts. */
  public Table with(
      List<Column> otherColumns, List<Index> otherKeys, List<ForeignKey> otherForeignKeys) {
    return new Table(name, otherColumns, otherKeys, otherForeignKeys, referencedColumns, features);
  }

  public boolean hasParents() {
    return foreignKeys == null || !foreignKeys.isEmpty();
  }

  /** Whether a foreign key may point here, from another table or from this one. */
  public boolean hasChildren() {
    return referencedColumns == null || !referencedColumns.isEmpty();
  }

  public List<ForeignKey> visibleForeignKeys() {
    return foreignKeys == null ? emptyList() : foreignKeys;
  }

  public Optional<Column> find(String wanted) {
    return columns.stream().filter(column -> column.name.equalsIgnoreCase(wanted)).findFirst();
  }

  public boolean hasColumn(String wanted) {
    return find(wanted).isPresent();
  }

  public Column column(String wanted) {
    return find(wanted)
        .orElseThrow(() ->
            new WriterException(
                "table "
                    + name
                    + " has no column '"
                    + wanted
                    + "'; it has "
                    + String.join(", ", columnNames())));
  }

  /**
   * The columns that tell rows apart: the primary key, or else a unique key without NULLs. Empty
   * where there is neither.
   */
  public List<Column> rowKey() {
    return keys.stream()
        .map(key -> key.columns.stream().map(this::column).collect(toList()))
        .filter(parts -> parts.stream().noneMatch(part -> part.nullable))
        .findFirst()
        .orElse(emptyList());
  }

  public List<String> columnNames() {
    return columns.stream().map(column -> column.name).collect(toList());
  }
}
