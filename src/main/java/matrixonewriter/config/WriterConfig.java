package matrixonewriter.config;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The job's parameters. docs/parameters.md describes each. */
public final class WriterConfig {
  public final String username;
  public final @Nullable String password;
  public final Secrets secrets;
  public final List<Destination> destinations;

  /** Empty for {@code ["*"]}. */
  public final List<String> columns;

  public final WriteOptions options;

  /** Empty where every listed column may change. */
  public final List<String> updateColumns;

  public final @Nullable String versionColumn;
  public final @Nullable DeleteMarker deleteMarker;
  public final List<String> preSql;
  public final List<String> postSql;
  public final List<String> session;

  public final boolean allowEmpty;
  public final boolean createTable;
  public final @Nullable Publish publish;
  public final @Nullable TableName statusTable;
  public final @Nullable String rejectDir;

  public WriterConfig(Object parameter, Map<String, String> environment) {
    Parameters given = new Parameters("parameter", parameter);
    KnownKeys.check(given, KnownKeys.PARAMETER);
    username = required("username", given.filled("username"));
    password = password(given, environment);
    destinations = Collections.unmodifiableList(destinations(given));
    secrets = secrets(password, destinations);

    List<String> listed = names(given, "column");
    if (listed.isEmpty()) {
      throw new WriterException("column is required: list the columns, or write [\"*\"]");
    }
    columns = listed.equals(singletonList("*")) ? emptyList() : listed;
    String mode = given.text("writeMode");
    WriteMode writeMode = mode == null ? WriteMode.INSERT : WriteMode.parse(mode);
    updateColumns = names(given, "updateColumn");
    if (!updateColumns.isEmpty() && writeMode != WriteMode.UPDATE) {
      throw new WriterException("updateColumn needs writeMode update, not " + writeMode);
    }
    String version = given.filled("versionColumn");
    versionColumn = version == null ? null : TableName.unquote(version);
    List<?> marker = given.list("deleteWhen");
    if (marker.size() > 1) {
      throw new WriterException(
          "deleteWhen must be one JSON object, not a list of " + marker.size());
    }
    deleteMarker = marker.isEmpty() ? null : DeleteMarker.parse(marker.get(0));
    if ((versionColumn != null || deleteMarker != null) && !writeMode.overwrites()) {
      throw new WriterException(
          (versionColumn == null ? "deleteWhen" : "versionColumn")
              + " needs writeMode update or replace, not "
              + writeMode);
    }
    preSql = statements(given, "preSql");
    postSql = statements(given, "postSql");
    session = statements(given, "session");
    options = new WriteOptions(given, writeMode, false);
    allowEmpty = given.flag("allowEmpty", false);
    createTable = given.flag("createTable", false);
    publish = given.choice("publish", Publish.values());
    String status = given.filled("statusTable");
    statusTable = status == null ? null : TableName.parse("statusTable", status);
    rejectDir = given.filled("rejectDir");
  }

  public Login login(Destination destination) {
    return new Login(
        destination.url, destination.table.database(), username, password, session, secrets);
  }

  private static String required(String key, @Nullable String value) {
    if (value == null) {
      throw new WriterException(key + " is required");
    }
    return value;
  }

  private static @Nullable String password(Parameters given, Map<String, String> environment) {
    String variable = given.filled("passwordEnv");
    if (variable == null) {
      return given.text("password");
    }
    if (given.filled("password") != null) {
      throw new WriterException("password and passwordEnv are both set; keep one");
    }
    String password = environment.get(variable);
    if (password == null) {
      // Anything that is not spelt like a variable may be the password itself.
      String shown =
          variable.matches("[A-Z_][A-Z0-9_]*")
              ? variable
              : "the environment variable that it names";
      throw new WriterException("passwordEnv: " + shown + " is not set");
    }
    return password;
  }

  private static Secrets secrets(@Nullable String password, List<Destination> destinations) {
    Set<String> all = new HashSet<>();
    if (password != null) {
      all.add(password);
    }
    destinations.forEach(destination -> all.addAll(destination.url.secrets()));
    return new Secrets(new ArrayList<>(all));
  }

  /** The vendor's plugin takes each key from the top level where the connection entry lacks it. */
  private static List<Destination> destinations(Parameters given) {
    List<Parameters> entries = new ArrayList<>();
    for (Object item : given.list("connection")) {
      Parameters entry = new Parameters("each item of connection", item);
      KnownKeys.check(entry, KnownKeys.CONNECTION);
      entries.add(entry);
    }
    List<Destination> destinations = new ArrayList<>();
    for (Parameters entry : entries.isEmpty() ? singletonList(given) : entries) {
      JdbcUrl url =
          new JdbcUrl(required("connection[].jdbcUrl", inherited("jdbcUrl", entry, given)));
      String database = inherited("database", entry, given);
      List<String> tables = tables(entry).isEmpty() ? tables(given) : tables(entry);
      if (tables.isEmpty()) {
        throw new WriterException("connection[].table is required");
      }
      tables.forEach(table -> destinations.add(new Destination(url, database, table)));
    }
    return destinations;
  }

  private static @Nullable String inherited(String key, Parameters entry, Parameters top) {
    return entry.filled(key) == null ? top.filled(key) : entry.filled(key);
  }

  private static List<String> tables(Parameters given) {
    List<String> tables = new ArrayList<>();
    given.texts("table").forEach(item -> tables.addAll(TableRanges.expand(item)));
    return tables;
  }

  private static List<String> names(Parameters given, String key) {
    List<String> names = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (String written : given.texts(key)) {
      String name = TableName.unquote(written);
      if (!seen.add(name.toLowerCase(Locale.ROOT))) {
        throw new WriterException(key + " lists '" + name + "' twice");
      }
      names.add(name);
    }
    return Collections.unmodifiableList(names);
  }

  private static List<String> statements(Parameters given, String key) {
    List<String> statements = given.texts(key);
    statements.removeIf(statement -> statement.trim().isEmpty());
    return Collections.unmodifiableList(statements);
  }
}
