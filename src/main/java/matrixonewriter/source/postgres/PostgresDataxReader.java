package matrixonewriter.source.postgres;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Locale;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.source.DataxReader;

/** DataX's postgresqlreader. */
final class PostgresDataxReader implements DataxReader {
  @Override
  public String name() {
    return "postgresqlreader";
  }

  @Override
  public String url(String given) {
    return given;
  }

  @Override
  public String useUtc() {
    return "SET TIME ZONE 'UTC'";
  }

  @Override
  public String cast(Column column) {
    return new PostgresSql().value(column);
  }

  @Override
  public DataType resultType(ResultSetMetaData result, int index) throws SQLException {
    String name = result.getColumnTypeName(index).toLowerCase(Locale.ROOT);
    if (result.getColumnType(index) == Types.ARRAY) {
      return DataType.array(name, null);
    }
    // The driver names an integer with a sequence after its DDL.
    return PostgresTypes.of(
        name.endsWith("serial") ? "int8" : name,
        name,
        result.getPrecision(index),
        result.getScale(index));
  }
}
