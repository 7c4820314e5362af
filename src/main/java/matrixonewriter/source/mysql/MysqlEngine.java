package matrixonewriter.source.mysql;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.joining;

import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import matrixonewriter.config.JdbcUrl;
import matrixonewriter.server.DriverOptions;
import matrixonewriter.server.Fault;
import matrixonewriter.server.ResultPackets;
import matrixonewriter.server.RowHandler;
import matrixonewriter.source.ChangeLog;
import matrixonewriter.source.DataxReader;
import matrixonewriter.source.Selection;
import matrixonewriter.source.Source;
import matrixonewriter.source.SourceCatalog;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceEngine;
import matrixonewriter.source.SourceSql;
import matrixonewriter.translate.Syntax;
import org.jspecify.annotations.Nullable;

/**
 * MySQL and MariaDB. Several connections can be brought to one instant only under a lock, which a
 * user with SELECT alone cannot take and an application would notice. So a snapshot has one.
 */
public final class MysqlEngine implements SourceEngine {
  private static final String YEAR_IN_SECONDS = "31536000";
  private static final int LARGEST_PACKET = 1 << 30;

  /** Each server has only some of these. */
  private static final String[][] SETTINGS = {
    {"sql_mode", "''"},
    {"time_zone", "'+00:00'"},
    {"sql_big_selects", "1"},
    {"sql_auto_is_null", "0"},
    {"sql_buffer_result", "0"},
    {"sql_quote_show_create", "1"},
    {"show_gipk_in_create_table_and_information_schema", "1"},
    {"system_versioning_asof", "DEFAULT"},
    {"max_sort_length", "16384"},
    {"max_execution_time", "0"},
    {"max_statement_time", "0"},
    {"idle_transaction_timeout", "0"},
    {"idle_readonly_transaction_timeout", "0"},
    {"lock_wait_timeout", YEAR_IN_SECONDS},
    // The server must wait while the target is slow, or restarts.
    {"net_write_timeout", YEAR_IN_SECONDS},
    {"wait_timeout", "604800"}
  };

  /** Shutdown, deadlock, a killed query or connection, and a table that was rebuilt since. */
  private static final List<Integer> PASSING =
      asList(1040, 1053, 1213, 1317, 1412, 1927, 3169, 4031);

  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:");
  }

  static String asMysqlUrl(String url) {
    return url.replaceFirst("^jdbc:mariadb:", "jdbc:mysql:");
  }

  @Override
  public String identity(String address, String schema) {
    return asMysqlUrl(address);
  }

  @Override
  public Connection connect(String url, String user, String password, Properties more)
      throws SQLException {
    JdbcUrl parsed = new JdbcUrl(asMysqlUrl(url));
    String login = Integer.toString(LOGIN_SECONDS * 1000);
    Properties properties = new Properties();
    properties.setProperty("connectTimeout", login);
    properties.putAll(parsed.options());
    properties.putAll(more);
    properties.setProperty("user", user);
    properties.setProperty("password", password);
    // Some other kind of server may accept the connection and then say nothing.
    properties.setProperty("socketTimeout", login);
    DriverOptions.keepExact(properties);
    JdbcConnection jdbc =
        new NonRegisteringDriver()
            .connect(parsed.ofAllHosts(), properties)
            .unwrap(JdbcConnection.class);
    try (Statement statement = jdbc.createStatement()) {
      statement.execute("SET NAMES utf8mb4");
      jdbc.setNetworkTimeout(Runnable::run, 0);
      // The server's limit is for statements. It sends a larger row, which the driver would refuse.
      jdbc.getPropertySet()
          .getIntegerProperty(PropertyKey.maxAllowedPacket)
          .setValue(LARGEST_PACKET);
      return jdbc;
    } catch (SQLException e) {
      jdbc.close();
      throw e;
    }
  }

  @Override
  public void beginSnapshot(SourceConnection connection, @Nullable String shared)
      throws SQLException {
    connection.execute("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
    connection.execute("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
  }

  @Override
  public @Nullable String shareSnapshot(SourceConnection connection) {
    return null;
  }

  @Override
  public void pinSession(SourceConnection connection) throws SQLException {
    // First, since it limits the next query too.
    connection.execute("SET SESSION sql_select_limit = 18446744073709551615");
    List<String> known =
        connection.values(
            "SHOW SESSION VARIABLES WHERE variable_name IN "
                + Arrays.stream(SETTINGS)
                    .map(setting -> "'" + setting[0] + "'")
                    .collect(joining(", ", "(", ")")));
    connection.execute(
        Arrays.stream(SETTINGS)
            .filter(setting -> known.contains(setting[0]))
            .map(setting -> "SESSION " + setting[0] + " = " + setting[1])
            .collect(joining(", ", "SET ", "")));
  }

  @Override
  public void stream(Connection jdbc, String query, Selection selection, RowHandler handler)
      throws SQLException {
    ResultPackets.stream(jdbc, query, handler);
  }

  @Override
  public String sessionId(SourceConnection connection) throws SQLException {
    return connection.values("SELECT CONNECTION_ID()").get(0);
  }

  @Override
  public Activity activity(SourceConnection other, String sessionId) throws SQLException {
    List<String> states =
        other.values(
            "SELECT state FROM information_schema.processlist WHERE command = 'Query' AND id = "
                + Long.parseLong(sessionId)
                + " LIMIT 1");
    if (states.isEmpty() || states.get(0).matches("Sending to client|Writing to net")) {
      return Activity.NONE;
    }
    return states.get(0).matches("Waiting for .*(lock|flush)") ? Activity.LOCKED : Activity.WORKING;
  }

  @Override
  public boolean isTransient(SQLException error) {
    return Fault.isConnectionLost(error) || PASSING.contains(error.getErrorCode());
  }

  @Override
  public String advice(SQLException error) {
    return Fault.of(error) == Fault.DENIED
        ? "; the user needs SELECT on the table, or on each column that is not in --exclude-columns"
        : "";
  }

  @Override
  public SourceCatalog catalog(SourceConnection connection) {
    return new MysqlCatalog(connection);
  }

  @Override
  public SourceSql sql() {
    return new MysqlSql();
  }

  @Override
  public ChangeLog changeLog(Source source) throws SQLException {
    return new Binlog(source);
  }

  @Override
  public Syntax syntax() {
    return new MysqlSyntax();
  }

  @Override
  public DataxReader dataxReader() {
    return new MysqlDataxReader();
  }
}
