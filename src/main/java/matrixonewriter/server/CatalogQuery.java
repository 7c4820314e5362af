package matrixonewriter.server;

import static java.util.stream.Collectors.groupingBy;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A query of one view of information_schema, for several tables of a database at once. */
public final class CatalogQuery {
  /** The most tables to ask for at once. */
  public static final int MOST_TABLES = 200;

  public final String sql;
  private final String database;
  private final List<String> tables;

  /** {@code order} is an ORDER BY clause, or empty. With no tables, it asks for all. */
  public CatalogQuery(
      String database, List<String> tables, String fields, String view, String order) {
    this.database = database;
    this.tables = tables;
    sql =
        "SELECT "
            + fields
            + ", table_name FROM information_schema."
            + view
            + " WHERE table_schema = ?"
            + (tables.isEmpty() ? "" : " AND table_name" + Sql.among(tables.size()))
            + order;
  }

  public String[] parameters() {
    return parameters(database, tables).toArray(String[]::new);
  }

  static Stream<String> parameters(String database, List<String> tables) {
    return Stream.concat(Stream.of(database), tables.stream());
  }

  /** Parts the rows by their table. A lone table gets all, however the server spells it. */
  public <T extends @Nullable String> Map<String, List<List<T>>> byTable(List<List<T>> rows) {
    return rows.stream()
        .collect(
            groupingBy(row ->
                tables.size() == 1 ? tables.get(0) : String.valueOf(row.get(row.size() - 1))));
  }
}
