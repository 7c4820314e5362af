package matrixonewriter.source.postgres;

import static matrixonewriter.schema.TypeKind.LARGE_OBJECT;
import static matrixonewriter.schema.TypeKind.UNSIZED_DECIMAL;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.source.SourceCatalog;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;

/** Reads the catalog of PostgreSQL 12 or later. A table's version is its oid. */
final class PostgresCatalog extends SourceCatalog {
  /** NaN and the infinities have no scale. A huge one makes their column text. */
  private static final String DIGITS =
      "SELECT COALESCE(MAX(length(trunc(abs(%s))::text)), 1),"
          + " COALESCE(MAX(COALESCE(scale(%s), 1000)) FILTER (WHERE %s IS NOT NULL), 0) FROM ";

  PostgresCatalog(SourceConnection source) {
    super(source);
  }

  @Override
  public String currentSchema() throws SQLException {
    return source.values("SELECT current_schema()").get(0);
  }

  @Override
  public TableName resolve(String written) throws SQLException {
    List<String> row =
        source
            .query(
                "SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace"
                    + " WHERE c.oid = ?::regclass",
                written)
            .get(0);
    return new TableName(row.get(0), row.get(1));
  }

  /** A partition's rows are read through its parent, if that is in the same schema. */
  @Override
  protected List<String> tableNames(String schema) throws SQLException {
    return source.values(
        "SELECT relname FROM pg_class c WHERE relkind IN ('r', 'p') AND relnamespace = quote_ident(?)::regnamespace"
            + " AND NOT (relispartition AND EXISTS (SELECT FROM pg_partition_ancestors(c.oid) JOIN pg_class p"
            + " ON p.oid = relid WHERE p.oid <> c.oid AND p.relnamespace = c.relnamespace)) ORDER BY 1",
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
            + " AND nspname !~ '^(pg_|information_schema$)'"
            + " UNION SELECT 'large objects that no column of type oid refers to' WHERE EXISTS (SELECT FROM pg_largeobject_metadata) ORDER BY 1",
        schema);
  }

  @Override
  public SourceTable describe(TableName name) throws SQLException {
    List<List<String>> found =
        source.query(
            "SELECT oid, relkind, obj_description(oid, 'pg_class'), relpages::int8 * 8192 FROM pg_class"
                + " WHERE relnamespace = quote_ident(?)::regnamespace AND relname = ?",
            name.database(),
            name.name());
    List<String> row = found.get(0);
    String oid = row.get(0);
    List<String> features = new ArrayList<>(otherFeatures(oid));
    String from = row.get(1).equals("r") ? withHeirs(name, oid, features) : PostgresSql.name(name);
    return assemble(
        name,
        PostgresColumns.read(source, oid),
        indexRows(oid),
        foreignKeys(oid),
        features,
        new SourceTable.Storage(from, row.get(2), oid, Long.parseLong(row.get(3)), true));
  }

  /**
   * A table that inherits from this one is copied by itself if it is in the same schema, and its
   * rows must not be read twice. One in another schema is not, so its rows count as this table's.
   */
  private String withHeirs(TableName name, String oid, List<String> omitted) throws SQLException {
    List<List<String>> heirs =
        source.query(
            "WITH RECURSIVE tree (oid, apart) AS (SELECT ?::oid, false UNION SELECT inhrelid,"
                + " apart OR (relkind = 'r' AND relnamespace = quote_ident(?)::regnamespace) FROM tree"
                + " JOIN pg_inherits ON inhparent = tree.oid JOIN pg_class c ON c.oid = inhrelid AND relpersistence <> 't')"
                + " SELECT oid, bool_or(apart)::text, oid::regclass::text, (SELECT string_agg(attname, ', ') FROM pg_attribute"
                + " WHERE attrelid = oid AND attnum > 0 AND NOT attisdropped AND attinhcount = 0)"
                + " FROM tree WHERE oid <> ?::oid GROUP BY oid ORDER BY 1",
            oid,
            name.database(),
            oid);
    StringJoiner apart = new StringJoiner(",", "'{", "}'");
    boolean includesHeirs = false;
    for (List<String> heir : heirs) {
      if (heir.get(1).equals("true")) {
        apart.add(heir.get(0));
      } else {
        includesHeirs = true;
        if (!heir.get(3).isEmpty()) {
          omitted.add(
              "the columns " + heir.get(3) + " of " + heir.get(2) + ", whose rows it holds");
        }
      }
    }
    return includesHeirs
        ? "(SELECT * FROM " + PostgresSql.name(name) + " WHERE tableoid <> ALL (" + apart + "))"
        : "ONLY " + PostgresSql.name(name);
  }

  @Override
  protected List<SourceTable> describeForReading(List<TableName> names) throws SQLException {
    List<SourceTable> tables = new ArrayList<>();
    for (TableName name : names) {
      tables.add(withLargeObjects(describe(name)));
    }
    return tables;
  }

