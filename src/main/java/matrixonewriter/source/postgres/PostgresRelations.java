package matrixonewriter.source.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.source.SourceCatalog;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.TableVersion;

/**
 * The relations in which a schema's tables keep their rows: each table, its partitions and its
 * heirs.
 */
final class PostgresRelations {
  /** Table r has relation c. */
  private static final String TREES =
      " FROM (WITH RECURSIVE tree (root, member) AS (SELECT oid, oid FROM pg_class WHERE relkind IN ('r', 'p', 'v')"
          + " AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = ?)"
          + " UNION SELECT root, inhrelid FROM tree JOIN pg_inherits ON inhparent = member) SELECT * FROM tree) tree"
          + " JOIN pg_class r ON r.oid = root JOIN pg_class c ON c.oid = member AND c.relpersistence <> 't'";

  /** Index i is the one whose columns the log gives of c's old rows. */
  private static final String IDENTITY =
      "i.indrelid = c.oid AND CASE c.relreplident WHEN 'd' THEN i.indisprimary AND i.indimmediate WHEN 'i' THEN i.indisreplident END";

  /** One relation of one table. */
  static final class Relation {
    final String table;
    final String quotedName;

    /** As the log spells it, a character for each byte. */
    final String loggedName;

    final boolean isLogged;
    private final boolean logsWholeRows;
    private final List<String> identity;

    private Relation(List<List<String>> rows) {
      List<String> row = rows.get(0);
      table = row.get(1);
      quotedName = row.get(2);
      loggedName = new String(Base64.getMimeDecoder().decode(row.get(3)), ISO_8859_1);
      isLogged = row.get(4).equals("true");
      logsWholeRows = row.get(5).equals("f");
      identity = SourceCatalog.field(rows, 6);
    }

    /** Whether the log gives the former values of these columns whenever they change. */
    boolean logsOld(List<Column> columns) {
      return logsWholeRows || columns.stream().allMatch(column -> identity.contains(column.name));
    }
  }

  private PostgresRelations() {}

  /** For each relation of each of the tables. */
  static <T> void forEach(
      SourceConnection source,
      Collection<T> tables,
      Function<T, TableName> nameOf,
      BiConsumer<T, Relation> action)
      throws SQLException {
    Map<TableName, T> byName = tables.stream().collect(toMap(nameOf, table -> table));
    for (String schema : byName.keySet().stream().map(TableName::database).collect(toSet())) {
      for (Relation relation : of(source, schema)) {
        T table = byName.get(new TableName(schema, relation.table));
        if (table != null) {
          action.accept(table, relation);
        }
      }
    }
  }

  private static List<Relation> of(SourceConnection source, String schema) throws SQLException {
    String name = "format('%s.%I', c.relnamespace::regnamespace, c.relname)";
    return SourceCatalog.byName(
            source.query(
                "SELECT r.oid || '.' || c.oid, r.relname, "
                    + name
                    + ", encode(convert_to("
                    + name
                    + ", getdatabaseencoding()), 'base64'),"
                    + " (c.relpersistence = 'p' AND c.relkind <> 'f')::text, c.relreplident, attname"
                    + TREES
                    + " LEFT JOIN pg_index i ON "
                    + IDENTITY
                    + " LEFT JOIN pg_attribute ON attrelid = c.oid AND attnum = ANY (i.indkey[0:i.indnkeyatts - 1])",
                schema))
        .stream()
        .map(Relation::new)
        .collect(toList());
  }

  /**
   * The log has no DDL. Rows change unseen by a rewrite, a new column, an attached partition or a
   * renamed label, and while a table has another name, which its row type's xmin gives away.
   */
  static Map<TableName, TableVersion> versions(SourceConnection source, String schema)
      throws SQLException {
    String columns = " FROM pg_attribute a WHERE attrelid = c.oid AND attnum > 0)";
    String rows =
        "c.oid, c.relfilenode, c.relreplident, c.relnamespace::regnamespace, (SELECT xmin FROM pg_type WHERE oid = c.reltype),"
            + " (SELECT indexrelid FROM pg_index i WHERE "
            + IDENTITY
            + "),"
            + " (SELECT SUM(hashtext(concat(attnum, attname, atttypid, CASE WHEN atttypid >= 16384 THEN"
            + " (SELECT SUM(hashtext(concat(oid, enumlabel))) FROM pg_enum WHERE enumtypid IN (SELECT unnest(ARRAY[t.oid, typelem, typbasetype]) FROM pg_type t WHERE t.oid = atttypid)) END)))"
            + columns;
    String definition =
        "(SELECT SUM(a.xmin::text::int8)"
            + columns
            + ", (SELECT SUM(xmin::text::int8) FROM pg_constraint WHERE conrelid = c.oid)"
            + ", (SELECT SUM(xmin::text::int8) FROM pg_index WHERE indrelid = c.oid)"
            + ", (SELECT SUM(xmin::text::int8) FROM pg_rewrite WHERE ev_class = c.oid)";
    Map<TableName, TableVersion> versions = new HashMap<>();
    for (List<String> row :
        source.query(
            "SELECT r.relname, " + digest(rows) + ", " + digest(definition) + TREES + " GROUP BY 1",
            schema)) {
      versions.put(new TableName(schema, row.get(0)), new TableVersion(row.get(1), row.get(2)));
    }
    return versions;
  }

  private static String digest(String values) {
    return "SUM(hashtextextended(concat_ws(',', " + values + "), 0))";
  }
}
