package matrixonewriter.source;

import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import matrixonewriter.source.SourceTable.ForeignKey;

/**
 * Describes a source's tables. Each engine supplies the queries, and this puts their rows together.
 */
public abstract class SourceCatalog {
  public final SourceConnection source;

  public SourceCatalog(SourceConnection source) {
    this.source = source;
  }

  /** Where a table's bare name is looked up: MySQL's database, or PostgreSQL's schema. */
  public abstract String currentSchema() throws SQLException;

  /** The schema and name of a table that a job file names in SQL. */
  public abstract List<String> resolve(String written) throws SQLException;

  public abstract List<String> tableNames(String schema) throws SQLException;

  public abstract List<String> otherObjects(String schema) throws SQLException;

  /** The comment, and any word that must precede the table's name in a query. */
  public abstract List<String> tableRow(String schema, String table) throws SQLException;

  public abstract List<SourceColumn> columns(String schema, String table) throws SQLException;

  /**
   * For each column of each index, in order: the index, its {@link SourceTable.Key.Kind} or else
   * what is special about it, and the column.
   */
  public abstract List<List<String>> keyRows(String schema, String table) throws SQLException;

  /**
   * For each column of each foreign key, in order: the key, the column, the parent's schema, table
   * and column, and the actions on delete and on update.
   */
  public abstract List<List<String>> foreignKeyRows(String schema, String table)
      throws SQLException;

  /** What else the table has, such as checks. */
  public abstract List<String> otherFeatures(String schema, String table) throws SQLException;

  public final SourceTable describe(String schema, String table) throws SQLException {
    List<SourceColumn> columns = columns(schema, table);
    if (columns.isEmpty()) {
      throw new SQLException("table " + table + " has no column that this user may see");
    }
    List<String> omitted = new ArrayList<>(otherFeatures(schema, table));
    List<SourceTable.Key> keys = new ArrayList<>();
    for (List<List<String>> parts : byName(keyRows(schema, table))) {
      String name = parts.get(0).get(0);
      String kind = parts.get(0).get(1);
      if (field(parts, 2).contains("")) {
        omitted.add("index " + name + " on an expression");
      } else if (kind.matches("PRIMARY|UNIQUE|PLAIN")) {
        keys.add(new SourceTable.Key(name, SourceTable.Key.Kind.valueOf(kind), field(parts, 2)));
      } else {
        omitted.add(kind.toLowerCase(Locale.ROOT) + " index " + name);
      }
    }
    keys.sort(Comparator.comparing(key -> key.kind));
    List<ForeignKey> foreignKeys = new ArrayList<>();
    for (List<List<String>> parts : byName(foreignKeyRows(schema, table))) {
      List<String> first = parts.get(0);
      String actions = "ON DELETE " + first.get(5) + " ON UPDATE " + first.get(6);
      if (first.get(2).equals(schema)) {
        foreignKeys.add(
            new ForeignKey(first.get(0), field(parts, 1), first.get(3), field(parts, 4), actions));
      } else {
        omitted.add("foreign key " + first.get(0) + " to " + first.get(2) + "." + first.get(3));
      }
    }
    List<String> row = tableRow(schema, table);
    String sql = row.get(1) + source.engine.quote(schema) + "." + source.engine.quote(table);
    return new SourceTable(table, sql, columns, keys, foreignKeys, row.get(0), omitted);
  }

  private static Collection<List<List<String>>> byName(List<List<String>> rows) {
    Map<String, List<List<String>>> groups = new LinkedHashMap<>();
    rows.forEach(row -> groups.computeIfAbsent(row.get(0), name -> new ArrayList<>()).add(row));
    return groups.values();
  }

  private static List<String> field(List<List<String>> rows, int index) {
    return rows.stream().map(row -> row.get(index)).collect(toList());
  }
}
