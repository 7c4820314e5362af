package matrixonewriter.reader;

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
import matrixonewriter.config.TableRanges;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Index;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceCatalog;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;

/** The parameters of a JDBC reader, for one entry of its {@code connection}. */
final class JdbcReader {
  private final String name;
  private final Map<?, ?> parameter;
  private final Map<?, ?> connection;

  private JdbcReader(String name, Map<?, ?> parameter, Map<?, ?> connection) {
    this.name = name;
    this.parameter = parameter;
    this.connection = connection;
  }

  /** None for a reader of another kind. */
  static List<JdbcReader> of(String name, Map<?, ?> parameter) {
    List<JdbcReader> readers = new ArrayList<>();
    for (Object entry : Settings.list(parameter, "connection")) {
      if (entry instanceof Map && !Settings.text((Map<?, ?>) entry, "jdbcUrl").isEmpty()) {
        readers.add(new JdbcReader(name, parameter, (Map<?, ?>) entry));
      }
    }
    return readers;
  }

  String password() {
    return Settings.text(parameter, "password");
  }

  /** Whether DataX will read ranges of a table, which it writes as {@code 1 <= id AND id < 9}. */
  boolean splitsByKey() {
    return !Settings.text(parameter, "splitPk").trim().isEmpty()
        && !Settings.text(connection, "table").isEmpty();
  }

  /** Whether the job itself asks for NULL in place of a zero date. DataX does so unasked. */
  boolean wantsZeroDatesAsNull() {
    return Settings.text(connection, "jdbcUrl")
        .matches("(?i).*zeroDateTimeBehavior=convert_?to_?null.*");
  }

  private List<ReaderLogin> logins() {
    String user = Settings.text(parameter, "username");
    return Settings.texts(connection, "jdbcUrl").stream()
        .map(url -> new ReaderLogin(name, url.trim(), user, password()))
        .collect(toList());
  }

  /** False for a reader that reaches its database in a way of its own. */
  boolean hasDriver() {
    return logins().stream().anyMatch(ReaderLogin::hasDriver);
  }

  /** Connects as the reader does: to the first URL that answers, and with its session. */
  ReaderConnection open() throws SQLException {
    SQLException failure = null;
    for (ReaderLogin login : logins()) {
      try {
        // postgresqlreader ignores its session.
        return login.open(
            login.driver == ReaderDriver.POSTGRESQL
                ? emptyList()
                : Settings.texts(parameter, "session"));
      } catch (SQLException e) {
        failure = e;
      }
    }
    throw requireNonNull(failure);
  }

  /** One for each of the entry's tables or queries. */
  List<ReaderQuery> queries() {
    List<ReaderQuery> queries = new ArrayList<>();
    for (String tables : Settings.texts(connection, "table")) {
      for (String table : TableRanges.expand(tables)) {
        queries.add(
            ReaderQuery.ofTable(
                table, Settings.texts(parameter, "column"), Settings.text(parameter, "where")));
      }
    }
    for (String sql : Settings.texts(connection, "querySql")) {
      queries.add(ReaderQuery.ofSql(queries.size() + 1, sql));
    }
    return queries;
  }

  /** The first query's records as a table, with all that the source's catalog adds to them. */
  SourceTable describe(ReaderConnection source) throws SQLException {
    ReaderQuery query = queries().get(0);
    List<Column> read = query.columns(source);
    String rows = query.unfilteredRows();
    String table = query.table;
    if (source.driver == ReaderDriver.OTHER) {
      return table.isEmpty()
          ? SourceTable.ofRows(rows, read, emptyList())
          : SourceTable.ofRows(rows, read, primaryKey(source, table))
              .with(parts ->
                  parts.note(
                      Finding.Kind.OTHER, "", "any keys but the primary, defaults and comments"))
              .selecting(rows, read, names(read));
    }
    SourceCatalog catalog = source.asSource().catalog();
    if (table.isEmpty()) {
      return catalog.measure(SourceTable.ofRows(rows, read, emptyList()));
    }
    TableName resolved = catalog.resolve(table);
    SourceTable whole;
    // On a connection of its own, since the reader's SQL needs the reader's session.
    try (ReaderConnection other = open()) {
      SourceConnection pinned = other.asSource();
      pinned.engine.pinSession(pinned);
      whole = pinned.catalog().describe(resolved);
    }
    ReaderCasts casts = new ReaderCasts(source.driver);
    List<String> written = Settings.texts(parameter, "column");
    List<String> origins = names(read);
    List<Column> columns = new ArrayList<>(read);
    for (int index = 0; index < read.size(); index++) {
      String item = written.size() == read.size() ? written.get(index) : "*";
      Column stored = whole.table.find(origins.get(index)).orElse(null);
      if (stored != null
          && (item.equals("*") || TableName.unquote(item).equalsIgnoreCase(stored.name))) {
        columns.set(index, stored);
      } else {
        // A cast of a column, such as the writer's warnings suggest, still has that column's type.
        Optional<Column> cast =
            whole.table.columns.stream().filter(each -> casts.isCastOf(each, item)).findFirst();
        columns.set(index, cast.orElse(read.get(index)));
        origins.set(index, cast.map(column -> column.name).orElse(""));
      }
    }
    return catalog.measureIndexedTexts(
        catalog.measure(
            whole.selecting(origins.contains("") ? rows : whole.from, columns, origins)));
  }

  private static List<String> names(List<Column> columns) {
    return columns.stream().map(column -> column.name).collect(toList());
  }

  private static List<Index> primaryKey(ReaderConnection source, String table) throws SQLException {
    DatabaseMetaData catalog = source.jdbc.getMetaData();
    List<String> path = new ArrayList<>();
    for (String part : table.split("\\.", -1)) {
      String bare = part.replaceAll("^[\"\\[`]|[\"\\]`]$", "");
      boolean folds = bare.equals(part) && catalog.storesUpperCaseIdentifiers();
      path.add(0, folds ? bare.toUpperCase(Locale.ROOT) : bare);
    }
    String schema = path.size() > 1 ? path.get(1) : null;
    Map<Integer, String> parts = new TreeMap<>();
    try (ResultSet rows = catalog.getPrimaryKeys(null, schema, path.get(0))) {
      while (rows.next()) {
        if (parts.put(rows.getInt("KEY_SEQ"), rows.getString("COLUMN_NAME")) != null) {
          throw new SQLException("several schemas have a table " + table + "; write schema.table");
        }
      }
    }
    return parts.isEmpty()
        ? emptyList()
        : singletonList(new Index(Index.PRIMARY, new ArrayList<>(parts.values())));
  }
}
