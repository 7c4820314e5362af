package matrixonewriter.source.postgres;

import static matrixonewriter.schema.TypeKind.ENUM;

import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;

/**
 * Reads one table's columns. A domain counts as its base type, with its NOT NULL and its default.
 */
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
            "WITH RECURSIVE c AS (SELECT attrelid, attnum, atttypid AS type, atttypmod AS sizes, false AS required, NULL::text COLLATE \"C\" AS preset"
                + " FROM pg_attribute WHERE attnum > 0 AND NOT attisdropped AND attrelid = ?::oid"
                + " UNION ALL SELECT attrelid, attnum, typbasetype, typtypmod, required OR typnotnull, COALESCE(preset, pg_get_expr(typdefaultbin, 0)) FROM c"
                + " JOIN pg_type t ON t.oid = type AND typtype = 'd')"
                + " SELECT attname, CASE WHEN typcategory = 'A' THEN 'array' WHEN typtype = 'e' THEN 'enum' ELSE "
                + OWN_NAME
                + " END, format_type(type, sizes), type, (attnotnull OR required)::text, COALESCE(pg_get_expr(adbin, adrelid), preset), attidentity, attgenerated,"
                + " col_description(attrelid, attnum), (SELECT "
                + OWN_NAME.replace("t.", "e.")
                + " FROM pg_type e WHERE e.typarray = t.oid AND e.oid = t.typelem),"
                + " (t.typname = 'citext' OR EXISTS (SELECT FROM pg_collation l WHERE l.oid = attcollation AND NOT collisdeterministic))::text"
                + " FROM c JOIN pg_attribute USING (attrelid, attnum) JOIN pg_type t ON t.oid = type AND typtype <> 'd'"
                + " LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum ORDER BY attnum",
            tableOid)) {
      columns.add(column(row, type(source, row)));
    }
    return columns;
  }

  /** Gives each numbered column the next value of its sequence, where the user may read that. */
  static void addSequences(SourceConnection source, String tableOid, SourceTable.Parts parts)
      throws SQLException {
    if (parts.table.columns.stream().noneMatch(column -> column.autoIncrement)) {
      return;
    }
    for (List<String> row :
        source.query(
            "SELECT attname, seqrelid::regclass::text, seqincrement, has_sequence_privilege(seqrelid, 'SELECT')::text,"
                + " CASE WHEN has_sequence_privilege(seqrelid, 'USAGE') THEN COALESCE(pg_sequence_last_value(seqrelid) + 1::numeric, seqstart) END,"
                + " (SELECT COUNT(*) FROM pg_depend JOIN pg_attrdef d ON d.oid = objid AND classid = d.tableoid"
                + " JOIN pg_class c ON c.oid = d.adrelid AND NOT relispartition WHERE refclassid = c.tableoid AND refobjid = seqrelid)"
                + " FROM pg_attribute LEFT JOIN pg_attrdef f ON adrelid = attrelid AND adnum = attnum JOIN pg_sequence ON seqrelid = COALESCE("
                + "(SELECT MIN(refobjid::int8)::oid FROM pg_depend WHERE classid = f.tableoid AND objid = f.oid AND refobjid <> attrelid),"
                + " pg_get_serial_sequence(attrelid::regclass::text, attname)::regclass)"
                + " WHERE attrelid = ?::oid AND attnum > 0 AND NOT attisdropped",
            tableOid)) {
      Column column = parts.table.column(row.get(0));
      String next =
          row.get(3).equals("true")
              ? source
                  .values("SELECT last_value::numeric + is_called::int FROM " + row.get(1))
                  .get(0)
              : row.get(4);
      if (next.isEmpty()) {
        parts.note(
            Finding.Kind.UNSEEN,
            column.name,
            "the next value of its sequence, so ids go on from the greatest; grant SELECT on the sequence");
      } else {
        parts.replace(column.toBuilder().nextNumber(new BigInteger(next)).build());
      }
      if (!row.get(2).equals("1") || Integer.parseInt(row.get(5)) > 1) {
        parts.note(
            Finding.Kind.NUMBERS,
            column.name,
            "they rise by 1, from a counter that no other table shares");
      }
    }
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
    boolean serial = row.get(5).matches("nextval\\('.*'::regclass\\)");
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
        .generation(generated ? row.get(5) : null)
        .caseBlind(row.get(10).equals("true"))
        .comment(row.get(8))
        .build();
  }
}
