package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static matrixonewriter.schema.TypeKind.ENUM;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import matrixonewriter.config.TableName;
import matrixonewriter.server.Sql;
import matrixonewriter.server.SqlBuffer;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;

/**
 * Rows that are on the server already, known as s, and the statements that apply them to the
 * layout's table, known as t.
 */
public final class JoinedRows {
  /** The condition that picks every row. */
  public static final String ALL = KeyCondition.ALWAYS;

  /** One row, which the planner takes for enough to lock the table and write straight to disk. */
  private static final String SIZE_HINT =
      "(SELECT 1 FROM generate_series(1, 40000) AS g WHERE g.result < 2) AS hint";

  private final Layout layout;
  private final WriteSql sql;
  private final String source;

  /** The column that tells the rows apart. */
  private final String numberColumn;

  /** Whether values have their codec's carrier type, and not yet the column's. */
  private final boolean carried;

  /** What ends an INSERT's query. */
  private final String order;

  private JoinedRows(Layout layout, String source, String numberColumn, boolean carried) {
    this(layout, source, numberColumn, carried, "");
  }

  private JoinedRows(
      Layout layout, String source, String numberColumn, boolean carried, String order) {
    this.order = order;
    this.layout = layout;
    this.source = source;
    this.numberColumn = numberColumn;
    this.carried = carried;
    sql = new WriteSql(layout);
  }

  static JoinedRows inScratch(Layout layout, TableName scratch) {
    return new JoinedRows(layout, Sql.name(scratch) + " AS s", ScratchTable.NUMBER, true);
  }

  public static JoinedRows inStaging(Layout layout, TableName staging) {
    return new JoinedRows(layout, Sql.name(staging) + " AS s", Field.ROW_NUMBER.name, false);
  }

  static JoinedRows inQuery(Layout layout, String query) {
    return new JoinedRows(layout, "(" + query + ") AS s", "", false);
  }

  /** The same rows, for an insert of many of them into a table that is locked already. */
  JoinedRows withSizeHint() {
    return new JoinedRows(layout, source + ", " + SIZE_HINT, numberColumn, carried, order);
  }

  /**
   * The same rows, for an insert that generates ids: a scan gives a table's blocks in any order.
   */
  public JoinedRows inOrder() {
    return new JoinedRows(layout, source, numberColumn, carried, " ORDER BY s." + numberColumn);
  }

  /** The condition for an action's rows. {@code number} gives a row's, and rises with the rows. */
  public String picking(int[] rows, IntToLongFunction number) {
    int first = rows[0];
    int last = rows[rows.length - 1];
    String range =
        "s."
            + numberColumn
            + " BETWEEN "
            + number.applyAsLong(first)
            + " AND "
            + number.applyAsLong(last);
    int gaps = last - first + 1 - rows.length;
    if (gaps == 0) {
      return range;
    }
    IntStream listed =
        gaps < rows.length
            ? IntStream.range(first, last).filter(row -> Arrays.binarySearch(rows, row) < 0)
            : Arrays.stream(rows);
    return range
        + " AND s."
        + numberColumn
        + (gaps < rows.length ? " NOT IN " : " IN ")
        + listed
            .mapToObj(row -> Long.toString(number.applyAsLong(row)))
            .collect(joining(",", "(", ")"));
  }

  /**
   * Applies a planned action. {@code batch} has the keys of its rows, which {@code picked} picks.
   */
  public void apply(TargetConnection connection, Action action, Rows batch, String picked)
      throws SQLException {
    boolean joins = !sql.inserts(action);
    // The range spares the server a scan of the whole table for each batch.
    long found =
        apply(
            connection,
            action,
            picked,
            joins
                ? KeyCondition.around(action.key(), "t.", batch, action.rows)
                : KeyCondition.ALWAYS);
    if (action.kind == Action.Kind.INSERT || (joins && !layout.quirks.updateMishandlesPartitions)) {
      action.requireFound(found);
    }
  }

  /** Applies the action to the rows that meet the condition, and gives the server's count. */
  public long apply(TargetConnection connection, Action action, String picked) throws SQLException {
    return apply(connection, action, picked, KeyCondition.ALWAYS);
  }

  private long apply(TargetConnection connection, Action action, String picked, String near)
      throws SQLException {
    if (sql.inserts(action)) {
      String values =
          Arrays.stream(layout.allFields()).mapToObj(this::value).collect(joining(", "));
      return connection.execute(
          sql.head(action)
              + "SELECT "
              + values
              + " FROM "
              + source
              + " WHERE "
              + picked
              + order
              + sql.tail(action));
    }
    if (action.kind == Action.Kind.DELETE) {
      return connection.execute(
          deleteMatched("t", action.key()) + " AND " + picked + " AND " + near);
    }
    return update(connection, action, picked, near);
  }

