package matrixonewriter.source;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;

/** A table whose changes are taken from a {@link ChangeLog}. */
public final class LoggedTable {
  public final TableName name;

  /**
   * The columns by whose values changed rows are read again: the key, or in a table that has none,
   * some column. Empty where a change means that the whole table is compared.
   */
  public final List<Column> locator;

  /** The columns whose change may reach other rows through a cascade that is not logged. */
  public final Set<String> cascading = new HashSet<>();

  public LoggedTable(TableName name, List<Column> locator) {
    this.name = name;
    this.locator = locator;
  }
}
