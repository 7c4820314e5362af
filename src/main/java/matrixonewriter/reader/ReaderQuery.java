package matrixonewriter.reader;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;
import matrixonewriter.schema.Column;
import matrixonewriter.server.Fault;

/** One table or query of a JDBC reader. */
final class ReaderQuery {
  /** A procedure tells its columns only by running, and running it twice may not be harmless. */
  private static final Pattern PROCEDURE =
      Pattern.compile("(?i)[\\s{]*(call|exec|execute|show|desc|describe)\\b");

  /** For messages. A query's text is left out, since SQL can hold credentials. */
  final String origin;

  /** Empty for a querySql. */
  final String table;

  /** Whether the order of the values is that of the table, and not one that the job spells out. */
  final boolean followsTable;

  private final String select;
  private final String where;

  private ReaderQuery(
      String origin, String table, boolean followsTable, String select, String where) {
    this.origin = origin;
    this.table = table;
    this.followsTable = followsTable;
    this.select = select;
    this.where = where;
  }

  static ReaderQuery ofTable(String table, List<String> columns, String where) {
    String condition = where.replaceFirst("[;\uFF1B\\s]+$", "");
    return new ReaderQuery(
        "table " + table,
        table,
        columns.contains("*"),
        "SELECT " + String.join(", ", columns) + " FROM " + table,
        condition.isEmpty() ? "" : " WHERE (" + condition + ")");
  }

  static ReaderQuery ofSql(int number, String sql) {
    boolean star = sql.matches("(?is)\\s*select\\s+(\\w+\\.)?\\*.*");
    return new ReaderQuery("querySql " + number, "", star, sql.replaceFirst("[;\\s]+$", ""), "");
  }

  boolean callsProcedure() {
    return PROCEDURE.matcher(select).lookingAt();
  }

  /** The rows that the reader will get, as what follows FROM. */
  String rows() {
    return derived(select + where) + " q";
  }

  /** The same without the reader's {@code where}, and without an alias. */
  String unfilteredRows() {
    return derived(select);
  }

  private static String derived(String query) {
    // The line break ends a comment that closes the query.
    return "(" + query + "\n)";
  }

  /** Reads no row. */
  List<Column> columns(ReaderConnection source) throws SQLException {
    String none =
        (table.isEmpty() ? "SELECT * FROM " + unfilteredRows() + " q" : select) + " WHERE 1 = 0";
    try (Statement statement = source.jdbc.createStatement();
        ResultSet result = statement.executeQuery(none)) {
      return ResultColumns.of(source.driver, result.getMetaData());
    } catch (SQLException e) {
      if (!table.isEmpty() || Fault.of(e) == Fault.TRANSIENT) {
        throw e;
      }
      // Not every query can stand inside another, such as one with two columns of one name.
      try (PreparedStatement statement = source.jdbc.prepareStatement(select)) {
        ResultSetMetaData result = statement.getMetaData();
        if (result == null) {
          throw e;
        }
        return ResultColumns.of(source.driver, result);
      }
    }
  }
}
