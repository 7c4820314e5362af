package matrixonewriter.source.postgres;

import static java.util.Collections.emptyList;
import static matrixonewriter.schema.TypeKind.LARGE_OBJECT;
import static matrixonewriter.schema.TypeKind.UNSIZED_DECIMAL;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceCatalog;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.SourceView;
import matrixonewriter.source.TableVersion;
import matrixonewriter.translate.Untranslatable;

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
        "SELECT relname FROM pg_class c WHERE relkind IN ('r', 'p') AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = ?)"
            + " AND NOT (relispartition AND EXISTS (SELECT FROM pg_partition_ancestors(c.oid) JOIN pg_class p"
            + " ON p.oid = relid WHERE p.oid <> c.oid AND p.relnamespace = c.relnamespace)) ORDER BY 1",
        schema);
  }

  @Override
  protected List<String> viewNames(String schema) throws SQLException {
    return source.values(
        "SELECT relname FROM pg_class c WHERE relkind IN ('v', 'm', 'f') AND NOT relispartition AND relnamespace = quote_ident(?)::regnamespace AND "
            + PostgresObjects.notOfExtension("c")
            + " ORDER BY 1",
        schema);
  }

  @Override
  public List<Finding> otherObjects(String schema) throws SQLException {
    return findings(schema, new PostgresObjects(source).rows(schema));
  }

  @Override
  public String definition(Finding leftover) throws SQLException {
    return new PostgresObjects(source).definition(leftover);
  }

  @Override
  public SourceView view(TableName name) throws SQLException {
    String quoted = PostgresSql.name(name);
    if (!isTrue("SELECT relkind = 'v' FROM pg_class WHERE oid = ?::regclass", quoted)) {
      throw new Untranslatable(
          "it is materialized or foreign; name it in --tables to copy its rows");
    }
    return new SourceView(
        source.values(
            "SELECT attname FROM pg_attribute WHERE attrelid = ?::regclass AND attnum > 0 ORDER BY attnum",
            quoted),
        source.values("SELECT pg_get_viewdef(?::regclass)", quoted).get(0));
  }

  @Override
  public SourceTable describe(TableName name) throws SQLException {
    List<String> row =
        source
            .query(
                "SELECT oid, relkind, obj_description(oid, 'pg_class'), relpages::int8 * 8192, GREATEST(reltuples, 0)::int8 FROM pg_class"
                    + " WHERE relnamespace = quote_ident(?)::regnamespace AND relname = ?",
                name.database(),
                name.name())
            .get(0);
    String oid = row.get(0);
    PostgresConstraints constraints = new PostgresConstraints(source, oid);
    SourceTable.Parts parts =
        assemble(
            name,
            PostgresSql.name(name),
            PostgresColumns.read(source, oid),
            constraints.indexRows(),
            emptyList());
    constraints.addTo(parts);
    PostgresColumns.addSequences(source, oid, parts);
    parts.from = row.get(1).equals("r") ? withHeirs(name, oid, parts) : parts.from;
    parts.table.columns.stream()
        .filter(column -> PostgresTypes.isKeptAsText(column.type))
        .forEach(column -> parts.note(Finding.Kind.TYPE, column.name, column.type + " as text"));
    parts.isView = !row.get(1).matches("[rp]");
    parts.comment = row.get(2);
    parts.version = oid;
    parts.bytes = Long.parseLong(row.get(3));
    parts.estimatedRows = Long.parseLong(row.get(4));
    if (row.get(1).equals("p")) {
      constraints.addIndexesOfPartitions(parts);
    }
    return new SourceTable(parts);
  }

  /**
   * A table that inherits from this one is copied by itself if it is in the same schema, and its
   * rows must not be read twice. One in another schema is not, so its rows count as this table's.
   */
  private String withHeirs(TableName name, String oid, SourceTable.Parts parts)
      throws SQLException {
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
          parts.note(
              Finding.Kind.TABLE_FEATURE,
              "",
              "the columns " + heir.get(3) + " of " + heir.get(2) + ", whose rows it holds");
        }
      }
    }
    return includesHeirs
        ? "(SELECT * FROM " + PostgresSql.name(name) + " WHERE tableoid <> ALL (" + apart + "))"
        : "ONLY " + PostgresSql.name(name);
  }

  /** A column of type oid holds large objects, unless its values show otherwise. */
  @Override
  protected SourceTable forReading(SourceTable described) throws SQLException {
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
    // LOCK TABLE would need a grant on the table as a whole.
    source.execute("SELECT FROM " + name + " LIMIT 0");
    return isTrue(
        "WITH RECURSIVE root AS (SELECT ?::oid AS oid), tree AS (SELECT oid FROM root UNION SELECT inhrelid FROM pg_inherits, tree WHERE inhparent = oid)"
            + " SELECT bool_and(root.oid = ?::regclass AND relfilenode = COALESCE(pg_relation_filenode(c.oid), 0) AND (NOT relispartition"
            + " OR root.oid IN (SELECT relid FROM pg_partition_ancestors(c.oid)))) FROM root, tree JOIN pg_class c USING (oid)",
        table.version,
        name);
  }

  @Override
  protected Map<TableName, TableVersion> versions(String schema) throws SQLException {
    return PostgresRelations.versions(source, schema);
  }

  private boolean isTrue(String sql, String... parameters) throws SQLException {
    return source.values(sql, parameters).get(0).startsWith("t");
  }
}
