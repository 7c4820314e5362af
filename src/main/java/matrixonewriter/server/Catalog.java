package matrixonewriter.server;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import matrixonewriter.config.TableName;
import org.jspecify.annotations.Nullable;

/** Describes tables. It needs no more than the INSERT privilege, and learns more where it may. */
public final class Catalog {
  private final Link link;
  private final ServerInfo server;

  public Catalog(Link link, ServerInfo server) {
    this.link = link;
    this.server = server;
  }

  public Table describe(TableName given) throws SQLException {
    TableName name = stored(given);
    List<List<@Nullable String>> columnRows =
        link.query(
            "SELECT column_name, column_type, is_nullable, extra, column_default, collation_name"
                + " FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position",
            name.database(),
            name.name());
    if (columnRows.isEmpty()) {
      throw new SQLException(
          "table " + given + " does not exist, or this user may not see it",
          "42S02",
          Fault.NO_SUCH_TABLE);
    }
    TableDefinition definition = definition(name);
    Map<String, String> fullTypes =
        definition == null || !server.matrixOne ? Collections.emptyMap() : definition.fullTypes();
    List<TableColumn> columns = new ArrayList<>();
    for (List<@Nullable String> row : columnRows) {
      if (!text(row, 0).startsWith("__mo_")) {
        columns.add(column(row, fullTypes));
      }
    }

    List<List<@Nullable String>> indexRows = link.query("SHOW INDEX FROM " + Sql.name(name));
    boolean specialIndex =
        server.matrixOne
            && indexRows.stream().anyMatch(row -> !text(row, 10).matches("(?i)|btree"));
    List<String> links =
        link.queryRow(
            "SELECT COUNT(IF(constraint_schema = ? AND table_name = ?, 1, NULL)), COUNT(IF(LOWER(referenced_table_name) = LOWER(?), 1, NULL))"
                + " FROM information_schema.referential_constraints",
            name.database(),
            name.name(),
            name.name());
    List<Table.ForeignKey> foreignKeys = links.get(0).equals("0") ? emptyList() : null;
    if (definition != null) {
      foreignKeys = definition.foreignKeys(name);
    }
    return new Table(
        name, columns, uniqueKeys(indexRows), foreignKeys, specialIndex, !links.get(1).equals("0"));
  }

  /** The tables beside {@code table} whose names start with {@code prefix}. */
  public List<String> tablesStartingWith(TableName table, String prefix) throws SQLException {
    return link
        .query(
            "SELECT table_name FROM information_schema.tables WHERE table_schema = ?",
            table.database())
        .stream()
        .map(row -> text(row, 0))
        .filter(name -> name.startsWith(prefix))
        .collect(toList());
  }

  public boolean exists(TableName given) throws SQLException {
    TableName table = stored(given);
    return tablesStartingWith(table, table.name()).contains(table.name());
  }

  public boolean isTransactional(TableName table) throws SQLException {
    return server.matrixOne
        || link.queryRow(
                "SELECT engine FROM information_schema.tables WHERE table_schema = ? AND table_name = ?",
                table.database(),
                table.name())
            .get(0)
            .matches("(?i)|InnoDB|RocksDB|ndbcluster");
  }

  private TableName stored(TableName name) {
    return server.foldsTableNames
        ? new TableName(
            name.database().toLowerCase(Locale.ROOT), name.name().toLowerCase(Locale.ROOT))
        : name;
  }

  private @Nullable TableDefinition definition(TableName name) throws SQLException {
    try {
      return new TableDefinition(link.queryRow("SHOW CREATE TABLE " + Sql.name(name)).get(1));
    } catch (SQLException e) {
      if (Fault.of(e) != Fault.DENIED) {
        throw e;
      }
      link.rollback();
      return null;
    }
  }

  private TableColumn column(List<@Nullable String> row, Map<String, String> fullTypes) {
    String name = text(row, 0);
    String extra = text(row, 3).toLowerCase(Locale.ROOT);
    String given = row.get(4);
    boolean computed = extra.contains("generated");
    if (server.matrixOne && given != null) {
      // MatrixOne gives the default as SQL, where MySQL gives its value.
      if (given.equalsIgnoreCase("null")) {
        given = null;
      } else if (TableDefinition.isString(given)) {
        given = TableDefinition.strings(given).get(0);
      } else if (given.matches("\\(-[\\d.]+\\)")) {
        given = given.substring(1, given.length() - 1);
      } else {
        computed = !given.matches("(?i)-?[\\d.]+|true|false");
      }
    }
    String type = fullTypes.getOrDefault(name.toLowerCase(Locale.ROOT), text(row, 1));
    return new TableColumn(
        name,
        server.matrixOne ? type.replaceFirst("^(?!CHAR|VAR|BINARY)([A-Z ]+)\\(0\\)", "$1") : type,
        text(row, 2).equals("YES"),
        extra.contains("auto_increment"),
        computed ? null : given,
        computed ? String.valueOf(given) : null,
        server.matrixOne ? null : row.get(5));
  }

  private static List<Table.UniqueKey> uniqueKeys(List<List<@Nullable String>> indexRows) {
    Map<String, Map<Integer, String>> parts = new LinkedHashMap<>();
    for (List<@Nullable String> row : indexRows) {
      if (text(row, 1).equals("0") && !text(row, 4).startsWith("__mo_")) {
        parts
            .computeIfAbsent(text(row, 2), key -> new TreeMap<>())
            .put(Integer.parseInt(text(row, 3)), text(row, 4));
      }
    }
    List<Table.UniqueKey> keys = new ArrayList<>();
    // A part without a name is one of MySQL's expressions; that server checks such a key itself.
    parts.values().removeIf(columns -> columns.containsValue(""));
    parts.forEach(
        (name, columns) -> keys.add(new Table.UniqueKey(name, new ArrayList<>(columns.values()))));
    keys.sort(Comparator.comparing(key -> !key.isPrimary()));
    return keys;
  }

  private static String text(List<@Nullable String> row, int index) {
    return Objects.toString(row.get(index), "");
  }
}
