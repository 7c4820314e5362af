package matrixonewriter.source.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.emptyMap;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.INSTANT;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.schema.TableDefinition;
import matrixonewriter.server.Sql;
import matrixonewriter.source.SourceConnection;
import org.jspecify.annotations.Nullable;

/** Reads one table's columns, with their defaults as the server would store them. */
final class MysqlColumns {
  /** What {@link #of} needs of information_schema.columns. */
  static final String FIELDS =
      "column_name, column_type, is_nullable, extra, column_default IS NULL, column_default, column_comment, collation_name, version()";

  private final SourceConnection source;
  private final TableName table;

  MysqlColumns(SourceConnection source, TableName table) {
    this.source = source;
    this.table = table;
  }

  /** {@code definition} is null where the user may not read it. */
  List<Column> of(List<List<String>> rows, @Nullable TableDefinition definition)
      throws SQLException {
    Map<String, String> clauses = definition == null ? emptyMap() : definition.columnClauses();
    List<Column> columns = new ArrayList<>();
    for (List<String> row : rows) {
      Column column = column(row);
      if (definition != null) {
        column =
            withDefinition(
                column, clauses.getOrDefault(column.name.toLowerCase(Locale.ROOT), ""), definition);
      }
      columns.add(mayMisstateDefault(column) ? withStoredDefault(column) : column);
    }
    return columns;
  }

  /** A view's columns have no rules of their own. */
  static List<Column> ofView(List<List<String>> rows) {
    return rows.stream()
        .map(MysqlColumns::column)
        .map(column ->
            Column.builder(column.name, column.type)
                .collation(column.collation)
                .caseBlind(column.caseBlind)
                .build())
        .collect(toList());
  }

  /** information_schema escapes an expression's quotes a second time. */
  private static Column withDefinition(Column column, String clause, TableDefinition definition) {
    String computed =
        column.defaultExpression == null ? null : TableDefinition.bracketedAfter("DEFAULT", clause);
    return column.toBuilder()
        .defaultExpression(computed == null ? column.defaultExpression : computed)
        .generation(column.generated ? TableDefinition.bracketedAfter("AS", clause) : null)
        .nextNumber(column.autoIncrement ? definition.nextNumber() : null)
        .build();
  }

  private static Column column(List<String> row) {
    String extra = row.get(3).toLowerCase(Locale.ROOT);
    DataType type = MysqlTypes.parse(row.get(1));
    String given = row.get(4).equals("1") ? null : row.get(5);
    boolean computed = false;
    if (given != null && row.get(8).contains("MariaDB")) {
      // MariaDB gives each default as SQL.
      if (TableDefinition.isString(given)) {
        given = TableDefinition.strings(given).get(0);
      } else if (given.equals("NULL")) {
        given = null;
      } else {
        computed = !given.matches("-?[\\d.]+(e[-+]?\\d+)?|b'[01]+'");
      }
    } else if (given != null) {
      computed =
          extra.contains("default_generated")
              || (type.isDated() && given.matches("(?i)current_timestamp.*"));
    }
    return Column.builder(row.get(0), type)
        .nullable(row.get(2).equals("YES"))
        .extra(extra)
        .defaultValue(computed ? null : given)
        .defaultExpression(computed ? given : null)
        .comment(row.get(6))
        .caseBlind(row.get(7).endsWith("_ci"))
        .collation(row.get(7).isEmpty() ? null : row.get(7))
        .build();
  }

  /**
   * The catalog has a question mark for an emoji, six digits of a FLOAT, and an instant in the zone
   * of whoever declared it.
   */
  private static boolean mayMisstateDefault(Column column) {
    return column.defaultValue != null
        && !column.type.isBinary()
        && (column.defaultValue.contains("?") || column.type.is(INSTANT, FLOAT));
  }

  /**
   * DEFAULT() needs a row in which the column is not a NULL of a join. A stored result is one, even
   * for an empty table.
   */
  private Column withStoredDefault(Column column) throws SQLException {
    String name = Sql.name(column.name);
    String stored = "DEFAULT(" + name + ")" + (column.type.is(FLOAT) ? " + 0E0" : "");
    List<String> row =
        source
            .query(
                "SELECT "
                    + stored
                    + " IS NULL, TO_BASE64(CONVERT("
                    + stored
                    + " USING utf8mb4)) FROM (SELECT t."
                    + name
                    + " FROM (SELECT 1) one LEFT JOIN "
                    + Sql.name(table)
                    + " t ON FALSE LIMIT 1) defaults")
            .get(0);
    if (row.get(0).equals("1")) {
      return column.toBuilder().defaultValue(null).defaultExpression("").build();
    }
    String value = new String(Base64.getMimeDecoder().decode(row.get(1)), UTF_8);
    return column.toBuilder()
        .defaultValue(
            column.type.is(FLOAT)
                ? Float.valueOf(value).toString().toLowerCase(Locale.ROOT)
                : value)
        .build();
  }
}
