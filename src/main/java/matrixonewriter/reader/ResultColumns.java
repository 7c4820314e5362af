package matrixonewriter.reader;

import static java.util.Collections.emptyList;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import matrixonewriter.source.Engine;
import matrixonewriter.source.SourceColumn;
import matrixonewriter.source.SourceType;

/** The columns of a query, from what JDBC tells of its result. */
final class ResultColumns {
  private static final int DATETIME_CHARACTERS = "yyyy-MM-dd HH:mm:ss.".length();
  private static final int TIME_CHARACTERS = "-HHH:mm:ss.".length();
  private static final int TEXT_CHARACTERS = 16_383;
  private static final int TINYTEXT_BYTES = 255;

  private ResultColumns() {}

  static List<SourceColumn> of(Engine engine, ResultSetMetaData result) throws SQLException {
    List<SourceColumn> described = new ArrayList<>();
    for (int index = 1; index <= result.getColumnCount(); index++) {
      described.add(
          new SourceColumn(
              result.getColumnLabel(index),
              type(engine, result, index),
              result.isNullable(index) != ResultSetMetaData.columnNoNulls,
              SourceColumn.Extras.NONE));
    }
    return described;
  }

  private static SourceType type(Engine engine, ResultSetMetaData result, int index)
      throws SQLException {
    String name = result.getColumnTypeName(index).toLowerCase(Locale.ROOT);
    int size = result.getPrecision(index);
    int scale = result.getScale(index);
    if (engine == Engine.OTHER) {
      return SourceType.of(engine, standardName(result.getColumnType(index)), size, scale);
    }
    if (engine == Engine.POSTGRESQL) {
      // The driver names an integer with a sequence after its DDL.
      String known =
          result.getColumnType(index) == Types.ARRAY
              ? "array"
              : name.contains("serial") ? standardName(result.getColumnType(index)) : name;
      return SourceType.of(engine, known, size, scale);
    }
    String kind = name.split(" ", 2)[0];
    if (kind.matches("datetime|timestamp|time")) {
      // The old driver gives no scale for these, only the width of their text.
      int whole = kind.equals("time") ? TIME_CHARACTERS : DATETIME_CHARACTERS;
      scale = Math.max(0, result.getColumnDisplaySize(index) - whole);
    } else if (kind.matches("(var)?char")) {
      // The old driver calls a TEXT a VARCHAR, and counts its characters as if all were wide.
      kind = size >= TEXT_CHARACTERS ? "text" : "varchar";
      size = size == TINYTEXT_BYTES / 3 || size == TINYTEXT_BYTES / 4 ? TINYTEXT_BYTES : size;
    }
    return new SourceType(
        engine,
        kind.equals("integer") ? "int" : kind,
        size,
        scale,
        name.contains("unsigned"),
        emptyList());
  }

  /** Other databases count lengths and digits their own way, so each kind gets its widest type. */
  private static String standardName(int jdbcType) {
    switch (jdbcType) {
      case Types.TINYINT:
      case Types.SMALLINT:
      case Types.INTEGER:
      case Types.BIGINT:
        return "bigint";
      case Types.NUMERIC:
      case Types.DECIMAL:
        return "decimal";
      case Types.REAL:
      case Types.FLOAT:
      case Types.DOUBLE:
        return "double";
      case Types.BIT:
      case Types.BOOLEAN:
        return "bool";
      case Types.CHAR:
      case Types.NCHAR:
      case Types.VARCHAR:
      case Types.NVARCHAR:
        return "varchar";
      case Types.BINARY:
      case Types.VARBINARY:
      case Types.LONGVARBINARY:
      case Types.BLOB:
        return "blob";
      case Types.DATE:
        return "date";
      case Types.TIME:
        return "time";
      case Types.TIMESTAMP:
        return "datetime";
      default:
        return "text";
    }
  }
}
