package matrixonewriter.ddl;

import static java.util.stream.Collectors.joining;
import static matrixonewriter.schema.TypeKind.BLOB;
import static matrixonewriter.schema.TypeKind.DATE;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.JSON;
import static matrixonewriter.schema.TypeKind.LARGE_OBJECT;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.TIME;

import java.util.List;
import java.util.Locale;
import java.util.UUID;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.server.Sql;

/** The target's type for each source type. docs/create-table.md has the same table. */
final class TypeMapping {
  private static final String LONG_TEXT = "LONGTEXT";

  /** The widest DECIMAL that every server can load in bulk. */
  private static final int USUAL_DIGITS = 38;

  private static final int USUAL_SCALE = 18;
  private static final int LONGEST_CHAR = 255;
  private static final int MICROSECOND_DIGITS = 6;

  private final TargetLimits limits;

  TypeMapping(TargetLimits limits) {
    this.limits = limits;
  }

  /** The type of a column that is in no key. */
  DataType of(DataType type) {
    return MysqlTypes.parse(sql(type));
  }

  /** Whether {@link #inKey} gives a text as much room as a VARCHAR has. */
  boolean indexesLongText() {
    return limits.keyLength == limits.varcharLength;
  }

  /** The type of a column of a key, which can be neither a large object nor an ENUM. */
  DataType inKey(DataType type) {
    DataType usual = of(type);
    if (usual.is(BLOB)) {
      return MysqlTypes.parse("VARBINARY(" + limits.keyLength + ")");
    }
    return usual.is(TEXT, JSON, ENUM)
        ? MysqlTypes.parse(varchar(usual.is(ENUM) ? longest(type.labels) : limits.keyLength))
        : usual;
  }

  private String sql(DataType type) {
    switch (type.kind) {
      case INTEGER:
        return integer(type.size) + (type.unsigned ? " UNSIGNED" : "");
      case DECIMAL:
        return decimal(type.size, type.scale);
      case UNSIZED_DECIMAL:
        return type.size <= 0 ? LONG_TEXT : measured(type.size - type.scale, type.scale);
      case MONEY:
        return "DECIMAL(22,3)";
      case BOOLEAN:
        return "BOOL";
      case YEAR:
        return "SMALLINT";
      case FLOAT:
      case DOUBLE:
      case DATE:
        return type.kind.name();
      case BIT:
      case BINARY:
      case VARBINARY:
        return type.kind + "(" + type.size + ")";
      case TIME:
      case DATETIME:
      case INSTANT:
        return (type.is(INSTANT) ? "TIMESTAMP" : type.kind.name())
            + "("
            + Math.min(type.scale, MICROSECOND_DIGITS)
            + ")";
      default:
        return type.isBinary() ? "LONGBLOB" : textual(type);
    }
  }

  private static String integer(int bits) {
    return bits <= Byte.SIZE
        ? "TINYINT"
        : bits <= Short.SIZE ? "SMALLINT" : bits <= Integer.SIZE ? "INT" : "BIGINT";
  }

  private String textual(DataType type) {
    switch (type.kind) {
      case CHAR:
        return type.size > 0 && type.size <= LONGEST_CHAR
            ? "CHAR(" + type.size + ")"
            : varchar(type.size);
      case VARCHAR:
      case BIT_STRING:
        return varchar(type.size);
      case ENUM:
        return keepsLabels(type.labels)
            ? type.labels.stream().map(Sql::literal).collect(joining(",", "ENUM(", ")"))
            : varchar(longest(type.labels));
      case SET:
        return varchar(String.join(",", type.labels).length());
      case JSON:
      case ARRAY:
        return "JSON";
      case UUID:
        return limits.hasUuid ? "UUID" : "CHAR(36)";
      case TIME_WITH_OFFSET:
      case NETWORK_ADDRESS:
        return "VARCHAR(100)";
      default:
        return LONG_TEXT;
    }
  }

  /** PostgreSQL allows a scale below 0 or above the precision, and so does Oracle. */
  private String decimal(int precision, int scale) {
    int after = Math.max(0, scale);
    int digits = Math.max(0, precision - scale) + after;
    if (precision <= 0) {
      return LONG_TEXT;
    }
    return digits <= limits.decimalDigits && after <= TargetLimits.DECIMAL_SCALE
        ? "DECIMAL(" + digits + "," + after + ")"
        : varchar(digits + "-0.".length());
  }

  /** Leaves room on both sides of the point for the values that the source will get later. */
  private String measured(int before, int after) {
    if (before + after > USUAL_DIGITS || after > TargetLimits.DECIMAL_SCALE) {
      return LONG_TEXT;
    }
    return decimal(USUAL_DIGITS, Math.max(after, Math.min(USUAL_SCALE, USUAL_DIGITS - before)));
  }

  private String varchar(int length) {
    return length >= 0 && length <= limits.varcharLength
        ? "VARCHAR(" + Math.max(1, length) + ")"
        : LONG_TEXT;
  }

  /**
   * MatrixOne takes a number for a position, ignores letter case and outer spaces, and splits its
   * list of labels at each comma. In MySQL's catalog, a question mark may stand for an emoji.
   */
  private static boolean keepsLabels(List<String> labels) {
    return !labels.isEmpty()
        && labels.stream()
            .noneMatch(label -> label.matches("(?s)[-+\\d.]*|\\s.*|.*\\s|.*[,?\\\\].*"))
        && labels.stream().map(label -> label.toLowerCase(Locale.ROOT)).distinct().count()
            == labels.size();
  }

  static int longest(List<String> labels) {
    return labels.stream().mapToInt(String::length).max().orElse(-1);
  }

  /**
   * Whether a column of type {@code stored} would keep less of these values than the source does.
   */
  static boolean isRoundedBy(DataType type, DataType stored) {
    boolean floating = type.is(FLOAT, DOUBLE);
    if (stored.is(DATETIME, INSTANT, TIME)) {
      return type.scale > stored.scale;
    }
    if (stored.is(DECIMAL, INTEGER)) {
      return floating || type.scale > stored.scale;
    }
    if (stored.is(FLOAT, DOUBLE)) {
      return !floating || (stored.is(FLOAT) && !type.is(FLOAT));
    }
    return type.is(LARGE_OBJECT)
        ? !stored.isBinary()
        : stored.is(DATE) && type.is(DATETIME, INSTANT);
  }
}
