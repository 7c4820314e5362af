package matrixonewriter.testing;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;

/** A fresh database on a throw-away source server, which ends with this JVM. */
public final class SourceDb implements AutoCloseable {
  /**
   * The source servers. MySQL's zone is PST8PDT, so that it differs from UTC and has summer time.
   */
  public enum Kind {
    MYSQL,
    POSTGRESQL
  }

  /** On MySQL this user may only SELECT. */
  public static final String USER = "reader";

  public static final String PASSWORD = "Quince7harbor";
  private static final Map<Kind, Integer> PORTS = new HashMap<>();

  public final Kind kind;
  public final String name = "src_" + UUID.randomUUID().toString().substring(0, 8);
  public final Connection connection;

  public SourceDb(Kind kind, String... statements) throws Exception {
    this.kind = kind;
    Installation.home();
    try (Connection first = awaitServer();
        Statement statement = first.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
      if (kind == Kind.MYSQL) {
        statement.execute(
            "CREATE USER IF NOT EXISTS "
                + USER
                + (first.getMetaData().getDatabaseProductVersion().contains("MariaDB")
                    ? " IDENTIFIED BY '"
                    : " IDENTIFIED WITH mysql_native_password BY '")
                + PASSWORD
                + "'");
        statement.execute("GRANT SELECT ON *.* TO " + USER);
      }
    }
    connection = connect(name);
    execute(statements);
  }

  private Connection awaitServer() throws Exception {
    String given = System.getenv("SOURCE_MYSQL_PORT");
    if (kind == Kind.MYSQL && given != null) {
      PORTS.put(kind, Integer.valueOf(given));
    } else if (!PORTS.containsKey(kind)) {
      PORTS.put(
          kind,
          kind == Kind.MYSQL
              ? LocalMysql.start(LocalMysql.findOrInstall())
              : LocalPostgres.start(USER, PASSWORD));
    }
    for (int tries = 240; ; tries--) {
      try {
        return connect(kind == Kind.MYSQL ? "mysql" : "postgres");
      } catch (SQLException e) {
        if (tries == 0) {
          throw e;
        }
        Thread.sleep(250);
      }
    }
  }

  /** Another session of the administrator. */
  public Connection connect() throws SQLException {
    return connect(name);
  }

  /** One on which a statement may be several. */
  public Connection connectForScripts() throws SQLException {
    return kind == Kind.MYSQL
        ? DriverManager.getConnection(
            url() + "&allowMultiQueries=true", "root", TestServer.PASSWORD)
        : connect();
  }

  int port() {
    return PORTS.get(kind);
  }

  private Connection connect(String database) throws SQLException {
    return kind == Kind.MYSQL
        ? DriverManager.getConnection(url(database), "root", TestServer.PASSWORD)
        : DriverManager.getConnection(url(database), USER, PASSWORD);
  }

  public String url() {
    return url(name);
  }

  private String url(String database) {
    String options = kind == Kind.MYSQL ? "?useSSL=false&characterEncoding=utf8" : "";
    return "jdbc:" + scheme() + "://127.0.0.1:" + PORTS.get(kind) + "/" + database + options;
  }

  private String scheme() {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  public String readerName() {
    return scheme() + "reader";
  }

  /** A reader's parameters; {@code key} is table or querySql. */
  public Map<String, Object> reading(String key, String value, String... columns) {
    return Json.map(
        "username",
        USER,
        "password",
        PASSWORD,
        "column",
        asList(columns),
        "connection",
        singletonList(Json.map("jdbcUrl", singletonList(url()), key, singletonList(value))));
  }

  public void execute(String... statements) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      for (String sql : statements) {
        statement.execute(sql);
      }
    }
  }

  public String text(String sql) throws SQLException {
    return String.join(" ", Db.rows(connection, sql));
  }

  /** Makes the user one who may read the log, as PostgreSQL's is already. */
  public void grantLog() throws SQLException {
    if (kind == Kind.MYSQL) {
      execute("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + USER);
    }
  }

  @Override
  public void close() throws SQLException {
    if (kind == Kind.POSTGRESQL && !connection.isClosed()) {
      execute(
          "ROLLBACK",
          "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = current_database() AND NOT active");
    }
    connection.close();
  }
}
