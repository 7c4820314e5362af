package matrixonewriter.verify;

import static matrixonewriter.schema.TypeKind.ARRAY;
import static matrixonewriter.schema.TypeKind.BIT;
import static matrixonewriter.schema.TypeKind.BOOLEAN;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE_VECTOR;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.FLOAT_VECTOR;
import static matrixonewriter.schema.TypeKind.GEOMETRY;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.JSON;
import static matrixonewriter.schema.TypeKind.MONEY;
import static matrixonewriter.schema.TypeKind.TIME;
import static matrixonewriter.schema.TypeKind.UNSIZED_DECIMAL;
import static matrixonewriter.schema.TypeKind.YEAR;

import java.util.function.UnaryOperator;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.server.Sql;
import matrixonewriter.source.SourceSql;

/**
 * A column and its copy. Each is read as its server's own text, and not as migrate reads it, so
 * that a mistake there shows as a difference.
 */
public final class ColumnPair {
  final ColumnReading source;
  final ColumnReading target;

  ColumnPair(SourceSql sql, Column column, Column copy) {
    DataType type = column.type;
    String sourceSql = sql.compared(column);
    String targetSql = select(copy);
    if (copy.type.is(GEOMETRY) || (type.is(GEOMETRY) && !copy.type.isBinary())) {
      source = ColumnReading.ofShapes(sourceSql, type, 0);
      target = ColumnReading.ofShapes(targetSql, copy.type, copy.type.srid);
    } else if (type.element != null) {
      source =
          new ColumnReading(
              sourceSql, type, new ArrayCanonicalizer(canonicalizer(type.element)), false);
      target =
          new ColumnReading(
              targetSql, copy.type, new JsonCanonicalizer(canonicalizer(type.element)), false);
    } else {
      boolean json = type.is(JSON, ARRAY) || copy.type.is(JSON, FLOAT_VECTOR, DOUBLE_VECTOR);
      UnaryOperator<byte[]> canonicalizer = json ? JsonCanonicalizer.DOCUMENT : canonicalizer(type);
      source = new ColumnReading(sourceSql, type, canonicalizer, copy.type.isBinary());
      target = new ColumnReading(targetSql, copy.type, canonicalizer, copy.type.isBinary());
    }
  }

  private static Canonicalizer canonicalizer(DataType type) {
    if (type.is(INTEGER, DECIMAL, UNSIZED_DECIMAL, MONEY, BOOLEAN, YEAR, BIT)) {
      return Canonicalizer.NUMBER;
    }
    if (type.isDated() || type.is(TIME)) {
      return Canonicalizer.TEMPORAL;
    }
    switch (type.kind) {
      case FLOAT:
        return Canonicalizer.FLOAT;
      case DOUBLE:
        return Canonicalizer.DOUBLE;
      case CHAR:
        return Canonicalizer.PADDED;
      case NETWORK_ADDRESS:
        return Canonicalizer.ADDRESS;
      default:
        return Canonicalizer.EXACT;
    }
  }

  /** Gives all of a value in the target. */
  public static String select(Column copy) {
    String name = Sql.name(copy.name);
    return copy.type.is(FLOAT, BIT)
        ? "CAST(" + name + (copy.type.is(BIT) ? " AS UNSIGNED)" : " AS DOUBLE)")
        : name;
  }
}
