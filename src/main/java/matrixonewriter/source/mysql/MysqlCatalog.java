package matrixonewriter.source.mysql;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.ENUM;

import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Check;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.TableDefinition;
import matrixonewriter.server.CatalogQuery;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Sql;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceCatalog;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.SourceView;
import matrixonewriter.source.StaleSnapshotException;
import matrixonewriter.source.TableVersion;

/** Reads the catalog of MySQL 5.7 or later, or of MariaDB. */
final class MysqlCatalog extends SourceCatalog {
  private static final String CREATED_AT = "UNIX_TIMESTAMP(create_time)";
  private static final String IS_TABLE = "table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')";
  private static final Pattern NEXT_NUMBER = Pattern.compile("(?m)^(\\).*?) AUTO_INCREMENT=\\d+");
  private static final Pattern PREFIX_KEY =
      Pattern.compile("(?m)^ *(?:PRIMARY KEY|UNIQUE KEY `(.*?)`) \\(.*`\\(\\d+\\)");
  private static final Pattern VERSIONED = Pattern.compile("(?m)^\\) .*WITH SYSTEM VERSIONING");

  MysqlCatalog(SourceConnection source) {
    super(source);
  }

  @Override
  public String currentSchema() throws SQLException {
    return source.values("SELECT DATABASE()").get(0);
  }

  @Override
  public TableName resolve(String written) throws SQLException {
    return TableName.parse("the reader's table", written).orIn(currentSchema());
  }

  @Override
  protected List<String> tableNames(String schema) throws SQLException {
    return names(schema, IS_TABLE);
  }

  @Override
  protected List<String> viewNames(String schema) throws SQLException {
    return names(schema, "table_type = 'VIEW'");
  }

  private List<String> names(String schema, String condition) throws SQLException {
    return source.values(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND "
            + condition
            + " ORDER BY table_name",
        schema);
  }

  @Override
  public List<Finding> otherObjects(String schema) throws SQLException {
    return findings(schema, new MysqlObjects(source).rows(schema));
  }

  @Override
  public String definition(Finding leftover) throws SQLException {
    return new MysqlObjects(source).definition(leftover);
  }

  @Override
  public SourceView view(TableName name) throws SQLException {
    return new SourceView(
        field(rowsOf(name, "column_name", "columns", " ORDER BY ordinal_position"), 0),
        String.join("", field(rowsOf(name, "view_definition", "views", ""), 0)));
  }

  @Override
  public SourceTable describe(TableName name) throws SQLException {
    return describeAll(singletonList(name)).get(0);
  }

  /** The definitions are read first, so that any change during the other queries shows later. */
  @Override
  protected List<SourceTable> describeAll(List<TableName> names) throws SQLException {
    List<String> definitions = new ArrayList<>();
    Set<String> views = rowsByTable(names, "1", "views", "").keySet();
    for (TableName name : names) {
      definitions.add(definitionOrColumns(name, views.contains(name.name())));
    }
    Map<String, List<List<String>>> statuses =
        rowsByTable(
            names,
            CREATED_AT
                + ", table_comment, COALESCE(data_length, 0), engine, COALESCE(table_rows, 0), table_type",
            "tables",
            "");
    Map<String, List<List<String>>> indexes =
        rowsByTable(
            names,
            "index_name, CASE WHEN index_name = 'PRIMARY' THEN 'PRIMARY' WHEN non_unique = 0 THEN 'UNIQUE' ELSE 'PLAIN' END,"
                + " column_name, CASE WHEN index_type IN ('FULLTEXT', 'SPATIAL') THEN index_type END",
            "statistics",
            " ORDER BY index_name, seq_in_index");
    Map<String, List<List<String>>> columns =
        rowsByTable(names, MysqlColumns.FIELDS, "columns", " ORDER BY ordinal_position");
    List<SourceTable> tables = new ArrayList<>();
    for (TableName name : names) {
      List<List<String>> status = statuses.get(name.name());
      if (status == null) {
        throw new StaleSnapshotException("the source's table was dropped while it was read");
      }
      tables.add(
          describe(
              name,
              definitions.get(tables.size()),
              status.get(0),
              indexes.getOrDefault(name.name(), emptyList()),
              columns.getOrDefault(name.name(), emptyList())));
    }
    return tables;
  }

