package matrixonewriter.source;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/** The parameters of a JDBC reader. With several tables or queries, the first stands for all. */
final class JdbcReader {
  private final String name;
  private final Map<?, ?> parameter;
  private final Map<?, ?> connection;

  private JdbcReader(String name, Map<?, ?> parameter, Map<?, ?> connection) {
    this.name = name;
    this.parameter = parameter;
    this.connection = connection;
  }

  /** Null for a reader of another kind. */
  static @Nullable JdbcReader of(String name, Map<?, ?> parameter) {
    List<?> connections = Settings.list(parameter, "connection");
    Object first = connections.isEmpty() ? null : connections.get(0);
    return first instanceof Map && !Settings.text((Map<?, ?>) first, "jdbcUrl").isEmpty()
        ? new JdbcReader(name, parameter, (Map<?, ?>) first)
        : null;
  }

  String password() {
    return Settings.text(parameter, "password");
  }

  /** Whether DataX will read ranges of a table, which it writes as {@code 1 <= id AND id < 9}. */
  boolean splitsByKey() {
    return !Settings.text(parameter, "splitPk").trim().isEmpty() && !table().isEmpty();
  }

  /** Connects as the reader does: to the first URL that answers, and with its session. */
  SourceDatabase open() {
    String user = Settings.text(parameter, "username");
    WriterException failure = null;
    for (String url : Settings.texts(connection, "jdbcUrl")) {
      SourceLogin login = new SourceLogin(name, url.trim(), user, password());
      try {
        // postgresqlreader ignores its session.
        return login.open(
            login.engine == Engine.POSTGRESQL ? emptyList() : Settings.texts(parameter, "session"));
      } catch (WriterException e) {
        failure = e;
      }
    }
    throw requireNonNull(failure);
  }

  /** The first table of a list such as {@code a,b} or a range such as {@code t_[0-7]}. */
  private String table() {
    return Settings.text(connection, "table")
        .replaceFirst("(?s),.*", "")
        .replaceFirst("(?<=\\w)\\[(\\d+)-\\d+]", "$1")
        .trim();
  }

  private String selected() {
    return table().isEmpty() ? "*" : String.join(", ", Settings.texts(parameter, "column"));
  }

  private String from() {
    String query = Settings.text(connection, "querySql").replaceFirst("[;\\s]+$", "");
    // The line break ends a comment that closes the query.
    return table().isEmpty() ? "(" + query + "\n) q" : table();
  }

  /** The columns of the reader's records. */
  List<SourceColumn> columns(SourceDatabase source) throws SQLException {
    return ResultColumns.of(source, selected(), from());
  }

  /** The reader's records as a table, with all that the source's catalog adds to them. */
  SourceTable describe(SourceDatabase source) throws SQLException {
    List<SourceColumn> read = columns(source);
    String rows = "(SELECT " + selected() + " FROM " + from() + ") r";
    if (table().isEmpty()) {
      return SourceTable.keyless(rows, read);
    }
    if (source.engine == Engine.OTHER) {
      List<String> unknown = singletonList("any keys but the primary, defaults and comments");
      return new SourceTable(table(), rows, read, primaryKey(source), emptyList(), "", unknown)
          .selecting(rows, read, names(read));
    }
    source.execute(source.engine.useUtc);
    List<String> resolved = source.catalog().resolve(table());
    SourceTable whole = source.catalog().describe(resolved.get(0), resolved.get(1));
    List<String> written = Settings.texts(parameter, "column");
    List<String> origins = names(read);
    List<SourceColumn> columns = new ArrayList<>(read);
    for (int index = 0; index < read.size(); index++) {
      String item = written.size() == read.size() ? written.get(index) : "*";
      SourceColumn stored = whole.find(origins.get(index)).orElse(null);
      if (stored != null
          && (item.equals("*") || TableName.unquote(item).equalsIgnoreCase(stored.name))) {
        columns.set(index, stored);
      } else {
        // A cast of a column, such as the writer's warnings suggest, still has that column's type.
        Optional<SourceColumn> cast =
            whole.columns.stream().filter(each -> ReaderCasts.of(each).equals(item)).findFirst();
        columns.set(index, cast.orElse(read.get(index)));
        origins.set(index, cast.map(column -> column.name).orElse(""));
      }
    }
    return whole.selecting(origins.contains("") ? rows : whole.sql, columns, origins);
  }

  private static List<String> names(List<SourceColumn> columns) {
    return columns.stream().map(column -> column.name).collect(toList());
  }

  private List<SourceTable.Key> primaryKey(SourceDatabase source) throws SQLException {
    DatabaseMetaData catalog = source.connection.getMetaData();
    List<String> path = new ArrayList<>();
    for (String part : table().split("\\.", -1)) {
      String bare = part.replaceAll("^[\"\\[`]|[\"\\]`]$", "");
      boolean folds = bare.equals(part) && catalog.storesUpperCaseIdentifiers();
      path.add(0, folds ? bare.toUpperCase(Locale.ROOT) : bare);
    }
    String schema = path.size() > 1 ? path.get(1) : null;
    Map<Integer, String> parts = new TreeMap<>();
    try (ResultSet rows = catalog.getPrimaryKeys(null, schema, path.get(0))) {
      while (rows.next()) {
        if (parts.put(rows.getInt("KEY_SEQ"), rows.getString("COLUMN_NAME")) != null) {
          throw new SQLException(
              "several schemas have a table " + table() + "; write schema.table");
        }
      }
    }
    return parts.isEmpty()
        ? emptyList()
        : singletonList(
            new SourceTable.Key(
                "PRIMARY", SourceTable.Key.Kind.PRIMARY, new ArrayList<>(parts.values())));
  }
}
