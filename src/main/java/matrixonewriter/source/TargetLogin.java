package matrixonewriter.source;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import matrixonewriter.config.Secrets;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import org.jspecify.annotations.Nullable;

/** The database that a command writes to, as the writer's parameters. */
public final class TargetLogin {
  /** Instants travel in UTC, an id of 0 stays 0, and the source has judged the foreign keys. */
  public static final List<String> SESSION =
      Collections.unmodifiableList(
          asList(
              "SET time_zone = '+00:00'",
              "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,STRICT_ALL_TABLES'",
              "SET foreign_key_checks = 0"));

  public final String database;
  private final String url;
  private final String user;
  private final String passwordVariable;
  private final Map<String, String> environment;

  public TargetLogin(
      String url, String user, String passwordVariable, Map<String, String> environment) {
    this.url = url;
    this.user = user;
    this.passwordVariable = passwordVariable;
    this.environment = new HashMap<>(environment);
    this.environment.putIfAbsent(passwordVariable, "");
    if (!url.matches("(?i)jdbc:mysql[^/]*//[^/?]+/[^?]+.*")) {
      throw new WriterException("--to must look like jdbc:mysql://host:6001/database");
    }
    database = config(parameter("t")).destinations.get(0).table.database();
  }

  /** The parameters of a job that writes every column of {@code table}. They hold no password. */
  public Map<String, Object> parameter(String table) {
    Map<String, Object> connection = new LinkedHashMap<>();
    connection.put("jdbcUrl", url);
    connection.put("table", singletonList(Sql.name(table)));
    Map<String, Object> parameter = new LinkedHashMap<>();
    parameter.put("username", user);
    parameter.put("passwordEnv", passwordVariable);
    parameter.put("connection", singletonList(connection));
    parameter.put("column", singletonList("*"));
    parameter.put("session", SESSION);
    return parameter;
  }

  public WriterConfig config(Map<String, Object> parameter) {
    return new WriterConfig(parameter, environment);
  }

  public TableName table(String name) {
    return new TableName(database, name);
  }

  /** Logs in to the database, with sessions in UTC. */
  public Server connect() {
    WriterConfig config = config(parameter("t"));
    return Server.connect(config.login(config.destinations.get(0)));
  }

  /** Logs in without choosing the database, which may not exist yet. */
  public Server connectOutsideDatabase() {
    WriterConfig config = config(parameter("t"));
    return Server.connect(config.login(config.destinations.get(0)).outsideDatabase());
  }

  /** CREATE DATABASE where it is missing, and otherwise nothing. */
  public static List<String> databaseDdl(TargetConnection connection, String database)
      throws SQLException {
    List<String> statements = new ArrayList<>();
    if (connection.query("SHOW DATABASES").stream()
        .noneMatch(row -> database.equalsIgnoreCase(row.get(0)))) {
      statements.add("CREATE DATABASE IF NOT EXISTS " + Sql.name(database));
    }
    return statements;
  }

  /** Hides one password. */
  public static Secrets secret(@Nullable String password) {
    return new Secrets(singletonList(Objects.toString(password, "")));
  }
}
