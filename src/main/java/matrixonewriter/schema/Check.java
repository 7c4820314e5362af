package matrixonewriter.schema;

/** A CHECK constraint. */
public final class Check {
  public final String name;

  /** In its own database's SQL. */
  public final String condition;

  /** The column that VALUE stands for in a domain's rule, or empty text. */
  public final String valueColumn;

  public Check(String name, String condition, String valueColumn) {
    this.name = name;
    this.condition = condition;
    this.valueColumn = valueColumn;
  }
}
