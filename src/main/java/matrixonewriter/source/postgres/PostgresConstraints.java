package matrixonewriter.source.postgres;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Check;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.Index;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceCatalog;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;

/** Reads one table's indexes and constraints, with those of its domains and its partitions. */
final class PostgresConstraints {
  private static final String INDEX_KIND =
      "CASE WHEN indisprimary THEN 'PRIMARY' WHEN indisunique THEN 'UNIQUE' ELSE 'PLAIN' END";

  private final SourceConnection source;
  private final String oid;

  PostgresConstraints(SourceConnection source, String oid) {
    this.source = source;
    this.oid = oid;
  }

  List<List<String>> indexRows() throws SQLException {
    return indexRows("indrelid = ?::oid");
  }

  private List<List<String>> indexRows(String condition) throws SQLException {
    return source.query(
        "SELECT relname, "
            + INDEX_KIND
            + ", attname, CASE WHEN indpred IS NOT NULL THEN 'partial' WHEN NOT indisvalid THEN 'invalid'"
            + " WHEN amname NOT IN ('btree', 'hash') THEN amname::text END"
            + " FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_am m ON m.oid = relam"
            + " CROSS JOIN unnest(indkey::int2[]) WITH ORDINALITY k (number, place)"
            + " LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = number"
            + " WHERE place <= indnkeyatts AND NOT indisexclusion AND "
            + condition
            + " ORDER BY relname, place",
        oid);
  }

  void addTo(SourceTable.Parts parts) throws SQLException {
    addForeignKeys(parts);
    for (List<String> row :
        source.query(
            "WITH RECURSIVE t AS (SELECT ?::oid AS oid), domains AS (SELECT attname, atttypid AS type FROM pg_attribute, t"
                + " WHERE attrelid = t.oid AND attnum > 0 AND NOT attisdropped UNION ALL SELECT attname, typbasetype FROM domains"
                + " JOIN pg_type d ON d.oid = type AND typtype = 'd')"
                + " SELECT 'CHECK', conname::text, pg_get_expr(conbin, conrelid), '' FROM pg_constraint, t WHERE contype = 'c' AND conrelid = t.oid"
                + " UNION ALL SELECT 'CHECK', attname || '_' || conname, pg_get_expr(conbin, 0), attname::text FROM pg_constraint JOIN domains ON contypid = type WHERE contype = 'c'"
                + " UNION ALL SELECT 'UNIQUE_KEY', conname, 'an exclusion constraint', '' FROM pg_constraint, t WHERE contype = 'x' AND conrelid = t.oid"
                + " UNION ALL SELECT 'KEY_RULE', conname, 'not deferrable', '' FROM pg_constraint, t WHERE condeferrable AND conrelid = t.oid AND contype <> 't'"
                + " UNION ALL SELECT 'KEY_RULE', conname, 'MATCH FULL is not enforced', '' FROM pg_constraint, t WHERE confmatchtype = 'f' AND conrelid = t.oid"
                + " UNION ALL SELECT 'KEY_RULE', indexrelid::regclass::text, 'NULL may repeat', '' FROM pg_index i, t WHERE indrelid = t.oid AND to_jsonb(i) @> '{\"indnullsnotdistinct\": true}'"
                + " UNION ALL SELECT 'TABLE_FEATURE', '', 'partitioning', '' FROM pg_partitioned_table, t WHERE partrelid = t.oid"
                + " UNION ALL SELECT 'TABLE_FEATURE', '', 'inheritance', '' FROM pg_inherits, t WHERE inhrelid = t.oid"
                + " UNION ALL SELECT 'TABLE_FEATURE', '', 'row security', '' FROM pg_class JOIN t USING (oid) WHERE relrowsecurity ORDER BY 1, 2",
            oid)) {
      Finding.Kind kind = Finding.Kind.valueOf(row.get(0));
      if (kind == Finding.Kind.CHECK) {
        parts.checks.add(
            new Check(
                row.get(3).isEmpty() ? row.get(1) : parts.name + "_" + row.get(1),
                row.get(2),
                row.get(3)));
      } else {
        parts.note(kind, row.get(1), row.get(2));
      }
    }
  }

