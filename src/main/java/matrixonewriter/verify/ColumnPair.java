package matrixonewriter.verify;

import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TableColumn;
import matrixonewriter.source.Engine;
import matrixonewriter.source.SourceColumn;
import matrixonewriter.source.SourceType;

/**
 * A column and its copy. Each is read as its server's own text, and not through the casts of
 * migrate, so that a mistake in those shows as a difference.
 */
final class ColumnPair {
  /** The elements that {@link ArrayForm} can read. The others may hold structure of their own. */
  private static final Pattern SIMPLE_ELEMENT =
      Pattern.compile(
          "int[248]|numeric|bool|float[48]|text|varchar|bpchar|uuid|bytea|date|time(stamp(tz)?)?");

  final String name;
  final ColumnReading source;
  final ColumnReading target;

  /** {@code element} is the type of an array's elements. */
  ColumnPair(SourceColumn column, String element, TableColumn copy) {
    name = column.name;
    SourceType type = column.type;
    String targetSql = select(copy);
    boolean copyIsBinary = copy.kind.matches(".*(binary|blob)");
    boolean shapes = type.isBinary() && TableColumn.isShape(type.name);
    if (TableColumn.isShape(copy.kind) || (shapes && !copyIsBinary)) {

      source = ColumnReading.ofShapes(column.sql(), 0);
      target = ColumnReading.ofShapes(targetSql, copy.srid());
    } else if (SIMPLE_ELEMENT.matcher(element).matches()) {
      source = new ColumnReading(column.sql(), new ArrayForm(form(element)), false);
      target = new ColumnReading(targetSql, new JsonForm(form(element)), false);
    } else {
      boolean json = type.name.matches("jsonb?|array") || copy.kind.matches("json|vecf\\d+");
      boolean bits = type.engine == Engine.MYSQL && type.name.equals("bit");
      UnaryOperator<byte[]> form = json ? JsonForm.DOCUMENT : bits ? Form.NUMBER : form(type.name);
      source = new ColumnReading(select(column), form, copyIsBinary);
      target = new ColumnReading(targetSql, form, copyIsBinary);
    }
  }

  private static Form form(String type) {
    if (type.matches("(tiny|small|medium|big)?int|int[248]|decimal|numeric|money|bool|year")) {
      return Form.NUMBER;
    }
    if (type.matches("date|datetime|time|timestamp|timestamptz")) {
      return Form.TEMPORAL;
    }
    switch (type) {
      case "float":
      case "float4":
        return Form.FLOAT;
      case "double":
      case "float8":
        return Form.DOUBLE;
      case "char":
      case "bpchar":
        return Form.PADDED;
      case "inet":
        return Form.ADDRESS;
      default:
        return Form.EXACT;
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

  private static String select(TableColumn copy) {
    String name = Sql.name(copy.name);
    return copy.kind.equals("float")
        ? "CAST(" + name + " AS DOUBLE)"
        : copy.kind.equals("bit") ? asNumber(name) : name;
  }

  private static String asNumber(String bits) {
    return "CAST(" + bits + " AS UNSIGNED)";
  }
}