  private SourceTable describe(
      TableName name,
      String text,
      List<String> status,
      List<List<String>> indexRows,
      List<List<String>> columnRows)
      throws SQLException {
    boolean view = status.get(5).equals("VIEW");
    TableDefinition definition = text.startsWith("CREATE TABLE") ? new TableDefinition(text) : null;
    MysqlColumns columns = new MysqlColumns(source, name);
    // SHOW CREATE TABLE needs only SELECT, where MySQL 5.7's list of foreign keys needs more.
    SourceTable.Parts parts =
        assemble(
            name,
            Sql.name(name),
            view ? MysqlColumns.ofView(columnRows) : columns.of(columnRows, definition),
            indexRows,
            definition == null ? grantedForeignKeys(name) : definition.foreignKeys(name));
    parts.version = version(text, status);
    parts.isView = view;
    parts.unloggedCascades =
        parts.table.visibleForeignKeys().stream()
            .filter(key ->
                key.onDelete != ForeignKey.Rule.RESTRICT
                    || key.onUpdate != ForeignKey.Rule.RESTRICT)
            .collect(toList());
    parts.comment = view ? "" : status.get(1);
    parts.bytes = Long.parseLong(status.get(2));
    parts.estimatedRows = Long.parseLong(status.get(4));
    parts.hasSnapshots = view || status.get(3).matches("(?i)InnoDB|RocksDB|TokuDB");
    if (definition != null) {
      addDefinition(parts, text, definition);
    } else if (!view) {
      parts.mayHideColumns = true;
      parts.note(
          Finding.Kind.UNSEEN,
          "",
          "with grants on columns alone, MySQL hides a table's other columns with their foreign keys, its checks and its expressions");
      addNextNumber(parts);
    }
    return new SourceTable(parts);
  }

  private static void addDefinition(
      SourceTable.Parts parts, String text, TableDefinition definition) {
    parts.checks.addAll(definition.namedChecks());
    Map<String, String> clauses = definition.columnClauses();
    for (Column column : parts.table.columns) {
      String clause = clauses.getOrDefault(column.name.toLowerCase(Locale.ROOT), "");
      // MariaDB leaves a check in its column's clause.
      String check = TableDefinition.bracketedAfter("CHECK", clause);
      if (check != null) {
        parts.checks.add(new Check(parts.name + "_" + column.name + "_check", check, ""));
      }
      if (clause.matches("[^']* INVISIBLE\\b(?s:.*)")) {
        parts.note(Finding.Kind.TYPE, column.name, "no longer invisible");
      }
    }
    for (Matcher key = PREFIX_KEY.matcher(text); key.find(); ) {
      parts.note(
          Finding.Kind.KEY_RULE,
          Objects.toString(key.group(1), Index.PRIMARY),
          "whole values count, and not just their start");
    }
    if (definition.partitioning() != null) {
      parts.note(Finding.Kind.TABLE_FEATURE, "", "partitioning");
    }
    if (VERSIONED.matcher(text).find()) {
      parts.note(Finding.Kind.TABLE_FEATURE, "", "the history of its rows");
    }
  }

  /** Those on the columns that the user may read. */
  private List<ForeignKey> grantedForeignKeys(TableName name) throws SQLException {
    List<ForeignKey> keys = new ArrayList<>();
    for (List<List<String>> parts :
        byName(
            source.query(
                "SELECT k.constraint_name, column_name, referenced_table_schema, k.referenced_table_name, referenced_column_name, delete_rule, update_rule"
                    + " FROM information_schema.key_column_usage k JOIN information_schema.referential_constraints r"
                    + " ON r.constraint_schema = k.table_schema AND r.table_name = k.table_name AND r.constraint_name = k.constraint_name"
                    + " WHERE k.table_schema = ? AND k.table_name = ? AND referenced_column_name IS NOT NULL ORDER BY 1, ordinal_position",
                name.database(),
                name.name()))) {
      List<String> first = parts.get(0);
      keys.add(
          new ForeignKey(
              first.get(0),
              field(parts, 1),
              new TableName(first.get(2), first.get(3)),
              field(parts, 4),
              ForeignKey.Rule.of(first.get(5)),
              ForeignKey.Rule.of(first.get(6))));
    }
    return keys;
  }

