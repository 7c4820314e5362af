package matrixonewriter.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import com.mysql.cj.NativeSession;
import com.mysql.cj.conf.PropertyKey;
import com.mysql.cj.conf.RuntimeProperty;
import com.mysql.cj.exceptions.CJException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.JdbcStatement;
import com.mysql.cj.jdbc.exceptions.SQLExceptionsMapping;
import com.mysql.cj.protocol.a.NativePacketPayload;
import com.mysql.cj.protocol.a.result.OkPacket;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection. No call on it waits longer than its limit. */
public final class TargetConnection implements AutoCloseable {
  /** Something to do on a connection. */
  public interface Work<T> {
    T on(TargetConnection connection) throws SQLException;
  }

  /** Something to do with a prepared statement. */
  public interface StatementWork<T> {
    T with(PreparedStatement statement) throws SQLException;
  }

  private interface Call<T> {
    T call() throws SQLException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(TargetConnection.class);
  private static final ScheduledThreadPoolExecutor WATCHDOG = Threads.timer("watchdog");

  final StorageCheck.State storage = new StorageCheck.State();
  private final JdbcConnection jdbc;
  private final NativeSession session;
  private final Socket socket;
  private final long longLimitMillis;
  private long limitMillis;
  private volatile boolean timedOut;
  private @Nullable Boolean checksKeys;

  TargetConnection(Connection jdbc, long limitMillis, long longLimitMillis) throws SQLException {
    this.longLimitMillis = longLimitMillis;
    this.jdbc = jdbc.unwrap(JdbcConnection.class);
    this.limitMillis = limitMillis;
    session = (NativeSession) this.jdbc.getSession();
    try {
      socket = session.getProtocol().getSocketConnection().getMysqlSocket();
      // The socket's own timeout guarded the handshake. It cannot end a blocked write; the watchdog
      // can.
      socket.setSoTimeout(0);
    } catch (IOException e) {
      throw new SQLException("the connection closed at once", "08S01", e);
    }
  }

  /** Runs work whose statements may take hours, since they grow with a table. */
  public <T> T atLength(Work<T> work) throws SQLException {
    long usual = limitMillis;
    limitMillis = longLimitMillis;
    try {
      return work.on(this);
    } finally {
      limitMillis = usual;
    }
  }

  /** Runs SQL as it is: the driver looks for no parameter or escape in it. */
  public long execute(String sql) throws SQLException {
    try (Statement statement = jdbc.createStatement()) {
      statement.setEscapeProcessing(false);
      timed(() -> statement.execute(sql));
      return statement.getLargeUpdateCount();
    }
  }

  public void executeAll(List<String> statements) throws SQLException {
    for (String sql : statements) {
      execute(sql);
    }
  }

  /** Runs a statement that returns no rows, straight from its bytes, and gives its row count. */
  public long execute(SqlBuffer sql) throws SQLException {
    return timed(() -> {
      try {
        NativePacketPayload reply = new ResultPackets(session).send(sql);
        return OkPacket.parse(reply, session.getServerSession()).getUpdateCount();
      } catch (CJException e) {
        throw SQLExceptionsMapping.translateException(e);
      }
    });
  }

  /** Hands over a query's rows one at a time, so that they take no memory. */
  public void stream(String sql, RowHandler handler) throws SQLException {
    timed(() -> {
      ResultPackets.stream(jdbc, sql, handler);
      return true;
    });
  }

  /** The first value of each row, of SQL that the driver leaves as it is. */
  public List<@Nullable String> values(String sql) throws SQLException {
    List<@Nullable String> values = new ArrayList<>();
    stream(
        sql,
        row -> {
          byte[] value = row[0];
          values.add(value == null ? null : new String(value, UTF_8));
        });
    return values;
  }

  /** The one number that a query such as SELECT COUNT(*) gives. */
  public long queryNumber(String sql) throws SQLException {
    return Long.parseLong(requireNonNull(values(sql).get(0)));
  }

  public long update(String sql, @Nullable Object... parameters) throws SQLException {
    return prepared(sql, statement -> bind(statement, parameters).executeLargeUpdate());
  }

  /** Every row as text, by column position. */
  public List<List<@Nullable String>> query(String sql, @Nullable Object... parameters)
      throws SQLException {
    return prepared(
        sql,
        statement -> {
          List<List<@Nullable String>> rows = new ArrayList<>();
          try (ResultSet results = bind(statement, parameters).executeQuery()) {
            int width = results.getMetaData().getColumnCount();
            while (results.next()) {
              List<@Nullable String> row = new ArrayList<>();
              for (int column = 1; column <= width; column++) {
                row.add(results.getString(column));
              }
              rows.add(row);
            }
          }
          return rows;
        });
  }

