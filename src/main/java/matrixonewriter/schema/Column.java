package matrixonewriter.schema;

import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.SET;

import java.io.Serializable;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** A column of a table or of a query. */
public final class Column implements Serializable {
  /** Gathers a column's parts. Those that are not set are absent, and NULL is allowed. */
  public static final class Builder {
    private String name;
    private DataType type;
    private boolean nullable = true;
    private boolean autoIncrement;
    private @Nullable String defaultValue;
    private @Nullable String defaultExpression;
    private boolean setOnUpdate;
    private boolean generated;
    private @Nullable String collation;
    private String comment = "";
    private @Nullable String generation;
    private @Nullable BigInteger nextNumber;
    private boolean caseBlind;
    private @Nullable String readAs;

    private Builder(String name, DataType type) {
      this.name = name;
      this.type = type;
    }

    public Builder name(String name) {
      this.name = name;
      return this;
    }

    public Builder type(DataType type) {
      this.type = type;
      return this;
    }

    public Builder nullable(boolean nullable) {
      this.nullable = nullable;
      return this;
    }

    public Builder autoIncrement(boolean autoIncrement) {
      this.autoIncrement = autoIncrement;
      return this;
    }

    public Builder defaultValue(@Nullable String defaultValue) {
      this.defaultValue = defaultValue;
      return this;
    }

    public Builder defaultExpression(@Nullable String defaultExpression) {
      this.defaultExpression = defaultExpression;
      return this;
    }

    public Builder setOnUpdate(boolean setOnUpdate) {
      this.setOnUpdate = setOnUpdate;
      return this;
    }

    public Builder generated(boolean generated) {
      this.generated = generated;
      return this;
    }

    /** Sets what the column "extra" of information_schema tells, in lower case. */
    public Builder extra(String extra) {
      return autoIncrement(extra.contains("auto_increment"))
          .setOnUpdate(extra.contains("on update"))
          .generated(extra.contains("stored generated") || extra.contains("virtual generated"));
    }

    public Builder collation(@Nullable String collation) {
      this.collation = collation;
      return this;
    }

    public Builder comment(String comment) {
      this.comment = comment;
      return this;
    }

    public Builder generation(@Nullable String generation) {
      this.generation = generation;
      return this;
    }

    public Builder nextNumber(@Nullable BigInteger nextNumber) {
      this.nextNumber = nextNumber;
      return this;
    }

    public Builder caseBlind(boolean caseBlind) {
      this.caseBlind = caseBlind;
      return this;
    }

    public Builder readAs(@Nullable String readAs) {
      this.readAs = readAs;
      return this;
    }

    public Column build() {
      return new Column(this);
    }
  }

  private static final long serialVersionUID = 1L;

  public final String name;
  public final DataType type;
  public final boolean nullable;
  public final boolean autoIncrement;

  /** The default where it is a constant. */
  public final @Nullable String defaultValue;

  /**
   * The default where it is an expression, such as {@code uuid()}, in its own database's SQL. Empty
   * where the catalog does not show it exactly.
   */
  public final @Nullable String defaultExpression;

  /** ON UPDATE CURRENT_TIMESTAMP. */
  public final boolean setOnUpdate;

  /** Whether the server computes the value from the other columns, and takes none. */
  public final boolean generated;

  /** Null where text is UTF-8 and compares as bytes. */
  public final @Nullable String collation;

  public final String comment;

  /** The expression that computes a source's column, in its own SQL, where the user may read it. */
  public final @Nullable String generation;

  /** The next value that a source will generate, where the user may read it. */
  public final @Nullable BigInteger nextNumber;

  /** Whether a source takes text in either letter case for equal. */
  public final boolean caseBlind;

  /** The expression that is read in place of a source's column, or null for the column itself. */
  public final @Nullable String readAs;

  private Column(Builder parts) {
    name = parts.name;
    type = parts.type;
    nullable = parts.nullable;
    autoIncrement = parts.autoIncrement;
    defaultValue = parts.defaultValue;
    defaultExpression = parts.defaultExpression;
    setOnUpdate = parts.setOnUpdate;
    generated = parts.generated;
    collation = parts.collation;
    comment = parts.comment;
    generation = parts.generation;
    nextNumber = parts.nextNumber;
    caseBlind = parts.caseBlind;
    readAs = parts.readAs;
  }

  public static Builder builder(String name, DataType type) {
    return new Builder(name, type);
  }

  public static Column of(String name, DataType type) {
    return builder(name, type).build();
  }

  public Builder toBuilder() {
    return builder(name, type)
        .nullable(nullable)
        .autoIncrement(autoIncrement)
        .defaultValue(defaultValue)
        .defaultExpression(defaultExpression)
        .setOnUpdate(setOnUpdate)
        .generated(generated)
        .collation(collation)
        .comment(comment)
        .generation(generation)
        .nextNumber(nextNumber)
        .caseBlind(caseBlind)
        .readAs(readAs);
  }

  /** The type in SQL, for a column of the same server that is to hold the same values. */
  public String declaredType() {
    return (type.is(ENUM, SET) && type.labels.isEmpty() ? "VARCHAR(65535)" : type.sql)
        + (collation == null ? "" : " COLLATE " + collation);
  }

  /** Whether the server stores this column's text as UTF-8 without converting it. */
  public boolean isUtf8() {
    return collation == null || collation.startsWith("utf8mb4");
  }

  /** Whether text compares by a collation, under which different bytes can be equal. */
  public boolean isCollated() {
    return collation != null && !type.is(ENUM, SET);
  }

  public boolean hasDefault() {
    return nullable
        || autoIncrement
        || generated
        || defaultValue != null
        || defaultExpression != null;
  }
}