  /**
   * Gives how many of these rows have a stored row's key, and the sum of an expression over them.
   */
  long[] countStored(TargetConnection connection, Key key, String summed) throws SQLException {
    return connection
        .query("SELECT COUNT(*), COALESCE(SUM(" + summed + "), 0) FROM " + join(key))
        .get(0)
        .stream()
        .mapToLong(Long::parseLong)
        .toArray();
  }

  private String join(Key key) {
    return layout.sqlName() + " AS t JOIN " + source + " ON " + matching(key);
  }

  /** By a joined UPDATE, and never by an upsert. */
  long update(TargetConnection connection, Action action, String picked, String near)
      throws SQLException {
    sql.requireAssignable(action);
    List<String> assignments = new ArrayList<>();
    for (int index : action.assigned) {
      String column = "t." + name(index);
      if (!layout.quirks.assignsFromJoin(layout.fields.get(index))) {
        assignValueByValue(connection, action.key(), index, picked);
      } else if (index == layout.autoIncrement) {
        // A row that leaves its id to the server keeps the stored one.
        assignments.add(column + " = COALESCE(" + value(index) + ", " + column + ")");
      } else {
        assignments.add(column + " = " + value(index));
      }
    }
    // On its own, since a join cannot assign every type.
    List<String> resets = sql.resets(action, "");
    if (!resets.isEmpty()) {
      assignConstants(connection, action.key(), String.join(", ", resets), picked);
    }
    String join = join(action.key());
    String where = " WHERE " + picked + " AND " + near;
    return assignments.isEmpty()
        ? connection.queryNumber("SELECT COUNT(*) FROM " + join + where)
        : connection.execute("UPDATE " + join + " SET " + String.join(", ", assignments) + where);
  }

  /** One statement for each of the column's values, of which an ENUM or a YEAR has few. */
  private void assignValueByValue(TargetConnection connection, Key key, int field, String picked)
      throws SQLException {
    Field assigned = layout.fields.get(field);
    // Older servers give an ENUM only as its label.
    boolean byLabel = assigned.column.type.is(ENUM);
    String operand = "s." + name(field);
    String text = "CAST(" + (byLabel ? operand : assigned.comparable(operand)) + " AS CHAR)";
    for (String value :
        connection.values("SELECT DISTINCT " + text + " FROM " + source + " WHERE " + picked)) {
      SqlBuffer assignment = new SqlBuffer().sql(name(field) + " = ");
      if (value == null) {
        assignment.sql("NULL");
      } else if (byLabel) {
        assignment.text(value);
      } else {
        byte[] bytes = value.getBytes(UTF_8);
        Literals.appendStored(assignment, assigned, bytes, 0, bytes.length);
      }
      String having = value == null ? " IS NULL" : " = " + new SqlBuffer().text(value);
      assignConstants(connection, key, assignment.toString(), picked + " AND " + text + having);
    }
  }

  private void assignConstants(
      TargetConnection connection, Key key, String assignments, String picked) throws SQLException {
    connection.execute(
        "UPDATE "
            + layout.sqlName()
            + " AS t SET "
            + assignments
            + " WHERE "
            + exists(key, picked));
  }

  /** The condition that t's row shares the key with one of the picked rows. */
  public String exists(Key key, String picked) {
    return any(source + " WHERE " + matching(key) + " AND " + picked);
  }

  /** The condition that s's row is picked, and shares the key with a row of the table. */
  public String isStored(Key key, String picked) {
    return "(" + picked + " AND " + any(layout.sqlName() + " AS t WHERE " + matching(key)) + ")";
  }

  /** The condition that a query from here has a row. */
  private String any(String from) {
    return layout.dialect.has(Trait.EXISTS_COMPARES_ALL_PAIRS)
        ? "((SELECT MAX(1) FROM " + from + ") IS NOT NULL)"
        : "EXISTS (SELECT 1 FROM " + from + ")";
  }

  /** Removes those of these rows whose key the table holds, and gives their number. */
  public long removeMatched(TargetConnection connection, Key key, String picked)
      throws SQLException {
    return connection.execute(deleteMatched("s", key) + " AND " + picked);
  }

  /** The match is in a WHERE clause: without one, MatrixOne empties the table whatever its join. */
  private String deleteMatched(String alias, Key key) {
    return "DELETE "
        + alias
        + " FROM "
        + layout.sqlName()
        + " AS t, "
        + source
        + " WHERE "
        + matching(key);
  }

  private String matching(Key key) {
    StringJoiner parts = new StringJoiner(" AND ");
    for (int part = 0; part < key.fields.length; part++) {
      Field field = key.part(part);
      String given = "s." + name(key.fields[part]);
      if (carried && field.carrierType != null && field.codec.comparedAs() == null) {
        given = "CAST(" + given + " AS " + field.column.declaredType() + ")";
      }
      parts.add(key.column(part, "t.") + " = " + key.comparable(part, given));
    }
    return parts.toString();
  }

  private String value(int field) {
    return carried
        ? layout.fields.get(field).codec.fromText("s." + name(field))
        : "s." + name(field);
  }

  private String name(int field) {
    return Sql.name(layout.fields.get(field).column.name);
  }
}
