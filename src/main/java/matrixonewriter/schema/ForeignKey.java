package matrixonewriter.schema;

import java.io.Serializable;
import java.util.List;
import matrixonewriter.config.TableName;

/** A foreign key. */
public final class ForeignKey implements Serializable {
  /** What a change to a parent does to its children. */
  public enum Rule {
    RESTRICT,
    CASCADE,
    SET_NULL,
    SET_DEFAULT;

    /** NO ACTION is the same as RESTRICT. */
    public static Rule of(String sql) {
      return sql.startsWith("NO") ? RESTRICT : valueOf(sql.replace(' ', '_'));
    }

    public String sql() {
      return name().replace('_', ' ');
    }
  }

  private static final long serialVersionUID = 1L;

  public final String name;
  public final List<String> columns;
  public final TableName parent;
  public final List<String> parentColumns;
  public final Rule onDelete;
  public final Rule onUpdate;

  public ForeignKey(
      String name,
      List<String> columns,
      TableName parent,
      List<String> parentColumns,
      Rule onDelete,
      Rule onUpdate) {
    this.name = name;
    this.columns = columns;
    this.parent = parent;
    this.parentColumns = parentColumns;
    this.onDelete = onDelete;
    this.onUpdate = onUpdate;
  }

  public ForeignKey toParent(TableName other) {
    return new ForeignKey(name, columns, other, parentColumns, onDelete, onUpdate);
  }

  /** Whether the server itself may put other values into the columns. */
  public boolean changesChildren() {
    return onUpdate != Rule.RESTRICT || onDelete == Rule.SET_NULL || onDelete == Rule.SET_DEFAULT;
  }
}
