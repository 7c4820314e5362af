package matrixonewriter.ddl;

import static java.util.stream.Collectors.joining;
import static matrixonewriter.schema.TypeKind.DATE;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.TIME;

import java.util.List;
import java.util.Locale;
import matrixonewriter.schema.Column;
import matrixonewriter.source.Engine;
import matrixonewriter.source.SourceType;

/** The target's type for each source type. docs/create-table.md has the same table. */
public final class TypeMapping {
  public static final String TEXT = "LONGTEXT";
  public static final String BYTES = "LONGBLOB";
  public static final String JSON = "JSON";

  /** The widest DECIMAL that every server can load in bulk. */
  private static final int USUAL_DIGITS = 38;

  private static final int USUAL_SCALE = 18;
  private static final int LONGEST_CHAR = 255;
  private static final int MICROSECOND_DIGITS = 6;

  private final TargetLimits limits;

  public TypeMapping(TargetLimits limits) {
    this.limits = limits;
  }

  /** The type of a column that is in no key. */
  public String of(SourceType type) {
    if (type.isInteger()) {
      return integer(type) + (type.unsigned ? " UNSIGNED" : "");
    }
    if (type.isBinary()) {
      boolean sized = type.name.endsWith("binary") && type.size >= 0;
      return sized ? type.name.toUpperCase(Locale.ROOT) + "(" + type.size + ")" : BYTES;
    }
    String fraction = "(" + Math.min(type.scale, MICROSECOND_DIGITS) + ")";
    switch (type.name) {
      case "decimal":
      case "numeric":
        return decimal(type.size, type.scale);
      case SourceType.MEASURED_NUMERIC:
        return measured(type.size - type.scale, type.scale);
      case "money":
        return "DECIMAL(22,3)";
      case "float":
      case "float4":
        return "FLOAT";
      case "double":
      case "float8":
        return "DOUBLE";
      case "bool":
        return "BOOL";
      case "bit":
        return type.engine == Engine.MYSQL ? "BIT(" + type.size + ")" : varchar(type.size);
      case "year":
        return "SMALLINT";
      case "date":
        return "DATE";
      case "time":
        return "TIME" + fraction;
      case "datetime":
      case "timestamp":
      case "timestamptz":
        return (type.isInstant() ? "TIMESTAMP" : "DATETIME") + fraction;
      default:
        return textual(type);
    }
  }

  /** The type of a column of a key, which can be neither a large object nor an ENUM. */
  public String inKey(SourceType type) {
    String usual = of(type);
    if (usual.equals(BYTES)) {
      return "VARBINARY(" + limits.keyLength + ")";
    }
    if (usual.equals(TEXT) || usual.equals(JSON)) {
      return varchar(limits.keyLength);
    }
    return usual.startsWith("ENUM") ? varchar(longest(type.labels)) : usual;
  }

  private static String integer(SourceType type) {
    switch (type.name) {
      case "int2":
        return "SMALLINT";
      case "int4":
      case "mediumint":
        return "INT";
      case "int8":
        return "BIGINT";
      default:
        return type.name.toUpperCase(Locale.ROOT);
    }
  }

  /** PostgreSQL allows a scale below 0 or above the precision, and so does Oracle. */
  private String decimal(int precision, int scale) {
    int after = Math.max(0, scale);
    int digits = Math.max(0, precision - scale) + after;
    if (precision <= 0) {
      return TEXT;
    }
    return digits <= limits.decimalDigits && after <= TargetLimits.DECIMAL_SCALE
        ? "DECIMAL(" + digits + "," + after + ")"
        : varchar(digits + "-0.".length());
  }

  /** Leaves room on both sides of the point for the values that the source will get later. */
  private String measured(int before, int after) {
    if (before + after > USUAL_DIGITS || after > TargetLimits.DECIMAL_SCALE) {
      return TEXT;
    }
    return decimal(USUAL_DIGITS, Math.max(after, Math.min(USUAL_SCALE, USUAL_DIGITS - before)));
  }

  private String textual(SourceType type) {
    switch (type.name) {
      case "char":
      case "bpchar":
        return type.size > 0 && type.size <= LONGEST_CHAR
            ? "CHAR(" + type.size + ")"
            : varchar(type.size);
      case "varchar":
        return varchar(type.size);
      case "enum":
        return keepsLabels(type.labels)
            ? type.labels.stream().map(TableDdl::literal).collect(joining(",", "ENUM(", ")"))
            : varchar(longest(type.labels));
      case "set":
        return varchar(String.join(",", type.labels).length());
      case "json":
      case "jsonb":
      case "array":
        return JSON;
      case "uuid":
        return limits.hasUuid ? "UUID" : "CHAR(36)";
      case "interval":
      case "timetz":
      case "inet":
      case "cidr":
      case "macaddr":
        return "VARCHAR(100)";
      default:
        return TEXT;
    }
  }

  private String varchar(int length) {
    return length >= 0 && length <= limits.varcharLength
        ? "VARCHAR(" + Math.max(1, length) + ")"
        : TEXT;
  }

  /**
   * MatrixOne takes a number for a position, ignores letter case and outer spaces, and splits its
   * list of labels at each comma.
   */
  private static boolean keepsLabels(List<String> labels) {
    return !labels.isEmpty()
        && labels.stream()
            .noneMatch(label -> label.matches("(?s)[-+\\d.]*|\\s.*|.*\\s|.*[,\\\\].*"))
        && labels.stream().map(label -> label.toLowerCase(Locale.ROOT)).distinct().count()
            == labels.size();
  }

  private static int longest(List<String> labels) {
    return labels.stream().mapToInt(String::length).max().orElse(-1);
  }

  /** Whether the writer would round values of this type to fit the column, and not reject them. */
  public static boolean isRoundedBy(SourceType type, Column column) {
    boolean floating = type.name.matches("float[48]?|double");
    boolean single = type.name.matches("float4?");
    if (column.type.is(DATETIME, INSTANT, TIME)) {
      return type.scale > column.type.scale;
    }
    if (column.type.is(DECIMAL, INTEGER)) {
      return floating || type.scale > column.type.scale;
    }
    if (column.type.is(FLOAT, DOUBLE)) {
      return !floating || (column.type.is(FLOAT) && !single);
    }
    return column.type.is(DATE) && type.isDated() && !type.name.equals("date");
  }
}
