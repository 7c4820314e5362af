package matrixonewriter.server;

import static java.util.Objects.requireNonNull;

import com.mysql.cj.jdbc.NonRegisteringDriver;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import matrixonewriter.config.Login;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/** Opens connections and sets up their sessions. */
final class Connector {
  private static final long BATCH_LIMIT_MILLIS = TimeUnit.MINUTES.toMillis(2);
  private static final long SCRIPT_LIMIT_MILLIS = TimeUnit.HOURS.toMillis(6);
  private static final String HANDSHAKE_MILLIS = "15000";

  private final Login login;
  private final Properties properties;
  private final long givenLimitMillis;
  private volatile @Nullable ServerInfo info;

  Connector(Login login) {
    this.login = login;
    properties = properties(login);
    String given = login.url.options().getOrDefault("socketTimeout", "0");
    if (!given.matches("\\d{1,9}")) {
      throw new WriterException(
          "socketTimeout in jdbcUrl is '" + given + "'; it must be milliseconds");
    }
    givenLimitMillis = Long.parseLong(given);
    properties.setProperty("socketTimeout", givenLimitMillis == 0 ? HANDSHAKE_MILLIS : given);
  }

  static Properties properties(Login login) {
    Properties properties = new Properties();
    properties.setProperty("yearIsDateType", "false");
    properties.setProperty("zeroDateTimeBehavior", "CONVERT_TO_NULL");
    properties.setProperty("rewriteBatchedStatements", "true");
    properties.setProperty("tinyInt1isBit", "false");
    properties.setProperty("connectTimeout", "5000");
    if (!login.url.options().containsKey("connectionTimeZone")) {
      properties.setProperty("serverTimezone", "Asia/Shanghai");
    }
    properties.putAll(login.url.options());
    properties.setProperty("user", login.user);
    if (login.password != null) {
      properties.setProperty("password", login.password);
    }
    DriverOptions.keepExact(properties);
    return properties;
  }

  /** A connection for the writer's own statements, in transactions. */
  TargetConnection openForBatches(String url) throws SQLException {
    return open(url, BATCH_LIMIT_MILLIS, this::setUpForBatches);
  }

  /**
   * A connection for the user's statements, which may run long, with the SQL mode that they expect.
   */
  TargetConnection openForScripts(String url) throws SQLException {
    return open(url, SCRIPT_LIMIT_MILLIS, this::applySession);
  }

  String username() {
    return login.user;
  }

  ServerInfo info() {
    return requireNonNull(info, "not connected yet");
  }

  private TargetConnection open(
      String url, long limitMillis, TargetConnection.Work<ServerInfo> setUp) throws SQLException {
    Connection jdbc = new NonRegisteringDriver().connect(url, properties);
    TargetConnection connection =
        givenLimitMillis == 0
            ? new TargetConnection(jdbc, limitMillis, SCRIPT_LIMIT_MILLIS)
            : new TargetConnection(jdbc, givenLimitMillis, givenLimitMillis);
    try {
      info = setUp.on(connection);
      return connection;
    } catch (SQLException | RuntimeException e) {
      connection.close();
      throw e;
    }
  }

  private ServerInfo applySession(TargetConnection connection) throws SQLException {
    for (int index = 0; index < login.session.size(); index++) {
      try {
        connection.execute(login.session.get(index));
      } catch (SQLException e) {
        if (Fault.of(e) == Fault.TRANSIENT) {
          throw e;
        }
        throw new WriterException("session[" + index + "] failed", e);
      }
    }
    ServerInfo known = info == null ? ServerInfo.read(connection) : info;
    if (!login.session.isEmpty()) {
      connection.execute("SET NAMES utf8mb4");
    }
    return known;
  }

  ServerInfo setUpForBatches(TargetConnection connection) throws SQLException {
    ServerInfo known = applySession(connection);
    List<String> modes = new ArrayList<>(known.sqlModes);
    // The writer's literals need backslashes, and a lax mode would store a changed value.
    if (modes.remove("NO_BACKSLASH_ESCAPES") || !modes.contains("STRICT_TRANS_TABLES")) {
      modes.remove("");
      modes.add("STRICT_TRANS_TABLES");
      connection.update("SET sql_mode = ?", String.join(",", modes));
    }
    connection.noteSqlMode(String.join(",", modes));
    connection.useTransactions();
    return known;
  }
}
