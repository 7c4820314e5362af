package matrixonewriter.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;

/** A fresh database, dropped on close. */
public final class Db implements AutoCloseable {
  public final TestServer server = TestServer.get();
  public final String name = "mow_" + UUID.randomUUID().toString().substring(0, 8);
  private final List<String> cleanUp = new ArrayList<>();
  private Connection connection;
  private String lastRole;

  public Db() {
    connect("");
    execute("CREATE DATABASE " + name, "USE " + name);
  }

  /** After a restart of the server. Returns once it stores commits, which the next test needs. */
  public void reconnect() {
    connect(name);
    DatabaseTest.await(() -> {
      execute("CREATE TABLE IF NOT EXISTS restarted (n INT)");
      return rows("SHOW TABLES").contains("restarted");
    });
    execute("DROP TABLE restarted");
  }

  private void connect(String database) {
    try {
      connection = server.connect(database);
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  public synchronized void execute(String... statements) {
    for (String sql : statements) {
      try (Statement statement = connection.createStatement()) {
        statement.execute(sql);
      } catch (SQLException e) {
        throw new IllegalStateException(sql, e);
      }
    }
  }

  /** Each row as its values joined by bars. */
  public synchronized List<String> rows(String sql) {
    return rows(connection, sql);
  }

  public static List<String> rows(Connection connection, String sql) {
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      List<String> rows = new ArrayList<>();
      while (results.next()) {
        StringJoiner row = new StringJoiner("|");
        for (int column = 1; column <= results.getMetaData().getColumnCount(); column++) {
          byte[] value = results.getBytes(column);
          row.add(value == null ? "<null>" : new String(value, UTF_8));
        }
        rows.add(row.toString());
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  /** All rows in one line, split by spaces. */
  public String text(String sql) {
    return String.join(" ", rows(sql));
  }

  public long count(String table) {
    return Long.parseLong(text("SELECT COUNT(*) FROM " + table));
  }

  /** On MatrixOne, the stored counter of the table's AUTO_INCREMENT column id. */
  public long idCounter(String table) {
    return Long.parseLong(
        text(
            "SELECT c.`offset` FROM mo_catalog.mo_increment_columns c JOIN mo_catalog.mo_tables t ON t.rel_id = c.table_id"
                + " WHERE c.col_name = 'id' AND t.reldatabase = '"
                + name
                + "' AND t.relname = '"
                + table
                + "'"));
  }

  public String url(String address) {
    return "jdbc:mysql://" + address + "/" + name;
  }

  public Map<String, Object> parameter(String url, String... tables) {
    return Json.map(
        "username",
        TestServer.USER,
        "password",
        TestServer.PASSWORD,
        "column",
        singletonList("*"),
        "connection",
        singletonList(Json.map("jdbcUrl", url, "table", asList(tables))));
  }

  /** A job that writes all columns of table t. */
  public TestHost job() {
    return jobAt(url(server.address));
  }

  public TestHost jobAt(String url) {
    return new TestHost(parameter(url, "t"));
  }

  public TestHost jobInto(String... tables) {
    return new TestHost(parameter(url(server.address), tables));
  }

  /** A job of a new user with just these privileges on table t. */
  public TestHost jobWithOnly(String privileges) {
    String user = name + "_" + cleanUp.size();
    if (server.isMatrixOne()) {
      execute(
          "CREATE ROLE r" + user,
          "GRANT CONNECT ON ACCOUNT * TO r" + user,
          "GRANT " + privileges + " ON TABLE " + name + ".t TO r" + user,
          "CREATE USER " + user + " IDENTIFIED BY 'pw' DEFAULT ROLE r" + user);
    } else {
      execute(
          "CREATE ROLE r" + user,
          "GRANT " + privileges + " ON " + name + ".t TO r" + user,
          "CREATE USER " + user + " IDENTIFIED BY 'pw' DEFAULT ROLE r" + user);
    }
    lastRole = "r" + user;
    cleanUp.addAll(asList("DROP USER " + user, "DROP ROLE r" + user));
    return job().with("username", user, "password", "pw");
  }

  /** Gives the latest user more, as in "SELECT ON TABLE d.t". */
  public void grant(String what) {
    execute("GRANT " + what + " TO " + lastRole);
  }

  @Override
  public void close() throws SQLException {
    execute(cleanUp.toArray(new String[0]));
    execute("DROP DATABASE " + name);
    connection.close();
  }
}
