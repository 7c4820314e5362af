package matrixonewriter.translate;

import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;

/** What the names in some SQL stand for. Each method may throw {@link Untranslatable}. */
public interface Scope {
  /** The column with its name in the target, and its type in the source. */
  Column column(String name);

  /** The copy of a table that a query reads. */
  default TableName table(TableName written) {
    throw Untranslatable.uses("a query");
  }
}
