package matrixonewriter.source;

import org.jspecify.annotations.Nullable;

/** A column of a source's table or query. */
public final class SourceColumn {
  /** What the source does for a column besides holding its values. */
  public static final class Extras {
    public static final Extras NONE = new Extras(false, null, null, false, false, "");

    public final boolean autoIncrement;

    /** The default where it is a constant. */
    public final @Nullable String defaultValue;

    /** The default where it is an expression in the source's SQL. */
    public final @Nullable String defaultExpression;

    /** MySQL's ON UPDATE CURRENT_TIMESTAMP. */
    public final boolean setOnUpdate;

    public final boolean generated;
    public final String comment;

    public Extras(
        boolean autoIncrement,
        @Nullable String defaultValue,
        @Nullable String defaultExpression,
        boolean setOnUpdate,
        boolean generated,
        String comment) {
      this.autoIncrement = autoIncrement;
      this.defaultValue = defaultValue;
      this.defaultExpression = defaultExpression;
      this.setOnUpdate = setOnUpdate;
      this.generated = generated;
      this.comment = comment;
    }
  }

  public final String name;
  public final SourceType type;
  public final boolean nullable;
  public final Extras extras;

  public SourceColumn(String name, SourceType type, boolean nullable, Extras extras) {
    this.name = name;
    this.type = type;
    this.nullable = nullable;
    this.extras = extras;
  }

  /** The name as the source's SQL writes it. */
  public String sql() {
    return type.engine.quote(name);
  }
}
