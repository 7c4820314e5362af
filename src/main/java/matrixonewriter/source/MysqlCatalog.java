package matrixonewriter.source;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.server.Sql;

/** Reads MySQL's information_schema. */
public final class MysqlCatalog extends SourceCatalog {
  private static final String OF_TABLE = " WHERE table_schema = ? AND table_name = ?";

  public MysqlCatalog(SourceConnection source) {
    super(source);
  }

  @Override
  public String currentSchema() throws SQLException {
    return source.values("SELECT DATABASE()").get(0);
  }

  @Override
  public List<String> resolve(String written) throws SQLException {
    TableName name = TableName.parse("the reader's table", written).orIn(currentSchema());
    return asList(name.database(), name.name());
  }

  @Override
  public List<String> tableNames(String schema) throws SQLException {
    return source.values(
        "SELECT table_name FROM information_schema.tables WHERE table_schema = ?"
            + " AND table_type NOT LIKE '%VIEW' ORDER BY table_name",
        schema);
  }

  @Override
  public List<String> otherObjects(String schema) throws SQLException {
    List<String> objects = new ArrayList<>();
    for (String sql :
        asList(
            "'view', table_name FROM information_schema.tables WHERE table_type = 'VIEW' AND table_schema",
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
  public List<String> tableRow(String schema, String table) throws SQLException {
    return source
        .query("SELECT table_comment, '' FROM information_schema.tables" + OF_TABLE, schema, table)
        .get(0);
  }

  @Override
  public List<SourceColumn> columns(String schema, String table) throws SQLException {
    return source
        .query(
            "SELECT column_name, column_type, is_nullable, extra, column_default IS NULL,"
                + " column_default, column_comment FROM information_schema.columns"
                + OF_TABLE
                + " ORDER BY ordinal_position",
            schema,
            table)
        .stream()
        .map(MysqlCatalog::column)
        .collect(toList());
  }

  private static SourceColumn column(List<String> row) {
    String extra = row.get(3).toLowerCase(Locale.ROOT);
    SourceType type = type(row.get(1));
    String given = row.get(4).equals("1") ? null : row.get(5);
    boolean computed =
        given != null
            && (extra.contains("default_generated")
                || (type.isDated() && given.matches("(?i)current_timestamp.*")));
    return new SourceColumn(
        row.get(0),
        type,
        row.get(2).equals("YES"),
        new SourceColumn.Extras(
            extra.contains("auto_increment"),
            computed ? null : given,
            computed ? given : null,
            extra.contains("on update"),
            extra.matches(".*(virtual|stored) generated.*"),
            row.get(6)));
  }

  /** From a type as MySQL declares it, such as {@code decimal(12,2) unsigned}. */
  public static SourceType type(String declared) {
    DataType parsed = MysqlTypes.parse(declared);
    return new SourceType(
        Engine.MYSQL,
        declared.toLowerCase(Locale.ROOT).split("[ (]", 2)[0],
        parsed.size,
        Math.max(0, parsed.scale),
        parsed.unsigned,
        parsed.labels);
  }

  @Override
  public List<List<String>> keyRows(String schema, String table) throws SQLException {
    return source.query(
        "SELECT index_name, CASE WHEN index_type IN ('FULLTEXT', 'SPATIAL') THEN index_type"
            + " WHEN index_name = 'PRIMARY' THEN 'PRIMARY' WHEN non_unique = 0 THEN 'UNIQUE'"
            + " ELSE 'PLAIN' END, column_name FROM information_schema.statistics"
            + OF_TABLE
            + " ORDER BY index_name, seq_in_index",
        schema,
        table);
  }

  /** SHOW CREATE TABLE needs only SELECT, where MySQL 5.7's list of foreign keys needs more. */
  @Override
  public List<List<String>> foreignKeyRows(String schema, String table) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    String definition = definition(schema, table);
    for (List<String> part :
        source.query(
            "SELECT constraint_name, column_name, referenced_table_schema, referenced_table_name,"
                + " referenced_column_name FROM information_schema.key_column_usage"
                + OF_TABLE
                + " AND referenced_table_name IS NOT NULL ORDER BY constraint_name, ordinal_position",
            schema,
            table)) {
      for (String event : asList("DELETE", "UPDATE")) {
        Matcher action =
            Pattern.compile(
                    Pattern.quote("CONSTRAINT " + Sql.name(part.get(0)) + " FOREIGN KEY")
                        + ".* ON "
                        + event
                        + " (CASCADE|SET NULL|SET DEFAULT)")
                .matcher(definition);
        part.add(action.find() ? action.group(1) : "RESTRICT");
      }
      rows.add(part);
    }
    return rows;
  }

  @Override
  public List<String> otherFeatures(String schema, String table) throws SQLException {
    List<String> features = new ArrayList<>();
    for (String line : definition(schema, table).split("\n", -1)) {
      String clause = line.trim().replaceFirst(",$", "");
      if (clause.matches("CONSTRAINT `.*` CHECK .*")) {
        features.add(clause);
      } else if (clause.matches("(PRIMARY|UNIQUE) KEY .*`\\(\\d+\\).*")) {
        features.add("the prefix lengths of " + clause);
      } else if (clause.matches("(/\\*!\\d+ )?PARTITION BY .*")) {
        features.add("partitioning");
      }
    }
    return features;
  }

  private String definition(String schema, String table) throws SQLException {
    return source
        .query("SHOW CREATE TABLE " + Sql.name(new TableName(schema, table)))
        .get(0)
        .get(1);
  }
}
