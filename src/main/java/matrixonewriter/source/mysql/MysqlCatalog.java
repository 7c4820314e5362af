package matrixonewriter.source.mysql;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.TableDefinition;
import matrixonewriter.server.CatalogQuery;
import matrixonewriter.server.Sql;
import matrixonewriter.source.SourceCatalog;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.StaleSnapshotException;

/** Reads the catalog of MySQL 5.7 or later, or of MariaDB. */
final class MysqlCatalog extends SourceCatalog {
  private static final String CREATED_AT = "UNIX_TIMESTAMP(create_time)";
  private static final String IS_TABLE = "table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')";
  private static final Pattern NEXT_NUMBER = Pattern.compile("(?m)^(\\).*?) AUTO_INCREMENT=\\d+");

  private static final Pattern CHECK = Pattern.compile("CONSTRAINT `.*` CHECK .*");
  private static final Pattern PREFIX_KEY = Pattern.compile("(PRIMARY|UNIQUE) KEY .*`\\(\\d+\\).*");
  private static final Pattern PARTITIONING = Pattern.compile("(/\\*!\\d+ )?PARTITION BY .*");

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
    return source.values(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = ? AND "
            + IS_TABLE
            + " ORDER BY table_name",
        schema);
  }

  @Override
  public List<String> otherObjects(String schema) throws SQLException {
    List<String> objects = new ArrayList<>();
    for (String sql :
        asList(
            "LOWER(table_type), table_name FROM information_schema.tables WHERE NOT ("
                + IS_TABLE
                + ") AND table_schema",
            "'trigger', trigger_name FROM information_schema.triggers WHERE trigger_schema",
            "LOWER(routine_type), routine_name FROM information_schema.routines WHERE routine_schema",
            "'event', event_name FROM information_schema.events WHERE event_schema")) {
      source
          .query("SELECT " + sql + " = ? ORDER BY 1, 2", schema)
          .forEach(row -> objects.add(String.join(" ", row)));
    }
    return objects;
  }

  @Override
  public SourceTable describe(TableName name) throws SQLException {
    return describeForReading(singletonList(name)).get(0);
  }

  /** The definitions are read first, so that any change during the other queries shows later. */
  @Override
  protected List<SourceTable> describeForReading(List<TableName> names) throws SQLException {
    List<String> definitions = new ArrayList<>();
    for (TableName name : names) {
      definitions.add(definition(name));
    }
    Map<String, List<List<String>>> statuses =
        rowsByTable(
            names, CREATED_AT + ", table_comment, COALESCE(data_length, 0), engine", "tables", "");
    Map<String, List<List<String>>> indexes =
        rowsByTable(
            names,
            "index_name, CASE WHEN index_type IN ('FULLTEXT', 'SPATIAL') THEN index_type"
                + " WHEN index_name = 'PRIMARY' THEN 'PRIMARY' WHEN non_unique = 0 THEN 'UNIQUE' ELSE 'PLAIN' END, column_name",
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
              new MysqlColumns(source, name).of(columns.getOrDefault(name.name(), emptyList()))));
    }
    return tables;
  }

  private static SourceTable describe(
      TableName name,
      String definition,
      List<String> status,
      List<List<String>> indexRows,
      List<Column> columns)
      throws SQLException {
    SourceTable.Storage storage =
        new SourceTable.Storage(
            Sql.name(name),
            status.get(1),
            definition + status.get(0),
            Long.parseLong(status.get(2)),
            status.get(3).matches("(?i)InnoDB|RocksDB|TokuDB"));
    // SHOW CREATE TABLE needs only SELECT, where MySQL 5.7's list of foreign keys needs more.
    return assemble(
        name,
        columns,
        indexRows,
        new TableDefinition(definition).foreignKeys(name),
        otherFeatures(definition),
        storage);
  }

  @Override
  protected boolean lockUnchanged(SourceTable table) throws SQLException {
    TableName name = table.table.name;
    source.query("SELECT 1 FROM " + table.from + " LIMIT 0");
    List<List<String>> status =
        rowsByTable(singletonList(name), CREATED_AT, "tables", "").get(name.name());
    return status != null && table.version.equals(definition(name) + status.get(0).get(0));
  }

  @Override
  protected boolean hidesTruncate() throws SQLException {
    return source.values("SELECT version()").get(0).startsWith("5.");
  }

  private Map<String, List<List<String>>> rowsByTable(
      List<TableName> names, String fields, String view, String order) throws SQLException {
    List<String> tables = names.stream().map(TableName::name).collect(toList());
    CatalogQuery query = new CatalogQuery(names.get(0).database(), tables, fields, view, order);
    return query.byTable(source.query(query.sql, query.parameters()));
  }

  private static List<String> otherFeatures(String definition) {
    List<String> features = new ArrayList<>();
    for (String line : definition.split("\n", -1)) {
      String clause = (line.endsWith(",") ? line.substring(0, line.length() - 1) : line).trim();
      if (CHECK.matcher(clause).matches()) {
        features.add(clause);
      } else if (PREFIX_KEY.matcher(clause).matches()) {
        features.add("the prefix lengths of " + clause);
      } else if (PARTITIONING.matcher(clause).matches()) {
        features.add("partitioning");
      } else if (clause.startsWith(") ") && clause.contains("WITH SYSTEM VERSIONING")) {
        features.add("the history of its rows");
      }
    }
    return features;
  }

  private String definition(TableName name) throws SQLException {
    return NEXT_NUMBER
        .matcher(source.query("SHOW CREATE TABLE " + Sql.name(name)).get(0).get(1))
        .replaceFirst("$1");
  }
}
