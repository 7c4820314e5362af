package matrixonewriter.source.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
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
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/** PostgreSQL 12 or later. Its connections share an instant through an exported snapshot. */
public final class PostgresEngine implements SourceEngine {
  /** Each server has only some of these. */
  private static final String SETTINGS =
      "('TimeZone', 'UTC'), ('DateStyle', 'ISO, YMD'), ('IntervalStyle', 'postgres'), ('extra_float_digits', '3'),"
          + " ('bytea_output', 'hex'), ('standard_conforming_strings', 'on'), ('quote_all_identifiers', 'off'),"
          + " ('statement_timeout', '0'), ('lock_timeout', '0'), ('transaction_timeout', '0'),"
          + " ('idle_in_transaction_session_timeout', '0'),"
          // Without statistics, as after a restore, each page would sort all rows that are left.
          // A sort that cannot be avoided then seems costly enough to compile.
          + " ('enable_sort', 'off'), ('jit', 'off'),"
          // A query then fails where a policy would have hidden rows from it.
          + " ('row_security', 'off')";

  /** A key of an extension's type, such as citext, must be compared as its index sorts it. */
  private static final String SEARCH_PATH =
      "SELECT set_config('search_path', concat_ws(',', quote_ident(current_schema()),"
          + " string_agg(DISTINCT opcnamespace::regnamespace::text, ',')"
          + " FILTER (WHERE opcnamespace <> 'pg_catalog'::regnamespace)), false)"
          + " FROM pg_opclass HAVING current_schema() IS NOT NULL";

  @Override
  public boolean accepts(String url) {
    return url.startsWith("jdbc:postgresql:");
  }

  @Override
  public String identity(String address, String schema) {
    return address + "?currentSchema=" + schema;
  }

  @Override
  public Connection connect(String url, String user, String password, Properties more)
      throws SQLException {
    Properties properties = new Properties();
    properties.putAll(more);
    properties.setProperty("user", user);
    properties.setProperty("password", password);
    properties.setProperty("loginTimeout", Integer.toString(LOGIN_SECONDS));
    properties.setProperty("ApplicationName", "matrixonewriter");
    return new Driver().connect(url, properties);
  }

  @Override
  public void beginSnapshot(SourceConnection connection, @Nullable String shared)
      throws SQLException {
    connection.execute("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY");
    if (shared != null) {
      connection.execute("SET TRANSACTION SNAPSHOT " + PostgresSql.text(shared));
    }
  }

  @Override
  public String shareSnapshot(SourceConnection connection) throws SQLException {
    return connection.values("SELECT pg_export_snapshot()").get(0);
  }

  @Override
  public void pinSession(SourceConnection connection) throws SQLException {
    connection.execute("SET statement_timeout = 0");
    connection.execute(
        "SELECT set_config(name, value, false) FROM (VALUES "
            + SETTINGS
            + ") pinned (name, value) WHERE current_setting(name, true) IS NOT NULL");
    connection.execute(SEARCH_PATH);
  }

  /**
   * COPY sends a row at a time, where a cursor would hold a whole fetch, however large its rows.
   */
  @Override
  public void stream(Connection jdbc, String query, Selection selection, RowHandler handler)
      throws SQLException {
    CopyOut copy =
        jdbc.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY (" + query + ") TO STDOUT");
    CopyLines lines = new CopyLines(selection);
    RuntimeException failure = null;
    for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
      // After a failure the rest is read and dropped, since a cancel could hit a later statement.
      if (failure == null) {
        try {
          handler.take(lines.parse(line));
        } catch (RuntimeException e) {
          failure = e;
        }
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public String sessionId(SourceConnection connection) throws SQLException {
    return connection.values("SELECT pg_backend_pid()").get(0);
  }

  @Override
  public Activity activity(SourceConnection other, String sessionId) throws SQLException {
    List<String> waits =
        other.values(
            "SELECT wait_event_type FROM pg_stat_activity WHERE state = 'active' AND pid = ?::int",
            sessionId);
    if (waits.isEmpty() || waits.contains("Client")) {
      return Activity.NONE;
    }
    return waits.contains("Lock") ? Activity.LOCKED : Activity.WORKING;
  }

  /** A lost connection, a shutdown or a cancel, a conflict with recovery, and too many clients. */
  @Override
  public boolean isTransient(SQLException error) {
    return String.valueOf(error.getSQLState())
        .matches("08(?!004)...|57014|57P0[1-3]|40001|40P01|53300");
  }

  @Override
  public String advice(SQLException error) {
    return "42501".equals(error.getSQLState())
        ? "; the user needs SELECT on the table or on each column that is not in --exclude-columns, and BYPASSRLS if it has row security"
        : "";
  }

  @Override
  public SourceCatalog catalog(SourceConnection connection) {
    return new PostgresCatalog(connection);
  }

  @Override
  public SourceSql sql() {
    return new PostgresSql();
  }

  @Override
  public ChangeLog changeLog(Source source) throws SQLException {
    return new ReplicationSlot(source);
  }

  @Override
  public Syntax syntax() {
    return new PostgresSyntax();
  }

  @Override
  public DataxReader dataxReader() {
    return new PostgresDataxReader();
  }
}
