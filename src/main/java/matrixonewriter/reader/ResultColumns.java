package matrixonewriter.reader;

import static matrixonewriter.schema.TypeKind.BLOB;
import static matrixonewriter.schema.TypeKind.BOOLEAN;
import static matrixonewriter.schema.TypeKind.DATE;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.TIME;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.source.DataxReader;

/** The columns of a query, from what JDBC tells of its result. */
final class ResultColumns {
  private ResultColumns() {}

  static List<Column> of(ReaderDriver driver, ResultSetMetaData result) throws SQLException {
    DataxReader known = driver == ReaderDriver.OTHER ? null : driver.engine().dataxReader();
    List<Column> described = new ArrayList<>();
    for (int index = 1; index <= result.getColumnCount(); index++) {
      DataType type = known == null ? standardType(result, index) : known.resultType(result, index);
      described.add(
          Column.builder(result.getColumnLabel(index), type)
              .nullable(result.isNullable(index) != ResultSetMetaData.columnNoNulls)
              .build());
    }
    return described;
  }

  /** Other databases count lengths and digits their own way, so each kind gets its widest type. */
  private static DataType standardType(ResultSetMetaData result, int index) throws SQLException {
    TypeKind kind = standardKind(result.getColumnType(index));
    return DataType.of(
        kind,
        result.getColumnTypeName(index),
        kind == INTEGER ? Long.SIZE : result.getPrecision(index),
        result.getScale(index));
  }

  private static TypeKind standardKind(int jdbcType) {
    switch (jdbcType) {
      case Types.TINYINT:
      case Types.SMALLINT:
      case Types.INTEGER:
      case Types.BIGINT:
        return INTEGER;
      case Types.NUMERIC:
      case Types.DECIMAL:
        return DECIMAL;
      case Types.REAL:
      case Types.FLOAT:
      case Types.DOUBLE:
        return DOUBLE;
      case Types.BIT:
      case Types.BOOLEAN:
        return BOOLEAN;
      case Types.CHAR:
      case Types.NCHAR:
      case Types.VARCHAR:
      case Types.NVARCHAR:
        return VARCHAR;
      case Types.BINARY:
      case Types.VARBINARY:
      case Types.LONGVARBINARY:
      case Types.BLOB:
        return BLOB;
      case Types.DATE:
        return DATE;
      case Types.TIME:
        return TIME;
      case Types.TIMESTAMP:
        return DATETIME;
      default:
        return TEXT;
    }
  }
}
