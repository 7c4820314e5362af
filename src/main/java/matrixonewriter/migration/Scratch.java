package matrixonewriter.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.server.Link;
import matrixonewriter.server.Sql;
import matrixonewriter.server.Table;

/** The keyless tables in which one attempt at a table gathers what it read from the source. */
final class Scratch implements AutoCloseable {
  private final Session session;
  private final String prefix;
  private final long revision;
  private final List<String> created = new ArrayList<>();

  Scratch(Session session, String table, long revision) {
    this.session = session;
    this.revision = revision;
    String id = UUID.nameUUIDFromBytes(table.getBytes(UTF_8)).toString().replace("-", "");
    prefix = "datax_sync_" + id.substring(0, 16) + "_";
  }

  static Map<String, String> columnsLike(Table table, List<String> names) {
    Map<String, String> columns = new LinkedHashMap<>();
    names.forEach(name -> columns.put(name, table.column(name).declaredType));
    return columns;
  }

  /** A scratch table, in SQL, and the rows that were loaded into it. */
  static final class Loaded {
    final String sql;
    final long rows;

    private Loaded(String sql, long rows) {
      this.sql = sql;
      this.rows = rows;
    }

    /** Another node of a cluster may not see the rows yet, and would take them for deleted. */
    void requireVisible(Link link) throws SQLException {
      if (Session.count(link, sql) != rows) {
        throw new SQLException("the rows in " + sql + " are not all visible yet", "40001");
      }
    }
  }

  Loaded load(Map<String, String> columns, List<String> queries, TableResult result) {
    String name = prefix + revision + "_" + UUID.randomUUID().toString().substring(0, 8);
    StringJoiner create =
        new StringJoiner(", ", "CREATE TABLE IF NOT EXISTS " + session.name(name) + " (", ")");
    columns.forEach((column, type) -> create.add(Sql.name(column) + " " + type));
    created.add(name);
    session.transact("Creating a scratch table", link -> link.execute(create.toString()));
    return new Loaded(
        session.name(name), session.load(name, new ArrayList<>(columns.keySet()), queries, result));
  }

  /**
   * After this attempt's commit, no attempt that started before it can commit. So what such
   * attempts left, killed or not, is dropped too.
   */
  void adoptLeftovers(Set<String> tables) {
    Pattern own = Pattern.compile(prefix + "(\\d{1,18})_\\w{8}");
    for (String name : tables) {
      Matcher parts = own.matcher(name);
      if (parts.matches() && Long.parseLong(parts.group(1)) <= revision) {
        created.add(name);
      }
    }
  }

  @Override
  public void close() {
    for (String name : created) {
      session.transact(
          "Dropping " + name, link -> link.execute("DROP TABLE IF EXISTS " + session.name(name)));
    }
  }
}
