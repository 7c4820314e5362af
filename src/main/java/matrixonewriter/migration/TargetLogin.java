package matrixonewriter.migration;

import static java.util.Collections.singletonList;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import matrixonewriter.config.Login;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.TableDdl;
import matrixonewriter.server.Sql;

/** The database that a command writes to, as the writer's parameters. */
public final class TargetLogin {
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
    return parameterFor(Sql.name(table));
  }

  private Map<String, Object> parameterFor(String quoted) {
    Map<String, Object> connection = new LinkedHashMap<>();
    connection.put("jdbcUrl", url);
    connection.put("table", singletonList(quoted));
    Map<String, Object> parameter = new LinkedHashMap<>();
    parameter.put("username", user);
    parameter.put("passwordEnv", passwordVariable);
    parameter.put("connection", singletonList(connection));
    parameter.put("column", singletonList("*"));
    parameter.put("session", TableDdl.SESSION);
    return parameter;
  }

  /** The same for a table that may be in another database. */
  Map<String, Object> parameter(TableName table) {
    return parameterFor(
        table.database().equals(database) ? Sql.name(table.name()) : Sql.name(table));
  }

  public WriterConfig config(Map<String, Object> parameter) {
    return new WriterConfig(parameter, environment);
  }

  public TableName table(String name) {
    return new TableName(database, name);
  }

  /** Its sessions are those of a copy. */
  public Login login() {
    WriterConfig config = config(parameter("t"));
    return config.login(config.destinations.get(0));
  }
}
