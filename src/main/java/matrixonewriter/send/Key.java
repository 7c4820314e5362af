package matrixonewriter.send;

import java.util.List;
import matrixonewriter.config.TableName;
import org.jspecify.annotations.Nullable;

/**
 * Fields whose values name one row of a table: a unique key of the target, or the parent of a
 * foreign key.
 */
public final class Key {
  public final String name;
  public final TableName table;
  public final List<String> columns;

  /** For each column, the field that holds its value. */
  public final int[] fields;

  Key(String name, TableName table, List<String> columns, int[] fields) {
    this.name = name;
    this.table = table;
    this.columns = columns;
    this.fields = fields;
  }

  public boolean isPrimary() {
    return name.equals("PRIMARY");
  }

  public boolean has(int field) {
    for (int own : fields) {
      if (own == field) {
        return true;
      }
    }
    return false;
  }

  /**
   * The key's value in a row of encoded fields, or null if part of it is NULL: that equals nothing.
   */
  public @Nullable String valueIn(@Nullable String[] row) {
    String value = row[fields[0]];
    for (int part = 1; part < fields.length && value != null; part++) {
      value = row[fields[part]] == null ? null : value + ',' + row[fields[part]];
    }
    return value;
  }
}