  /** A column of type oid holds large objects, unless its values show otherwise. */
  private SourceTable withLargeObjects(SourceTable described) throws SQLException {
    SourceTable table = described;
    for (Column column : table.table.columns) {
      if (column.type.sql.equals("oid") && !table.table.rowKey().contains(column)) {
        String rows = "SELECT FROM " + table.from + " t WHERE t." + PostgresSql.name(column.name);
        if (isTrue(
            "SELECT EXISTS ("
                + rows
                + " IN (SELECT oid FROM pg_largeobject_metadata)) OR NOT EXISTS ("
                + rows
                + " IS NOT NULL)")) {
          table = table.retyped(column, DataType.of(LARGE_OBJECT, column.type.sql));
        }
      }
    }
    return table;
  }

  @Override
  public SourceTable measure(SourceTable table) throws SQLException {
    SourceTable measured = table;
    for (Column column : table.table.columns) {
      if (column.type.is(UNSIZED_DECIMAL)) {
        List<String> row =
            source
                .query(DIGITS.replace("%s", PostgresSql.name(column.name)) + table.from + " t")
                .get(0);
        int scale = Integer.parseInt(row.get(1));
        measured =
            measured.retyped(
                column,
                DataType.of(
                    UNSIZED_DECIMAL, column.type.sql, Integer.parseInt(row.get(0)) + scale, scale));
      }
    }
    return measured;
  }

  /**
   * A table that was rewritten or truncated looks empty to an older snapshot. The catalog's rows
   * are those of the snapshot, while its functions tell what is there now.
   */
  @Override
  protected boolean lockUnchanged(SourceTable table) throws SQLException {
    String name = PostgresSql.name(table.table.name);
    source.execute("LOCK TABLE " + name + " IN ACCESS SHARE MODE");
    return isTrue(
        "WITH RECURSIVE root AS (SELECT ?::oid AS oid), tree AS (SELECT oid FROM root UNION SELECT inhrelid FROM pg_inherits, tree WHERE inhparent = oid)"
            + " SELECT bool_and(root.oid = ?::regclass AND relfilenode = COALESCE(pg_relation_filenode(c.oid), 0) AND (NOT relispartition"
            + " OR root.oid IN (SELECT relid FROM pg_partition_ancestors(c.oid)))) FROM root, tree JOIN pg_class c USING (oid)",
        table.version,
        name);
  }

  private boolean isTrue(String sql, String... parameters) throws SQLException {
    return source.values(sql, parameters).get(0).startsWith("t");
  }

  private List<List<String>> indexRows(String oid) throws SQLException {
    return source.query(
        "SELECT relname, CASE WHEN indpred IS NOT NULL THEN 'partial' WHEN NOT indisvalid THEN 'invalid'"
            + " WHEN amname NOT IN ('btree', 'hash') THEN amname::text WHEN indisprimary THEN 'PRIMARY'"
            + " WHEN indisunique THEN 'UNIQUE' ELSE 'PLAIN' END, attname"
            + " FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am m ON m.oid = relam"
            + " CROSS JOIN unnest(indkey::int2[]) WITH ORDINALITY k (number, place)"
            + " LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number"
            + " WHERE place <= indnkeyatts AND indrelid = ?::oid ORDER BY relname, place",
        oid);
  }

  private List<ForeignKey> foreignKeys(String oid) throws SQLException {
    List<ForeignKey> keys = new ArrayList<>();
    for (List<List<String>> parts :
        byName(
            source.query(
                "SELECT conname, own.attname, nspname, relname, other.attname, confdeltype, confupdtype"
                    + " FROM pg_constraint JOIN pg_class c ON c.oid = confrelid"
                    + " JOIN pg_namespace n ON n.oid = relnamespace"
                    + " CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY k (child, parent, place)"
                    + " JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = child"
                    + " JOIN pg_attribute other ON other.attrelid = confrelid AND other.attnum = parent"
                    + " WHERE contype = 'f' AND conparentid = 0 AND conrelid = ?::oid ORDER BY conname, place",
                oid))) {
      List<String> first = parts.get(0);
      keys.add(
          new ForeignKey(
              first.get(0),
              field(parts, 1),
              new TableName(first.get(2), first.get(3)),
              field(parts, 4),
              rule(first.get(5)),
              rule(first.get(6))));
    }
    return keys;
  }

  private static ForeignKey.Rule rule(String code) {
    switch (code) {
      case "c":
        return ForeignKey.Rule.CASCADE;
      case "n":
        return ForeignKey.Rule.SET_NULL;
      case "d":
        return ForeignKey.Rule.SET_DEFAULT;
      default:
        return ForeignKey.Rule.RESTRICT;
    }
  }

  private List<String> otherFeatures(String oid) throws SQLException {
    return source.values(
        "WITH t AS (SELECT ?::oid AS oid) SELECT 'CONSTRAINT ' || conname || ' ' || pg_get_constraintdef(c.oid)"
            + " FROM pg_constraint c, t WHERE contype IN ('c', 'x') AND (conrelid = t.oid"
            + " OR contypid IN (SELECT atttypid FROM pg_attribute WHERE attrelid = t.oid))"
            + " UNION SELECT 'partitioning' FROM pg_partitioned_table, t WHERE partrelid = t.oid"
            + " UNION SELECT 'inheritance' FROM pg_inherits, t WHERE inhrelid = t.oid"
            + " UNION SELECT 'row security' FROM pg_class JOIN t USING (oid) WHERE relrowsecurity ORDER BY 1",
        oid);
  }
}
