package matrixonewriter.source.postgres;

import static matrixonewriter.schema.TypeKind.ENUM;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.source.SourceConnection;

/** Reads one table's columns. A domain counts as its base type. */
final class PostgresColumns {
  private static final Pattern CONSTANT =
      Pattern.compile("(?s)'((?:[^']++|'')*+)'(?:::[\\w .\"]+)?|(-?[\\d.]+|true|false)");

  private static final String OWN_NAME =
      "CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname::text END";

  private PostgresColumns() {}

  static List<Column> read(SourceConnection source, String tableOid) throws SQLException {
    List<Column> columns = new ArrayList<>();
    for (List<String> row :
        source.query(
            "WITH RECURSIVE c AS (SELECT attrelid, attnum, atttypid AS type, atttypmod AS sizes"
                + " FROM pg_attribute WHERE attnum > 0 AND NOT attisdropped AND attrelid = ?::oid"
                + " UNION ALL SELECT attrelid, attnum, typbasetype, typtypmod FROM c"
                + " JOIN pg_type t ON t.oid = type AND typtype = 'd')"
                + " SELECT attname, CASE WHEN typcategory = 'A' THEN 'array' WHEN typtype = 'e' THEN 'enum' ELSE "
                + OWN_NAME
                + " END, format_type(type, sizes), type, attnotnull::text, pg_get_expr(adbin, adrelid), attidentity, attgenerated,"
                + " col_description(attrelid, attnum), (SELECT "
                + OWN_NAME.replace("t.", "e.")
                + " FROM pg_type e WHERE e.typarray = t.oid AND e.oid = t.typelem)"
                + " FROM c JOIN pg_attribute USING (attrelid, attnum) JOIN pg_type t ON t.oid = type AND typtype <> 'd'"
                + " LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum ORDER BY attnum",
            tableOid)) {
      columns.add(column(row, type(source, row)));
    }
    return columns;
  }

  private static DataType type(SourceConnection source, List<String> row) throws SQLException {
    if (row.get(1).equals("enum")) {
      return DataType.labelled(
          ENUM,
          row.get(2),
          source.values(
              "SELECT enumlabel FROM pg_enum WHERE enumtypid = ?::oid ORDER BY enumsortorder",
              row.get(3)));
    }
    return row.get(1).equals("array")
        ? PostgresTypes.array(row.get(9), row.get(2))
        : PostgresTypes.parse(row.get(1), row.get(2));
  }

  private static Column column(List<String> row, DataType type) {
    boolean generated = !row.get(7).isEmpty();
    boolean serial = row.get(5).startsWith("nextval(");
    String given = generated || serial || row.get(5).startsWith("NULL::") ? "" : row.get(5);
    Matcher constant = CONSTANT.matcher(given);
    String value = null;
    if (constant.matches()) {
      value = constant.group(1) == null ? given : constant.group(1).replace("''", "'");
    }
    return Column.builder(row.get(0), type)
        .nullable(row.get(4).equals("false"))
        .autoIncrement(serial || !row.get(6).isEmpty())
        .defaultValue(value)
        .defaultExpression(value != null || given.isEmpty() ? null : given)
        .generated(generated)
        .comment(row.get(8))
        .build();
  }
}
