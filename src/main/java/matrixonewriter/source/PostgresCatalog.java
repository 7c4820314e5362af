package matrixonewriter.source;

import static java.util.Collections.emptyList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the catalog of PostgreSQL 12 or later. */
public final class PostgresCatalog extends SourceCatalog {
  private static final String TABLE = "format('%I.%I', ?::text, ?::text)::regclass";
  private static final String IN_SCHEMA = " = quote_ident(?)::regnamespace";
  private static final Pattern SIZES = Pattern.compile("\\((\\d+)(?:,(-?\\d+))?\\)");
  private static final Pattern CONSTANT =
      Pattern.compile("(?s)'((?:[^']++|'')*+)'(?:::[\\w .\"]+)?|(-?[\\d.]+|true|false)");
  private static final int MICROSECOND_DIGITS = 6;

  public PostgresCatalog(SourceConnection source) {
    super(source);
  }

  @Override
  public String currentSchema() throws SQLException {
    return source.values("SELECT current_schema()").get(0);
  }

  @Override
  public List<String> resolve(String written) throws SQLException {
    return source
        .query(
            "SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"
                + " WHERE c.oid = ?::regclass",
            written)
        .get(0);
  }

  /** A partition's rows are read through its parent. */
  @Override
  public List<String> tableNames(String schema) throws SQLException {
    return source.values(
        "SELECT relname FROM pg_class WHERE relkind IN ('r', 'p') AND NOT relispartition"
            + " AND relnamespace"
            + IN_SCHEMA
            + " ORDER BY 1",
        schema);
  }

  @Override
  public List<String> otherObjects(String schema) throws SQLException {
    return source.values(
        "WITH here AS (SELECT oid FROM pg_namespace WHERE nspname = ?)"
            + " SELECT CASE relkind WHEN 'f' THEN 'foreign table ' ELSE 'view ' END || relname"
            + " FROM pg_class, here WHERE relkind IN ('v', 'm', 'f') AND relnamespace = here.oid"
            + " UNION SELECT 'trigger ' || tgname || ' on ' || relname FROM pg_trigger, pg_class c, here"
            + " WHERE c.oid = tgrelid AND NOT tgisinternal AND relnamespace = here.oid"
            + " UNION SELECT 'rule ' || rulename FROM pg_rewrite, pg_class c, here"
            + " WHERE c.oid = ev_class AND relkind = 'r' AND relnamespace = here.oid"
            + " UNION SELECT 'routine ' || proname FROM pg_proc, here WHERE pronamespace = here.oid"
            + " UNION SELECT 'schema ' || nspname FROM pg_namespace n, pg_class, here"
            + " WHERE relnamespace = n.oid AND relkind IN ('r', 'p') AND n.oid <> here.oid"
            + " AND nspname !~ '^(pg_|information_schema$)' ORDER BY 1",
        schema);
  }

  /** Without ONLY, the rows of a table that inherits from this one would be read twice. */
  @Override
  public List<String> tableRow(String schema, String table) throws SQLException {
    return source
        .query(
            "SELECT obj_description(oid, 'pg_class'), CASE relkind WHEN 'r' THEN 'ONLY ' END"
                + " FROM pg_class WHERE oid = "
                + TABLE,
            schema,
            table)
        .get(0);
  }

  @Override
  public List<SourceColumn> columns(String schema, String table) throws SQLException {
    List<SourceColumn> columns = new ArrayList<>();
    // The recursion follows each domain down to its base type.
    for (List<String> row :
        source.query(
            "WITH RECURSIVE c AS (SELECT attrelid, attnum, atttypid AS type, atttypmod AS sizes"
                + " FROM pg_attribute WHERE attnum > 0 AND NOT attisdropped AND attrelid = "
                + TABLE
                + " UNION ALL SELECT attrelid, attnum, typbasetype, typtypmod FROM c"
                + " JOIN pg_type t ON t.oid = type AND typtype = 'd')"
                + " SELECT attname, CASE WHEN typcategory = 'A' THEN 'array' WHEN typtype = 'e'"
                + " THEN 'enum' WHEN typnamespace = 'pg_catalog'::regnamespace THEN typname::text"
                + " ELSE 'user-defined' END, format_type(type, sizes), type, attnotnull::text,"
                + " pg_get_expr(adbin, adrelid), attidentity, attgenerated,"
                + " col_description(attrelid, attnum) FROM c JOIN pg_attribute USING (attrelid, attnum)"
                + " JOIN pg_type t ON t.oid = type AND typtype <> 'd'"
                + " LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum ORDER BY attnum",
            schema,
            table)) {
      List<String> labels =
          row.get(1).equals("enum")
              ? source.values(
                  "SELECT enumlabel FROM pg_enum WHERE enumtypid = ?::oid ORDER BY enumsortorder",
                  row.get(3))
              : emptyList();
      SourceType type = type(row.get(1), row.get(2), labels);
      columns.add(new SourceColumn(row.get(0), type, row.get(4).equals("false"), extras(row)));
    }
    return columns;
  }

