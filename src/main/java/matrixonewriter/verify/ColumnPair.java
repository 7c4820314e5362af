package matrixonewriter.verify;

import static matrixonewriter.schema.TypeKind.BINARY;
import static matrixonewriter.schema.TypeKind.BIT;
import static matrixonewriter.schema.TypeKind.BLOB;
import static matrixonewriter.schema.TypeKind.DOUBLE_VECTOR;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.FLOAT_VECTOR;
import static matrixonewriter.schema.TypeKind.GEOMETRY;
import static matrixonewriter.schema.TypeKind.JSON;
import static matrixonewriter.schema.TypeKind.VARBINARY;

import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.server.Sql;
import matrixonewriter.source.Engine;
import matrixonewriter.source.SourceColumn;
import matrixonewriter.source.SourceType;

/**
 * A column and its copy. Each is read as its server's own text, and not through the casts of
 * migrate, so that a mistake in those shows as a difference.
 */
final class ColumnPair {
  /**
   * The elements that {@link ArrayCanonicalizer} can read. The others may hold structure of their
   * own.
   */
  private static final Pattern SIMPLE_ELEMENT =
      Pattern.compile(
          "int[248]|numeric|bool|float[48]|text|varchar|bpchar|uuid|bytea|date|time(stamp(tz)?)?");

  final String name;
  final ColumnReading source;
  final ColumnReading target;

  /** {@code element} is the type of an array's elements. */
  ColumnPair(SourceColumn column, String element, Column copy) {
    name = column.name;
    SourceType type = column.type;
    String targetSql = select(copy);
    boolean copyIsBinary = copy.type.is(BINARY, VARBINARY, BLOB);
    boolean shapes = type.isBinary() && MysqlTypes.parse(type.name).is(GEOMETRY);
    if (copy.type.is(GEOMETRY) || (shapes && !copyIsBinary)) {

      source = ColumnReading.ofShapes(column.sql(), 0);
      target = ColumnReading.ofShapes(targetSql, copy.type.srid);
    } else if (SIMPLE_ELEMENT.matcher(element).matches()) {
      source =
          new ColumnReading(column.sql(), new ArrayCanonicalizer(canonicalizer(element)), false);
      target = new ColumnReading(targetSql, new JsonCanonicalizer(canonicalizer(element)), false);
    } else {
      boolean json =
          type.name.matches("jsonb?|array") || copy.type.is(JSON, FLOAT_VECTOR, DOUBLE_VECTOR);
      boolean bits = type.engine == Engine.MYSQL && type.name.equals("bit");
      UnaryOperator<byte[]> canonicalizer =
          json
              ? JsonCanonicalizer.DOCUMENT
              : bits ? Canonicalizer.NUMBER : canonicalizer(type.name);
      source = new ColumnReading(select(column), canonicalizer, copyIsBinary);
      target = new ColumnReading(targetSql, canonicalizer, copyIsBinary);
    }
  }

  private static Canonicalizer canonicalizer(String type) {
    if (type.matches("(tiny|small|medium|big)?int|int[248]|decimal|numeric|money|bool|year")) {
      return Canonicalizer.NUMBER;
    }
    if (type.matches("date|datetime|time|timestamp|timestamptz")) {
      return Canonicalizer.TEMPORAL;
    }
    switch (type) {
      case "float":
      case "float4":
        return Canonicalizer.FLOAT;
      case "double":
      case "float8":
        return Canonicalizer.DOUBLE;
      case "char":
      case "bpchar":
        return Canonicalizer.PADDED;
      case "inet":
        return Canonicalizer.ADDRESS;
      default:
        return Canonicalizer.EXACT;
    }
  }

  /** The bare column, unless its text would hide part of the value or follow a locale. */
  private static String select(SourceColumn column) {
    if (column.type.engine == Engine.MYSQL) {
      // MySQL shows six digits of a FLOAT. Before 8.0.17 it has no CAST to DOUBLE.
      return column.type.name.matches("float|double")
          ? column.sql() + " * 1E0"
          : column.type.name.equals("bit") ? asNumber(column.sql()) : column.sql();
    }
    return column.type.name.equals("array")
        ? "array_to_json(" + column.sql() + ")"
        : column.type.name.equals("money") ? column.sql() + "::numeric" : column.sql();
  }

  private static String select(Column copy) {
    String name = Sql.name(copy.name);
    return copy.type.is(FLOAT)
        ? "CAST(" + name + " AS DOUBLE)"
        : copy.type.is(BIT) ? asNumber(name) : name;
  }

  private static String asNumber(String bits) {
    return "CAST(" + bits + " AS UNSIGNED)";
  }
}
