package matrixonewriter.source.postgres;

import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.List;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceConnection;

/** What a PostgreSQL schema holds besides tables and views, and the DDL of what was not copied. */
final class PostgresObjects {
  /** Binds the owner's schema, its name and the part, and finds a table with its partitions. */
  private static final String OWNER =
      "WITH given AS (SELECT ?::text AS schema, ?::text AS name, ?::text AS part), o AS (SELECT c.oid, c.oid::regclass::text AS sql, c.relkind, part"
          + " FROM given, pg_class r, pg_class c WHERE r.relname = name AND r.relnamespace = quote_ident(schema)::regnamespace"
          + " AND c.oid = ANY (r.oid || ARRAY(SELECT relid::oid FROM pg_partition_tree(r.oid) WHERE part <> ''))) ";

  private final SourceConnection source;

  PostgresObjects(SourceConnection source) {
    this.source = source;
  }

  /**
   * The condition for a row of a catalog. An extension's own objects are not the user's to port.
   */
  static String notOfExtension(String alias) {
    return "NOT EXISTS (SELECT FROM pg_depend WHERE deptype = 'e' AND classid = "
        + alias
        + ".tableoid AND objid = "
        + alias
        + ".oid)";
  }

  /** Each row has a finding's kind, its owner, its part and its detail. */
  List<List<String>> rows(String schema) throws SQLException {
    return source.query(
        "WITH here AS (SELECT oid FROM pg_namespace WHERE nspname = ?)"
            + " SELECT 'TRIGGER', relname::text, tgname::text, '' FROM pg_trigger, pg_class c, here"
            + " WHERE c.oid = tgrelid AND NOT tgisinternal AND relnamespace = here.oid"
            + " UNION SELECT 'RULE', relname, rulename, '' FROM pg_rewrite, pg_class c, here"
            + " WHERE c.oid = ev_class AND rulename <> '_RETURN' AND relnamespace = here.oid"
            + " UNION SELECT 'POLICY', relname, polname, '' FROM pg_policy, pg_class c, here WHERE c.oid = polrelid AND relnamespace = here.oid"
            + " UNION SELECT 'ROUTINE', proname, '', '' FROM pg_proc p, here WHERE pronamespace = here.oid AND "
            + notOfExtension("p")
            + " UNION SELECT 'SEQUENCE', relname, '', '' FROM pg_class c, here WHERE relkind = 'S' AND relnamespace = here.oid AND "
            + notOfExtension("c")
            + " AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = c.tableoid AND objid = c.oid AND deptype = 'i')"
            + " AND NOT EXISTS (SELECT FROM pg_depend JOIN pg_attrdef d ON d.oid = objid AND classid = d.tableoid"
            + " WHERE refclassid = c.tableoid AND refobjid = c.oid AND pg_get_expr(adbin, adrelid) LIKE 'nextval(%')"
            + " UNION SELECT 'SCHEMA', nspname, '', 'add it to --schemas' FROM pg_namespace n, pg_class, here"
            + " WHERE relnamespace = n.oid AND relkind IN ('r', 'p') AND n.oid <> here.oid AND nspname !~ '^(pg_|information_schema$)'"
            + " UNION SELECT 'OTHER', '', '', 'large objects that no column of type oid refers to' WHERE EXISTS (SELECT FROM pg_largeobject_metadata)"
            + " UNION SELECT 'QUERIES', '', '', 'they need the SQL of MySQL; text sorts as bytes, NULL sorts first, and 5 / 2 is 2.5' ORDER BY 1, 2, 3",
        schema);
  }

  String definition(Finding leftover) throws SQLException {
    return source
        .values(
            OWNER + query(leftover.kind),
            leftover.owner.database(),
            leftover.owner.name(),
            leftover.part)
        .stream()
        .map(sql -> sql.trim().replaceFirst(";$", "") + ";")
        .distinct()
        .collect(joining("\n"));
  }

  private static String query(Finding.Kind kind) {
    switch (kind) {
      case TRIGGER:
        return "SELECT pg_get_triggerdef(t.oid) FROM o JOIN pg_trigger t ON tgrelid = o.oid AND tgname = part";
      case RULE:
        return "SELECT pg_get_ruledef(r.oid) FROM o JOIN pg_rewrite r ON ev_class = o.oid AND rulename = part";
      case POLICY:
        return "SELECT concat(format('CREATE POLICY %I ON %I.%I AS %s FOR %s TO %s', part, schema, name, permissive, cmd, array_to_string(roles, ', ')),"
            + " ' USING (' || qual || ')', ' WITH CHECK (' || with_check || ')')"
            + " FROM given JOIN pg_policies ON schemaname = schema AND tablename = name AND policyname = part";
      case ROUTINE:
        return "SELECT pg_get_functiondef(p.oid) FROM given JOIN pg_proc p ON proname = name AND pronamespace = quote_ident(schema)::regnamespace WHERE prokind <> 'a'";
      case SEQUENCE:
        return "SELECT format('CREATE SEQUENCE %I.%I INCREMENT %s START %s', schema, name, increment_by, COALESCE(last_value + increment_by, start_value))"
            + " FROM given JOIN pg_sequences ON schemaname = schema AND sequencename = name";
      case VIEW:
        return "SELECT format('CREATE %sVIEW %s AS%s', CASE relkind WHEN 'm' THEN 'MATERIALIZED ' END, sql, pg_get_viewdef(oid)) FROM o WHERE relkind <> 'f'";
      case TABLE_FEATURE:
        return "SELECT format('-- %s is PARTITION BY %s', quote_literal(regexp_replace(sql, '\\s', ' ', 'g')), regexp_replace(pg_get_partkeydef(oid), '\\s', ' ', 'g')) FROM o WHERE relkind = 'p'";
      case NOT_NULL:
        return "SELECT format('ALTER TABLE %s ALTER %I SET NOT NULL', sql, part) FROM o";
      default:
        return kind.isOfColumn()
            ? "SELECT format(CASE attgenerated WHEN '' THEN 'ALTER TABLE %s ALTER %I SET DEFAULT %s' ELSE 'ALTER TABLE %s ALTER %I SET EXPRESSION AS (%s)' END,"
                + " sql, part, pg_get_expr(adbin, adrelid)) FROM o JOIN pg_attribute ON attrelid = o.oid AND attname = part"
                + " JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum"
            : "SELECT format('ALTER TABLE %s ADD CONSTRAINT %I %s', sql, part, pg_get_constraintdef(k.oid)) FROM o JOIN pg_constraint k ON conrelid = o.oid AND conname = part"
                + " UNION ALL SELECT format('ALTER DOMAIN %s ADD CONSTRAINT %I %s', contypid::regtype, conname, pg_get_constraintdef(k.oid))"
                + " FROM o JOIN pg_attribute ON attrelid = o.oid JOIN pg_constraint k ON contypid = atttypid AND right(part, length(conname)) = conname"
                + " UNION ALL SELECT pg_get_indexdef(indexrelid) FROM o JOIN pg_index ON indrelid = o.oid JOIN pg_class i ON i.oid = indexrelid AND relname = part"
                + " WHERE NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid AND conname = part)";
    }
  }
}
