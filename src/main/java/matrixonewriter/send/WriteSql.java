package matrixonewriter.send;

import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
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

  /**
   * The parameters of one row. Only in a VALUES clause does the driver join rows into one
   * statement.
   */
  String oneRow() {
    String parameters = Sql.repeat("?", layout.fields.size(), ",");
    return Arrays.stream(layout.allFields()).anyMatch(layout::convertsTwice)
        ? "SELECT " + parameters + " FROM dual"
        : "VALUES (" + parameters + ")";
  }

  String noRows() {
    return "SELECT " + Sql.repeat("NULL", layout.fields.size(), ", ") + " FROM dual WHERE 1 = 0";
  }

  public String insertNothing() {
    return write(Action.Kind.INSERT, noRows());
  }

  /** Does the action with the rows of {@code source}, known as s, that meet the condition. */
  public String from(TableName source, Action action, String condition) {
    if (action.kind == Action.Kind.DELETE) {
      return deleteMatched("t", source, action.key()) + " AND " + condition;
    }
    if (action.kind != Action.Kind.UPDATE) {
      return write(
          action.kind,
          "SELECT "
              + Sql.names(layout.names())
              + " FROM "
              + Sql.name(source)
              + " AS s WHERE "
              + condition,
          action.assigned);
    }
    requireAssignable(action.assigned);
    StringJoiner assignments = new StringJoiner(", ");
    for (int field : action.assigned) {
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
        + matching(action.key())
        + " SET "
        + assignments
        + " WHERE "
        + condition;
  }

  /** An UPDATE without a row, for the same fields. */
  String updateNothing(int[] assigned) {
    requireAssignable(assigned);
    TableColumn column = layout.fields.get(assigned[0]).column;
    return "UPDATE "
        + target
        + " SET "
        + Sql.name(column.name)
        + " = "
        + (column.kind.equals("enum") ? "1" : Sql.name(column.name))
        + " WHERE 1 = 0";
  }

  private void requireAssignable(int[] assigned) {
    for (int field : assigned) {
      TableColumn column = layout.fields.get(field).column;
      if (layout.convertsTwice(field)) {
        throw new WriterException(
            "this job would UPDATE the ENUM column "
                + column.name
                + ", and MatrixOne then stores the wrong label if some labels are numbers, "
                + (column.labels.isEmpty()
                    ? "which this user needs SHOW TABLES to rule out"
                    : "as here")
                + ". Leave it out of updateColumn, or use writeMode replace");
      }
    }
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
   * What follows CREATE TABLE for a table of these fields and keys. MatrixOne's CREATE TABLE AS
   * SELECT would lose the quotes of names.
   */
  public String emptyCopy(TableName copy, int[] fields, List<Key> keys) {
    StringJoiner parts = new StringJoiner(", ", Sql.name(copy) + " (", ")");
    Arrays.stream(fields)
        .mapToObj(field -> layout.fields.get(field).column)
        .forEach(column -> parts.add(Sql.name(column.name) + " " + column.declaredType));
    keys.forEach(
        key ->
            parts.add(
                (key.isPrimary() ? "PRIMARY" : "UNIQUE")
                    + " KEY ("
                    + Sql.names(key.columns)
                    + ")"));
    return parts.toString();
  }
}
