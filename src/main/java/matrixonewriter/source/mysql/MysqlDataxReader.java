package matrixonewriter.source.mysql;

import static matrixonewriter.schema.TypeKind.BINARY;
import static matrixonewriter.schema.TypeKind.BIT;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.DATE;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.GEOMETRY;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.TIME;
import static matrixonewriter.schema.TypeKind.VARBINARY;
import static matrixonewriter.schema.TypeKind.VARCHAR;
import static matrixonewriter.schema.TypeKind.YEAR;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.source.DataxReader;

/** DataX's mysqlreader, with its driver Connector/J 5.1. */
final class MysqlDataxReader implements DataxReader {
  private static final int DATETIME_CHARACTERS = "yyyy-MM-dd HH:mm:ss.".length();
  private static final int TIME_CHARACTERS = "-HHH:mm:ss.".length();
  private static final int TEXT_CHARACTERS = 16_383;
  private static final int TINYTEXT_BYTES = 255;

  @Override
  public String name() {
    return "mysqlreader";
  }

  /**
   * The driver would use the server's character set, which may be latin1, and rewrite odd names.
   */
  @Override
  public String url(String given) {
    return MysqlEngine.asMysqlUrl(given)
        + (given.contains("?") ? "&" : "?")
        + "enableEscapeProcessing=false"
        + (given.contains("characterEncoding=") ? "" : "&characterEncoding=utf8");
  }

  @Override
  public String useUtc() {
    return "SET time_zone = '+00:00'";
  }

  @Override
  public String cast(Column column) {
    DataType type = column.type;
    String name = new MysqlSql().operand(column);
    if (type.is(YEAR) || (type.is(INTEGER) && type.size == Byte.SIZE)) {
      return name + " + 0";
    }
    if (type.is(INSTANT)) {
      return "CONCAT(" + name + ", '+00:00')";
    }
    if (type.is(DATE, TIME, DATETIME, GEOMETRY)) {
      return "CAST(" + name + (type.is(GEOMETRY) ? " AS BINARY)" : " AS CHAR)");
    }
    return type.isBinary() || type.is(INTEGER, DECIMAL, BIT, FLOAT, DOUBLE)
        ? new MysqlSql().value(column)
        : "CONVERT(" + name + " USING utf8mb4)";
  }

  @Override
  public DataType resultType(ResultSetMetaData result, int index) throws SQLException {
    DataType named = MysqlTypes.parse(result.getColumnTypeName(index));
    int size = result.getPrecision(index);
    if (named.is(DATETIME, INSTANT, TIME)) {
      // The driver gives no scale for these, only the width of their text.
      int whole = named.is(TIME) ? TIME_CHARACTERS : DATETIME_CHARACTERS;
      return DataType.of(
          named.kind,
          named.sql,
          DataType.NONE,
          Math.max(0, result.getColumnDisplaySize(index) - whole));
    }
    if (named.is(CHAR, VARCHAR)) {
      // The driver calls a TEXT a VARCHAR, and counts its characters as if all were wide.
      boolean tiny = size == TINYTEXT_BYTES / 3 || size == TINYTEXT_BYTES / 4;
      return DataType.of(
          size >= TEXT_CHARACTERS ? TEXT : VARCHAR, named.sql, tiny ? TINYTEXT_BYTES : size, 0);
    }
    return named.is(DECIMAL, BIT, BINARY, VARBINARY)
        ? DataType.of(named.kind, named.sql, size, result.getScale(index))
        : named;
  }
}
