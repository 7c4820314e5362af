package matrixonewriter.source.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static matrixonewriter.schema.TypeKind.ARRAY;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.LARGE_OBJECT;
import static matrixonewriter.schema.TypeKind.MONEY;

import java.math.BigInteger;
import java.util.List;
import java.util.StringJoiner;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.server.SqlBuffer;
import matrixonewriter.source.SourceSql;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's expressions. */
final class PostgresSql implements SourceSql {
  static String name(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String name(TableName table) {
    return name(table.database()) + "." + name(table.name());
  }

  /** A literal that means the same under any standard_conforming_strings. */
  static String text(String value) {
    return "E'" + value.replace("\\", "\\\\").replace("'", "''") + "'";
  }

  @Override
  public String quote(String name) {
    return name(name);
  }

  @Override
  public String value(Column column) {
    String name = operand(column);
    switch (column.type.kind) {
      case INTEGER:
      case BLOB:
        return name;
      case LARGE_OBJECT:
        return "lo_get(" + name + ")";
      case BOOLEAN:
        return name + "::int";
      case MONEY:
        return name + "::numeric::text";
      case ARRAY:
        return "to_json(" + name + ")::text";
      case INSTANT:
        return "(" + name + " AT TIME ZONE 'UTC')::text || '+00:00'";
      default:
        return name + "::text";
    }
  }

  @Override
  public String compared(Column column) {
    String name = operand(column);
    if (column.type.is(ARRAY) && column.type.element == null) {
      return "array_to_json(" + name + ")";
    }
    return column.type.is(MONEY)
        ? name + "::numeric"
        : column.type.is(LARGE_OBJECT) ? "lo_get(" + name + ")" : name;
  }

  @Override
  public String isBadDate(Column column, String first, String last) {
    String name = quote(column.name);
    return "("
        + name
        + " < '"
        + first
        + "' OR "
        + name
        + " >= timestamp '"
        + last
        + "' + interval '1 second')";
  }

  @Override
  public String nearestDate(Column column, String first, String last) {
    return "CAST(CASE WHEN "
        + quote(column.name)
        + " < '"
        + first
        + "' THEN '"
        + first
        + "' ELSE '"
        + last
        + "' END AS "
        + column.type.sql
        + ")";
  }

  /** The server fails a query whose text it cannot convert. */
  @Override
  public @Nullable String unreadable(Column column) {
    return null;
  }

  @Override
  public String keyPart(Column column) {
    return quote(column.name) + (column.type.is(INTEGER) ? "" : "::text");
  }

  @Override
  public String literal(Column column, byte[] value) {
    String text = new String(value, UTF_8);
    return column.type.is(INTEGER)
        ? new BigInteger(text).toString()
        : "CAST(" + text(text) + " AS " + column.type.sql + ")";
  }

  @Override
  public String among(List<Column> columns, List<byte[][]> keys) {
    return operands(columns)
        + (columns.size() == 1 ? " IN (" : " IN (VALUES ")
        + SourceSql.tuples(
            columns,
            keys,
            (column, value) ->
                column.type.isBinary()
                    ? "decode(" + new SqlBuffer().hex(value, 0, value.length) + ", 'hex')"
                    : literal(column, value))
        + ")";
  }

  /** A domain over an enumeration has no operators until it is cast to its base type. */
  private String operands(List<Column> columns) {
    return columns.stream()
        .map(column -> quote(column.name) + (column.type.is(ENUM) ? "::" + column.type.sql : ""))
        .collect(joining(", ", "(", ")"));
  }

  @Override
  public String compareKey(List<Column> key, List<byte[]> values, boolean after) {

    StringJoiner literals = new StringJoiner(", ", "(", ")");
    for (int part = 0; part < key.size(); part++) {
      literals.add(literal(key.get(part), values.get(part)));
    }
    return operands(key) + (after ? " > " : " <= ") + literals;
  }
}
