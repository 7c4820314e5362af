package matrixonewriter.send;

import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import matrixonewriter.config.TableName;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TableColumn;

/** The text of the statements that write a layout's fields, directly or from a table like it. */
public final class WriteSql {
  private final Layout layout;
  private final String target;

  public WriteSql(Layout layout, TableName target) {
    this.layout = layout;
    this.target = Sql.name(target);
  }

  /** {@code rows} is a VALUES or SELECT clause. */
  String write(Action.Kind kind, String rows, int... assigned) {
    String sql =
        (kind == Action.Kind.REPLACE ? "REPLACE" : "INSERT")
            + " INTO "
            + target
            + " ("
            + Sql.names(layout.names())
            + ") "
            + rows;
    if (kind != Action.Kind.UPSERT) {
      return sql;
    }
    String unchanged = target + "." + Sql.name(layout.names().get(0));
    String assignments =
        assigned.length == 0
            ? unchanged + " = " + unchanged
            : Sql.each(layout.names(assigned), "%s = VALUES(%s)", ", ");
    return sql + " ON DUPLICATE KEY UPDATE " + assignments;
  }

  String selectFrom(TableName source) {
    return "SELECT " + Sql.names(layout.names()) + " FROM " + Sql.name(source);
  }

  public String insertFrom(TableName source, String condition) {
    return write(Action.Kind.INSERT, selectFrom(source) + " WHERE " + condition);
  }

  String noRows() {
    return "SELECT " + Sql.repeat("NULL", layout.fields.size(), ", ") + " FROM dual WHERE 1 = 0";
  }

  public String insertNothing() {
    return write(Action.Kind.INSERT, noRows());
  }

  public String updateFrom(TableName source, Key key, int[] assigned) {
    StringJoiner assignments = new StringJoiner(", ");
    for (int field : assigned) {
      // A row that would have drawn its number keeps the stored one.
      String template =
          field == layout.autoIncrement ? "t.%s = COALESCE(s.%s, t.%s)" : "t.%s = s.%s";
      assignments.add(Sql.each(layout.names(new int[] {field}), template, ""));
    }
    return "UPDATE "
        + target
        + " AS t JOIN "
        + Sql.name(source)
        + " AS s ON "
        + matching(key)
        + " SET "
        + assignments;
  }

  public String deleteMatchedFromTarget(TableName source, Key key) {
    return deleteMatched("t", source, key);
  }

  public String deleteMatchedFromSource(TableName source, Key key) {
    return deleteMatched("s", source, key);
  }

  /**
   * The match must be in a WHERE clause: without one, MatrixOne empties the table whatever it is
   * joined to.
   */
  private String deleteMatched(String alias, TableName source, Key key) {
    return "DELETE "
        + alias
        + " FROM "
        + target
        + " AS t, "
        + Sql.name(source)
        + " AS s WHERE "
        + matching(key);
  }

  private static String matching(Key key) {
    return Sql.each(key.columns, "t.%s = s.%s", " AND ");
  }

  /**
   * What follows CREATE TABLE for an empty table of the fields and these keys, which draws no
   * numbers.
   */
  public String emptyCopy(TableName copy, int[] fields, List<Key> keys) {
    StringJoiner extras = new StringJoiner(", ", " (", ")").setEmptyValue("");
    if (Arrays.stream(fields).anyMatch(field -> field == layout.autoIncrement)) {
      TableColumn drawn = layout.fields.get(layout.autoIncrement).column;
      extras.add(
          Sql.name(drawn.name) + " " + drawn.kind + (drawn.unsigned ? " UNSIGNED" : "") + " NULL");
    }
    keys.forEach(
        key ->
            extras.add(
                (key.isPrimary() ? "PRIMARY" : "UNIQUE")
                    + " KEY ("
                    + Sql.names(key.columns)
                    + ")"));
    return Sql.name(copy)
        + extras
        + " AS SELECT "
        + Sql.names(layout.names(fields))
        + " FROM "
        + target
        + " WHERE 1 = 0";
  }
}
