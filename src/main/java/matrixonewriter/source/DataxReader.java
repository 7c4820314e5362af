package matrixonewriter.source;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;

/** The DataX plugin that reads an engine, for jobs. The commands do not read through it. */
public interface DataxReader {
  String name();

  /** A command's URL as the plugin's own driver needs it. */
  String url(String given);

  /** The statement that makes a session show instants in UTC. */
  String useUtc();

  /** The expression by which the plugin reads the column whole, in a session in UTC. */
  String cast(Column column);

  /** The type of a query's column, from what the plugin's driver tells of it. */
  DataType resultType(ResultSetMetaData result, int index) throws SQLException;
}