  /** The row of a query that always has one, with empty text for NULL. */
  public List<String> queryRow(String sql, @Nullable Object... parameters) throws SQLException {
    List<List<@Nullable String>> rows = query(sql, parameters);
    if (rows.isEmpty()) {
      throw new SQLException("no row came back from " + sql);
    }
    return rows.get(0).stream().map(value -> Objects.toString(value, "")).collect(toList());
  }

  public <T> T prepared(String sql, StatementWork<T> work) throws SQLException {
    try (PreparedStatement statement = jdbc.prepareStatement(sql)) {
      return timed(() -> work.with(statement));
    }
  }

  /**
   * Runs a LOAD DATA LOCAL on {@code data}. Only meanwhile may the server ask for data, and it gets
   * just that.
   */
  public long load(String sql, InputStream data) throws SQLException {
    RuntimeProperty<Boolean> allowed =
        jdbc.getPropertySet().getBooleanProperty(PropertyKey.allowLoadLocalInfile);
    try (JdbcStatement statement = jdbc.createStatement().unwrap(JdbcStatement.class)) {
      statement.setEscapeProcessing(false);
      statement.setLocalInfileInputStream(data);
      allowed.setValue(true);
      long loaded = timed(() -> statement.executeLargeUpdate(sql));
      // MySQL turns a local load's errors into warnings, and stores something else or nothing.
      SQLWarning warning = timed(statement::getWarnings);
      if (warning != null) {
        throw new SQLException(warning.getMessage(), "HY000", warning.getErrorCode());
      }
      return loaded;
    } finally {
      allowed.setValue(false);
      session.getProtocol().setLocalInfileInputStream(new ByteArrayInputStream(new byte[0]));
    }
  }

  /**
   * Turns MatrixOne's key check at commit on or off. Only a direct load needs it. Call it between
   * transactions, since a SET commits.
   */
  public void checkKeysAtCommit(boolean wanted) throws SQLException {
    if (checksKeys == null || checksKeys != wanted) {
      execute("SET mo_pk_check_by_dn = " + (wanted ? "on" : "off"));
      checksKeys = wanted;
    }
  }

  /**
   * The driver escapes parameters by the mode that it saw at login, unless it is told of another.
   */
  void noteSqlMode(String mode) {
    session.getServerSession().getServerVariables().put("sql_mode", mode);
  }

  /** From now on, statements take effect only at {@link #commit}. */
  public void useTransactions() throws SQLException {
    timed(() -> {
      jdbc.setAutoCommit(false);
      return true;
    });
  }

  public void commit() throws SQLException {
    execute("COMMIT");
  }

  public void rollback() throws SQLException {
    execute("ROLLBACK");
  }

  private static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] parameters)
      throws SQLException {
    for (int index = 0; index < parameters.length; index++) {
      statement.setObject(index + 1, parameters[index]);
    }
    return statement;
  }

  private <T> T timed(Call<T> call) throws SQLException {
    Future<?> alarm = WATCHDOG.schedule(this::timeOut, limitMillis, TimeUnit.MILLISECONDS);
    try {
      return call.call();
    } catch (SQLException | RuntimeException e) {
      if (timedOut) {
        throw new SQLException("no answer within " + limitMillis + " ms", "08S01", e);
      }
      // After a lost connection the driver may report only that its statement is closed.
      if (socket.isClosed()
          && !(e instanceof SQLException && Fault.isConnectionLost((SQLException) e))) {
        throw new SQLException("the connection was lost: " + e.getMessage(), "08S01", e);
      }

      throw e;
    } finally {
      alarm.cancel(false);
    }
  }

  private void timeOut() {
    timedOut = true;
    cut();
  }

  /** Ends the connection from any thread, even under a blocked call. The server rolls back. */
  void cut() {
    try (Socket closing = socket) {
      // Without this, closing a TLS socket waits for the blocked write.
      closing.setSoLinger(true, 0);
    } catch (IOException e) {
      LOG.trace("The socket was closed already");
    }
  }

  @Override
  public void close() {
    try {
      timed(() -> {
        jdbc.close();
        return true;
      });
    } catch (SQLException e) {
      cut();
    }
  }
}
