package matrixonewriter.testing.reader;

import com.alibaba.datax.common.element.BytesColumn;
import com.alibaba.datax.common.element.Column;
import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.common.element.StringColumn;
import com.alibaba.datax.common.plugin.RecordSender;
import com.alibaba.datax.common.spi.Reader;
import com.alibaba.datax.common.util.Configuration;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/**
 * The JDBC reader where there is no DataX. It takes only the types that DataX's own reads without
 * loss, so a missing cast fails a test here too.
 */
public final class JdbcTestReader extends Reader {
  /** Runs one query. */
  public static final class Task extends Reader.Task {
    @Override
    public void init() {}

    @Override
    public void startRead(RecordSender sender) {
      Configuration slice = getPluginJobConf();
      String url = slice.getString("jdbcUrl");
      // Loading a driver registers it.
      ServiceLoader.load(Driver.class, Task.class.getClassLoader()).forEach(driver -> {});
      try (Connection connection =
              DriverManager.getConnection(
                  url, slice.getString("username"), slice.getString("password"));
          Statement statement = connection.createStatement()) {
        if (url.startsWith("jdbc:mysql")) {
          for (Object sql : (List<?>) ((Map<?, ?>) slice.getInternal()).get("session")) {
            statement.execute(sql.toString());
          }
        }
        ResultSet rows = statement.executeQuery(slice.getString("querySql"));
        while (rows.next()) {
          Record record = sender.createRecord();
          for (int index = 1; index <= rows.getMetaData().getColumnCount(); index++) {
            record.addColumn(column(rows, index));
          }
          sender.sendToWriter(record);
        }
      } catch (SQLException e) {
        throw new IllegalStateException(e);
      }
    }

    private static Column column(ResultSet rows, int index) throws SQLException {
      String type = JDBCType.valueOf(rows.getMetaData().getColumnType(index)).name();
      if (type.contains("BINARY")) {
        return new BytesColumn(rows.getBytes(index));
      }
      if (!type.matches(".*(CHAR|INT)|INTEGER|DECIMAL|NUMERIC|DOUBLE")) {
        throw new SQLException("DataX would not read a " + type + " exactly");
      }
      return new StringColumn(rows.getString(index));
    }

    @Override
    public void destroy() {}
  }
}
