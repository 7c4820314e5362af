package matrixonewriter.translate;

import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.server.Sql;

/** What the names in some SQL stand for. Each method may throw {@link Untranslatable}. */
public interface Scope {
  /** The column with its name in the target, and its type in the source. */
  Column column(String name);

  /** The SQL that gives such a column's value. */
  default String operand(Column column) {
    return Sql.name(column.name);
  }

  /** The copy of a table that a query reads. */
  default TableName table(TableName written) {
    throw Untranslatable.uses("a query");
  }
}
