package matrixonewriter.schema;

import static java.util.Collections.emptyList;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column as the catalog describes it. */
public final class Column {
  private static final Pattern SHAPE =
      Pattern.compile(
          "(geometry|geography|(multi)?(point|linestring|polygon)|geom(etry)?collection)(32)?");
  private static final Pattern SRID = Pattern.compile("\\bsrid (\\d{1,9})");

  private static final Pattern SIZES = Pattern.compile("\\((\\d+)(?:,\\s*(\\d+))?\\)");

  public final String name;

  /** In lower case, with its sizes or labels, as in {@code decimal(12,2) unsigned}. */
  public final String type;

  /** The first word of the type. */
  public final String kind;

  public final boolean unsigned;
  public final boolean nullable;
  public final boolean autoIncrement;

  /** The first and second number in the type's brackets, or -1. */
  public final int size;

  public final int scale;

  /** An ENUM's labels; empty where the user may not read the table's definition. */
  public final List<String> labels;

  /** The default where it is a constant. */
  public final @Nullable String defaultValue;

  /** The default where it is an expression, such as {@code uuid()}. */
  public final @Nullable String defaultExpression;

  /** The type in SQL, for a column that is to hold the same values. */
  public final String declaredType;

  /** Whether the server stores this column's text as UTF-8 without converting it. */
  public final boolean utf8;

  /** Whether text compares by a collation, under which different bytes can be equal. */
  public final boolean collated;

  /** Whether the server computes the value from the other columns, and takes none. */
  public final boolean generated;

  public Column(
      String name,
      String declaredType,
      boolean nullable,
      boolean autoIncrement,
      @Nullable String defaultValue,
      @Nullable String defaultExpression,
      @Nullable String collation) {
    this(
        name,
        declaredType,
        nullable,
        autoIncrement,
        defaultValue,
        defaultExpression,
        collation,
        false);
  }

  public Column(
      String name,
      String declaredType,
      boolean nullable,
      boolean autoIncrement,
      @Nullable String defaultValue,
      @Nullable String defaultExpression,
      @Nullable String collation,
      boolean generated) {
    this.generated = generated;
    collated = collation != null && !declaredType.matches("(?is)(enum|set)\\(.*");
    this.name = name;
    type = declaredType.toLowerCase(Locale.ROOT);
    kind = type.split("[ (]", 2)[0];
    boolean labelled = kind.equals("enum") || kind.equals("set");
    labels = labelled ? TableDefinition.strings(declaredType) : emptyList();
    unsigned = !labelled && type.contains("unsigned");
    Matcher sizes = SIZES.matcher(labelled ? "" : type);
    boolean sized = sizes.find();
    size = sized ? Integer.parseInt(sizes.group(1)) : -1;
    scale = sized && sizes.group(2) != null ? Integer.parseInt(sizes.group(2)) : -1;
    this.nullable = nullable;
    this.autoIncrement = autoIncrement;
    this.defaultValue = defaultValue;
    this.defaultExpression = defaultExpression;
    utf8 = collation == null || collation.startsWith("utf8mb4");
    // MatrixOne lists "INT UNSIGNED(32)", which it cannot parse, and an ENUM without its labels.
    String parsable =
        labelled && labels.isEmpty()
            ? "VARCHAR(65535)"
            : declaredType.replaceFirst("^(\\w+ UNSIGNED)\\(\\d+\\)$", "$1");
    this.declaredType = parsable + (collation == null ? "" : " COLLATE " + collation);
  }

  /**
   * Whether this ENUM has, or may have, a label that is another label's position, as in ENUM('0',
   * '1').
   */
  public boolean hasPositionForLabel() {
    return kind.equals("enum")
        && (labels.isEmpty()
            || IntStream.rangeClosed(1, labels.size())
                .anyMatch(
                    position ->
                        labels.contains(Integer.toString(position))
                            && !labels.get(position - 1).equals(Integer.toString(position))));
  }

  /** The type for a message: without a list of labels. */
  public String shortType() {
    return labels.isEmpty() ? type : kind;
  }

  public boolean hasDefault() {
    return nullable
        || autoIncrement
        || generated
        || defaultValue != null
        || defaultExpression != null;
  }

  /** MatrixOne's kinds that end in 32 hold floats. */
  public static boolean isShape(String kind) {
    return SHAPE.matcher(kind).matches();
  }

  /** The reference system that a shape column declares, or 0. */
  public int srid() {
    Matcher declared = SRID.matcher(type);
    return declared.find() ? Integer.parseInt(declared.group(1)) : 0;
  }
}