  /** A key that some partition declares counts as the table's, and so does one to a partition. */
  private void addForeignKeys(SourceTable.Parts parts) throws SQLException {
    Map<String, ForeignKey> keys = new LinkedHashMap<>();
    for (List<List<String>> rows :
        SourceCatalog.byName(
            source.query(
                "SELECT k.oid, own.attname, nspname, relname, other.attname, confdeltype, confupdtype, conname, convalidated::text, conrelid"
                    + " FROM (SELECT ?::oid AS oid) t, pg_constraint k JOIN pg_class c ON c.oid = COALESCE(pg_partition_root(confrelid), confrelid)"
                    + " JOIN pg_namespace n ON n.oid = relnamespace"
                    + " CROSS JOIN unnest(conkey, confkey) WITH ORDINALITY u (child, parent, place)"
                    + " JOIN pg_attribute own ON own.attrelid = conrelid AND own.attnum = child"
                    + " JOIN pg_attribute other ON other.attrelid = confrelid AND other.attnum = parent"
                    + " WHERE contype = 'f' AND conparentid = 0 AND conrelid = ANY (t.oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(t.oid)))"
                    + " ORDER BY conrelid <> t.oid, conname, k.oid, place",
                oid))) {
      List<String> first = rows.get(0);
      ForeignKey key =
          new ForeignKey(
              first.get(7),
              SourceCatalog.field(rows, 1),
              new TableName(first.get(2), first.get(3)),
              SourceCatalog.field(rows, 4),
              rule(first.get(5)),
              rule(first.get(6)));
      if (first.get(8).equals("false")) {
        parts.note(Finding.Kind.FOREIGN_KEY, key.name, "NOT VALID at the source");
      } else if (keys.putIfAbsent(key.columns + " " + key.parent, key) == null
          && !first.get(9).equals(oid)) {
        parts.note(
            Finding.Kind.KEY_RULE, key.name, "declared on partitions, it holds for all rows");
      }
    }
    parts.table =
        parts.table.with(parts.table.columns, parts.table.keys, new ArrayList<>(keys.values()));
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

  /** A unique key of partitions becomes the table's where no value of it repeats between them. */
  void addIndexesOfPartitions(SourceTable.Parts parts) throws SQLException {
    List<Index> keys = new ArrayList<>(parts.table.keys);
    Set<List<String>> seen = new HashSet<>();
    Stream.concat(keys.stream(), parts.indexes.stream()).forEach(index -> seen.add(index.columns));
    List<List<String>> all =
        indexRows(
            "NOT relispartition AND indrelid IN (SELECT relid FROM pg_partition_tree(?::oid) WHERE level > 0)");
    // A key goes before a plain index on the same columns.
    all.sort(Comparator.comparing(row -> row.get(1).equals("PLAIN")));
    for (List<List<String>> rows : SourceCatalog.byName(all)) {
      Index index = new Index(rows.get(0).get(0), SourceCatalog.field(rows, 2));
      String kind = rows.get(0).get(1);
      if (!seen.add(index.columns)) {
        continue;
      }
      if (index.columns.contains("") || !rows.get(0).get(3).isEmpty()) {
        parts.note(
            kind.equals("PLAIN") ? Finding.Kind.INDEX : Finding.Kind.UNIQUE_KEY,
            index.name,
            "a special index of a partition");
      } else if (kind.equals("PLAIN")) {
        parts.indexes.add(index);
      } else if (!isUniqueThroughout(parts, index)) {
        parts.indexes.add(index);
        parts.note(Finding.Kind.UNIQUE_KEY, index.name, "it holds only within a partition");
      } else {
        boolean primary =
            kind.equals("PRIMARY")
                && keys.stream().noneMatch(Index::isPrimary)
                && index.columns.stream().noneMatch(column -> parts.table.column(column).nullable);
        keys.add(
            primary ? 0 : keys.size(), primary ? new Index(Index.PRIMARY, index.columns) : index);
        parts.note(
            Finding.Kind.KEY_RULE, index.name, "declared on partitions, it holds for all rows");
      }
    }
    parts.table = parts.table.with(parts.table.columns, keys, parts.table.visibleForeignKeys());
  }

  private boolean isUniqueThroughout(SourceTable.Parts parts, Index key) throws SQLException {
    for (String column : key.columns) {
      if (source
          .query("SELECT 1 WHERE has_column_privilege(?::oid, ?::text, 'SELECT')", oid, column)
          .isEmpty()) {
        return false;
      }
    }
    String columns = key.columns.stream().map(PostgresSql::name).collect(joining(", "));
    return source
        .query(
            "SELECT 1 FROM "
                + parts.from
                + " WHERE ("
                + columns
                + ") IS NOT NULL GROUP BY "
                + columns
                + " HAVING COUNT(*) > 1 LIMIT 1")
        .isEmpty();
  }
}