  /** MySQL 8 would answer from statistics that can be a day old. */
  private void addNextNumber(SourceTable.Parts parts) throws SQLException {
    for (Column column : parts.table.columns) {
      if (column.autoIncrement) {
        source.execute("/*!80003 SET SESSION information_schema_stats_expiry = 0 */");
        String next =
            rowsOf(parts.table.name, "COALESCE(auto_increment, 1)", "tables", "").get(0).get(0);
        source.execute("/*!80003 SET SESSION information_schema_stats_expiry = DEFAULT */");
        parts.replace(column.toBuilder().nextNumber(new BigInteger(next)).build());
      }
    }
  }

  /** Outside a strict mode, MySQL stores a blank for a value that is none of an ENUM's labels. */
  @Override
  public SourceTable measure(SourceTable table) throws SQLException {
    SourceTable measured = table;
    for (Column column : table.table.columns) {
      if (column.type.is(ENUM) && hasRow(table, column, "%s = 0")) {
        List<String> labels = new ArrayList<>(column.type.labels);
        labels.add("");
        measured = measured.retyped(column, DataType.labelled(ENUM, column.type.sql, labels));
      }
    }
    return measured;
  }

  @Override
  protected boolean lockUnchanged(SourceTable table) throws SQLException {
    TableName name = table.table.name;
    source.query("SELECT 1 FROM " + table.from + " LIMIT 0");
    List<List<String>> status = rowsOf(name, CREATED_AT, "tables", "");
    return !status.isEmpty()
        && table.version.equals(version(definitionOrColumns(name, table.isView), status.get(0)));
  }

  private static String version(String definition, List<String> status) {
    return withoutCounter(definition) + status.get(0);
  }

  private static String withoutCounter(String definition) {
    return NEXT_NUMBER.matcher(definition).replaceFirst("$1");
  }

  /** Every statement that changes rows is in the log, so the catalog need not tell of them. */
  @Override
  protected Map<TableName, TableVersion> versions(String schema) throws SQLException {
    Map<TableName, TableVersion> versions = new HashMap<>();
    List<String> views = viewNames(schema);
    for (String table : names(schema, "1 = 1")) {
      TableName name = new TableName(schema, table);
      try {
        versions.put(
            name,
            new TableVersion("", withoutCounter(definitionOrColumns(name, views.contains(table)))));
      } catch (SQLException e) {
        if (e.getErrorCode() != Fault.NO_SUCH_TABLE) {
          throw e;
        }
      }
    }
    return versions;
  }

  @Override
  protected boolean hidesTruncate() throws SQLException {
    return source.values("SELECT version()").get(0).startsWith("5.");
  }

  private List<List<String>> rowsOf(TableName name, String fields, String view, String order)
      throws SQLException {
    return rowsByTable(singletonList(name), fields, view, order)
        .getOrDefault(name.name(), emptyList());
  }

  private Map<String, List<List<String>>> rowsByTable(
      List<TableName> names, String fields, String view, String order) throws SQLException {
    List<String> tables = names.stream().map(TableName::name).collect(toList());
    CatalogQuery query = new CatalogQuery(names.get(0).database(), tables, fields, view, order);
    return query.byTable(source.query(query.sql, query.parameters()));
  }

  /** Text that changes with the table. The definition takes a grant on the table as a whole. */
  private String definitionOrColumns(TableName name, boolean isView) throws SQLException {
    if (isView) {
      // SHOW CREATE TABLE of a view can crash MySQL 5.7.
      return columnsAsText(name) + rowsOf(name, "view_definition", "views", "");
    }
    try {
      return source.query("SHOW CREATE TABLE " + Sql.name(name)).get(0).get(1);
    } catch (SQLException e) {
      if (Fault.of(e) != Fault.DENIED) {
        throw e;
      }
      return columnsAsText(name);
    }
  }

  private String columnsAsText(TableName name) throws SQLException {
    return rowsOf(name, "column_name, column_type", "columns", " ORDER BY ordinal_position")
        .toString();
  }
}