  /** From a type's short name, and its full form such as {@code character varying(20)}. */
  public static SourceType type(String name, String declared, List<String> labels) {
    Matcher sizes = SIZES.matcher(declared);
    boolean sized = sizes.find();
    int size = sized ? Integer.parseInt(sizes.group(1)) : -1;
    int scale = sized && sizes.group(2) != null ? Integer.parseInt(sizes.group(2)) : 0;
    if (name.startsWith("time")) {
      scale = sized ? size : MICROSECOND_DIGITS;
    }
    return new SourceType(Engine.POSTGRESQL, name, size, scale, false, labels);
  }

  private static SourceColumn.Extras extras(List<String> row) {
    boolean generated = !row.get(7).isEmpty();
    boolean serial = row.get(5).startsWith("nextval(");
    String given = generated || serial || row.get(5).startsWith("NULL::") ? "" : row.get(5);
    Matcher constant = CONSTANT.matcher(given);
    String value = null;
    if (constant.matches()) {
      value = constant.group(1) == null ? given : constant.group(1).replace("''", "'");
    }
    return new SourceColumn.Extras(
        serial || !row.get(6).isEmpty(),
        value,
        value != null || given.isEmpty() ? null : given,
        false,
        generated,
        row.get(8));
  }

  @Override
  public List<List<String>> keyRows(String schema, String table) throws SQLException {
    return source.query(
        "SELECT relname, CASE WHEN indpred IS NOT NULL THEN 'partial' WHEN NOT indisvalid THEN 'invalid'"
            + " WHEN amname NOT IN ('btree', 'hash') THEN amname::text WHEN indisprimary THEN 'PRIMARY'"
            + " WHEN indisunique THEN 'UNIQUE' ELSE 'PLAIN' END, attname"
            + " FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am m ON m.oid = relam"
            + " CROSS JOIN unnest(indkey::int2[]) WITH ORDINALITY k (number, place)"
            + " LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number"
            + " WHERE place <= indnkeyatts AND indrelid = "
            + TABLE
            + " ORDER BY relname, place",
        schema,
        table);
  }

  @Override
  public List<List<String>> foreignKeyRows(String schema, String table) throws SQLException {
    String action =
        "CASE %s WHEN 'c' THEN 'CASCADE' WHEN 'n' THEN 'SET NULL' WHEN 'd' THEN 'SET DEFAULT'"
            + " ELSE 'RESTRICT' END";
    return source.query(
        "SELECT conname, own.attname, nspname, relname, other.attname, "
            + action.replace("%s", "confdeltype")
            + ", "
            + action.replace("%s", "confupdtype")
            + " FROM pg_constraint JOIN pg_class c ON c.oid = confrelid"
            + " JOIN pg_namespace n ON n.oid = relnamespace"
            + " CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY k (child, parent, place)"
            + " JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = child"
            + " JOIN pg_attribute other ON other.attrelid = confrelid AND other.attnum = parent"
            + " WHERE contype = 'f' AND conparentid = 0 AND conrelid = "
            + TABLE
            + " ORDER BY conname, place",
        schema,
        table);
  }

  @Override
  public List<String> otherFeatures(String schema, String table) throws SQLException {
    return source.values(
        "WITH t AS (SELECT "
            + TABLE
            + " AS oid) SELECT 'CONSTRAINT ' || conname || ' ' || pg_get_constraintdef(c.oid)"
            + " FROM pg_constraint c, t WHERE contype IN ('c', 'x') AND (conrelid = t.oid"
            + " OR contypid IN (SELECT atttypid FROM pg_attribute WHERE attrelid = t.oid))"
            + " UNION SELECT 'partitioning' FROM pg_partitioned_table, t WHERE partrelid = t.oid"
            + " UNION SELECT 'inheritance' FROM pg_inherits, t WHERE inhrelid = t.oid"
            + " UNION SELECT 'row security, which may hide rows from this user'"
            + " FROM pg_class JOIN t USING (oid) WHERE relrowsecurity ORDER BY 1",
        schema,
        table);
  }
}
