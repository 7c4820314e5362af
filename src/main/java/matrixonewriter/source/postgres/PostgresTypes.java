package matrixonewriter.source.postgres;

import static java.util.Arrays.asList;
import static matrixonewriter.schema.TypeKind.BIT_STRING;
import static matrixonewriter.schema.TypeKind.BLOB;
import static matrixonewriter.schema.TypeKind.BOOLEAN;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.DATE;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.JSON;
import static matrixonewriter.schema.TypeKind.MONEY;
import static matrixonewriter.schema.TypeKind.NETWORK_ADDRESS;
import static matrixonewriter.schema.TypeKind.OTHER;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.TIME;
import static matrixonewriter.schema.TypeKind.TIME_WITH_OFFSET;
import static matrixonewriter.schema.TypeKind.UNSIZED_DECIMAL;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.TypeKind;

/** Parses PostgreSQL's own types. */
public final class PostgresTypes {
  private static final Pattern SIZES = Pattern.compile("\\((\\d+)(?:,(-?\\d+))?\\)");
  private static final int MICROSECOND_DIGITS = 6;

  /** The text of an interval or an address is never longer. */
  private static final int SHORT_TEXT = 100;

  private static final List<String> SQL_NAMES =
      asList(
          "smallint",
          "integer",
          "bigint",
          "real",
          "double precision",
          "boolean",
          "character",
          "character varying");
  private static final List<String> SHORT_NAMES =
      asList("int2", "int4", "int8", "float4", "float8", "bool", "bpchar", "varchar");

  private PostgresTypes() {}

  /** From a type's short name, and its full form such as {@code character varying(20)}. */
  public static DataType parse(String name, String declared) {
    Matcher sizes = SIZES.matcher(declared);
    boolean sized = sizes.find();
    int size = sized ? Integer.parseInt(sizes.group(1)) : DataType.NONE;
    int scale = sized && sizes.group(2) != null ? Integer.parseInt(sizes.group(2)) : 0;
    if (name.startsWith("time")) {
      scale = sized ? size : MICROSECOND_DIGITS;
    }
    return of(name, declared, size, scale);
  }

  /** From a type as a cast spells it. */
  static DataType ofCast(String declared) {
    if (declared.endsWith("[]")) {
      return DataType.array(declared, null);
    }
    String name =
        SIZES
            .matcher(declared)
            .replaceFirst("")
            .replace(" without time zone", "")
            .replace(" with time zone", "tz");
    int place = SQL_NAMES.indexOf(name);
    return parse(place < 0 ? name : SHORT_NAMES.get(place), declared);
  }

  /** Whether it only counts as a VARCHAR, as an interval does. */
  static boolean isKeptAsText(DataType type) {
    return type.is(VARCHAR) && !type.sql.startsWith("character");
  }

  static boolean isInterval(DataType type) {
    return type.sql.startsWith("interval");
  }

  /** {@code elementName} is empty for a type that is not PostgreSQL's own. */
  public static DataType array(String elementName, String declared) {
    DataType element = parse(elementName, declared);
    boolean simple =
        element.isDated()
            || element.is(
                INTEGER,
                DECIMAL,
                UNSIZED_DECIMAL,
                BOOLEAN,
                FLOAT,
                DOUBLE,
                TEXT,
                VARCHAR,
                CHAR,
                TypeKind.UUID,
                BLOB,
                TIME);
    return DataType.array(declared, simple ? element : null);
  }

  static DataType of(String name, String sql, int size, int scale) {
    switch (name) {
      case "int2":
      case "int4":
      case "int8":
        return DataType.of(INTEGER, sql, Byte.SIZE * (name.charAt(3) - '0'), 0);
      case "numeric":
        return DataType.of(size > 0 ? DECIMAL : UNSIZED_DECIMAL, sql, size, scale);
      case "interval":
      case "cidr":
      case "macaddr":
        return DataType.of(VARCHAR, sql, SHORT_TEXT, 0);
      default:
        return DataType.of(kind(name), sql, size, scale);
    }
  }

  private static TypeKind kind(String name) {
    switch (name) {
      case "money":
        return MONEY;
      case "float4":
        return FLOAT;
      case "float8":
        return DOUBLE;
      case "bool":
        return BOOLEAN;
      case "bit":
        return BIT_STRING;
      case "bpchar":
        return CHAR;
      case "varchar":
        return VARCHAR;
      case "text":
        return TEXT;
      case "bytea":
        return BLOB;
      case "date":
        return DATE;
      case "time":
        return TIME;
      case "timetz":
        return TIME_WITH_OFFSET;
      case "timestamp":
        return DATETIME;
      case "timestamptz":
        return INSTANT;
      case "json":
      case "jsonb":
        return JSON;
      case "uuid":
        return TypeKind.UUID;
      case "inet":
        return NETWORK_ADDRESS;
      default:
        return OTHER;
    }
  }
}
