package matrixonewriter.schema;

import static java.util.Arrays.asList;
import static matrixonewriter.schema.TypeKind.BINARY;
import static matrixonewriter.schema.TypeKind.BIT;
import static matrixonewriter.schema.TypeKind.BLOB;
import static matrixonewriter.schema.TypeKind.BOOLEAN;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.DATE;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.DOUBLE_VECTOR;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.FLOAT_VECTOR;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.JSON;
import static matrixonewriter.schema.TypeKind.OTHER;
import static matrixonewriter.schema.TypeKind.SET;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.TIME;
import static matrixonewriter.schema.TypeKind.VARBINARY;
import static matrixonewriter.schema.TypeKind.VARCHAR;
import static matrixonewriter.schema.TypeKind.YEAR;

import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the types of MySQL and of the servers that speak its SQL, MatrixOne among them. */
public final class MysqlTypes {
  /** MatrixOne's kinds that end in 32 hold floats. */
  private static final Pattern SHAPE =
      Pattern.compile(
          "(?:geometry|geography|((?:multi)?(?:point|linestring|polygon)|geom(?:etry)?collection))(?:32)?");

  private static final Pattern SRID = Pattern.compile("\\bsrid (\\d{1,9})");
  private static final Pattern SIZES = Pattern.compile("\\((\\d+)(?:,\\s*(\\d+))?\\)");

  /** A database repeats a few types in all of its tables. */
  private static final Map<String, DataType> PARSED = new ConcurrentHashMap<>();

  private MysqlTypes() {}

  /** From a type as the catalog declares it, such as {@code decimal(12,2) unsigned}. */
  public static DataType parse(String declared) {
    return PARSED.computeIfAbsent(declared, MysqlTypes::parseAnew);
  }

  private static DataType parseAnew(String declared) {
    String type = declared.toLowerCase(Locale.ROOT);
    String name = type.split("[ (]", 2)[0];
    if (name.equals("enum") || name.equals("set")) {
      return DataType.labelled(
          name.equals("enum") ? ENUM : SET, declared, TableDefinition.strings(declared));
    }
    Matcher shape = SHAPE.matcher(name);
    if (shape.matches()) {
      Matcher srid = SRID.matcher(type);
      return DataType.geometry(
          declared,
          Objects.toString(shape.group(1), "")
              .replace("geomcoll", "geometrycoll")
              .toUpperCase(Locale.ROOT),
          srid.find() ? Integer.parseInt(srid.group(1)) : 0);
    }
    Matcher sizes = SIZES.matcher(type);
    boolean sized = sizes.find();
    // MatrixOne lists "INT UNSIGNED(32)", which it cannot parse.
    return of(
        name,
        declared.replaceFirst("^(\\w+ UNSIGNED)\\(\\d+\\)$", "$1"),
        sized ? Integer.parseInt(sizes.group(1)) : DataType.NONE,
        sized && sizes.group(2) != null ? Integer.parseInt(sizes.group(2)) : DataType.NONE,
        type.contains("unsigned"));
  }

  private static DataType of(String name, String sql, int first, int second, boolean unsigned) {
    TypeKind kind = kind(name);
    switch (kind) {
      case INTEGER:
        return DataType.number(kind, sql, bits(name), 0, unsigned);
      case DECIMAL:
        return DataType.number(kind, sql, first, Math.max(0, second), unsigned);
      case FLOAT:
      case DOUBLE:
        return DataType.number(kind, sql, first, second, unsigned);
      case TEXT:
      case BLOB:
        return DataType.of(kind, sql, capacity(name), 0);
      case TIME:
      case DATETIME:
      case INSTANT:
        return DataType.of(kind, sql, DataType.NONE, Math.max(0, first));
      default:
        return DataType.of(kind, sql, first, 0);
    }
  }

  private static TypeKind kind(String name) {
    switch (name.replaceFirst("^(tiny|small|medium|big|long)(?=(int|text|blob)$)", "")) {
      case "int":
      case "integer":
        return INTEGER;
      case "decimal":
        return DECIMAL;
      case "float":
        return FLOAT;
      case "double":
        return DOUBLE;
      case "bool":
        return BOOLEAN;
      case "bit":
        return BIT;
      case "year":
        return YEAR;
      case "char":
        return CHAR;
      case "varchar":
        return VARCHAR;
      case "text":
        return TEXT;
      case "binary":
        return BINARY;
      case "varbinary":
        return VARBINARY;
      case "blob":
        return BLOB;
      case "date":
        return DATE;
      case "time":
        return TIME;
      case "datetime":
        return DATETIME;
      case "timestamp":
        return INSTANT;
      case "json":
        return JSON;
      case "uuid":
        return TypeKind.UUID;
      case "vecf32":
        return FLOAT_VECTOR;
      case "vecf64":
        return DOUBLE_VECTOR;
      default:
        return OTHER;
    }
  }

  private static int bits(String name) {
    int place = asList("tinyint", "smallint", "mediumint").indexOf(name);
    return place >= 0 ? Byte.SIZE * (place + 1) : name.equals("bigint") ? Long.SIZE : Integer.SIZE;
  }

  private static int capacity(String name) {
    if (name.startsWith("long")) {
      return DataType.NONE;
    }
    return name.startsWith("tiny") ? 0xFF : name.startsWith("medium") ? 0xFFFFFF : 0xFFFF;
  }
}
