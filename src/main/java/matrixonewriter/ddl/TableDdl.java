package matrixonewriter.ddl;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Sql;
import matrixonewriter.source.SourceColumn;
import matrixonewriter.source.SourceTable;
import org.jspecify.annotations.Nullable;

/** The statements that give a source's table a place in the target, and what they leave out. */
public final class TableDdl {
  private static final Pattern NOW =
      Pattern.compile("(?i)(current_timestamp|localtimestamp|now)(\\(\\d?\\))?");

  private final SourceTable source;
  private final TableName target;
  private final TypeMapping types;
  private final Set<String> left = new LinkedHashSet<>();

  public TableDdl(SourceTable source, TableName target, TargetLimits limits) {
    this.source = source;
    this.target = target;
    types = new TypeMapping(limits);
    Set<String> seen = new HashSet<>();
    for (String name : source.columnNames()) {
      if (name.isEmpty() || !seen.add(name.toLowerCase(Locale.ROOT))) {
        throw new WriterException(
            "table " + target + " needs a name of its own for each column, but got '" + name + "'");
      }
    }
  }

  /** CREATE TABLE, without foreign keys. */
  public String create() {
    left.addAll(source.omitted);
    List<String> clauses = new ArrayList<>();
    boolean numbered = false;
    for (SourceColumn column : source.columns) {
      boolean numbers = !numbered && column.extras.autoIncrement && leadsKey(column);
      numbered |= numbers;
      clauses.add(definition(column, numbers, false));
    }
    for (SourceTable.Key key : source.keys) {
      String columns = " (" + Sql.names(key.columns) + ")";
      if (key.kind == SourceTable.Key.Kind.PRIMARY) {
        clauses.add("PRIMARY KEY" + columns);
      } else if (key.kind == SourceTable.Key.Kind.UNIQUE) {
        clauses.add("UNIQUE KEY " + Sql.name(key.name) + columns);
      } else if (key.columns.stream().anyMatch(name -> isLarge(type(source.column(name))))) {
        left.add("index " + key.name + " on a column of unlimited length");
      } else {
        clauses.add("KEY " + Sql.name(key.name) + columns);
      }
    }
    // MatrixOne compares text as bytes whatever the collation. This makes MySQL do the same.
    return "CREATE TABLE IF NOT EXISTS "
        + Sql.name(target)
        + " (\n  "
        + String.join(",\n  ", clauses)
        + "\n) COLLATE = utf8mb4_bin"
        + comment(source.comment);
  }

  /** An ALTER TABLE for each column that {@code existing} lacks. */
  public List<String> extend(Table existing) {
    return source.columns.stream()
        .filter(column -> existing.columnNames().stream().noneMatch(column.name::equalsIgnoreCase))
        .map(column -> definition(column, false, true))
        .map(definition -> "ALTER TABLE " + Sql.name(target) + " ADD COLUMN " + definition)
        .collect(toList());
  }

  /** Refuses a table that would keep fewer digits of some column than the source does. */
  public void requireRoom(Table existing) {
    for (Column column : existing.columns) {
      SourceColumn origin = source.find(column.name).orElse(null);
      if (origin != null && TypeMapping.isRoundedBy(origin.type, column)) {
        throw new WriterException(
            String.format(
                "column %s of %s is %s, which would round the source's values; change it to %s",
                column.name, target, column.type, type(origin)));
      }
    }
  }

  /** What the statements given so far do not carry over, each as in "fulltext index by_title". */
  public List<String> left() {
    return new ArrayList<>(left);
  }

  private String definition(SourceColumn column, boolean numbers, boolean added) {
    String type = type(column);
    String given = defaultOf(column, type);
    StringBuilder sql = new StringBuilder(Sql.name(column.name)).append(' ').append(type);
    if (column.nullable) {
      sql.append(" NULL");
    } else if (added && given == null) {
      left.add("NOT NULL on " + column.name + ", for which the stored rows have no value");
    } else {
      sql.append(" NOT NULL");
    }
    sql.append(given == null ? "" : " DEFAULT " + given);
    sql.append(column.extras.setOnUpdate ? " ON UPDATE " + now(column) : "");
    sql.append(numbers ? " AUTO_INCREMENT" : "");
    if (column.extras.autoIncrement && !numbers) {
      left.add("the numbering of " + column.name);
    }
    if (column.extras.generated) {
      left.add("the expression that computes " + column.name + "; its values are copied");
    }
    return sql.append(comment(column.extras.comment)).toString();
  }

  private String type(SourceColumn column) {
    String usual = types.of(column.type);
    boolean keyed =
        source.foreignKeys.stream().anyMatch(key -> key.columns.contains(column.name))
            || source.keys.stream()
                .filter(key -> key.kind != SourceTable.Key.Kind.PLAIN || !isLarge(usual))
                .anyMatch(key -> key.columns.contains(column.name));
    return keyed ? types.inKey(column.type) : usual;
  }

  private static boolean isLarge(String type) {
    return asList(TypeMapping.TEXT, TypeMapping.BYTES, TypeMapping.JSON).contains(type);
  }

  private boolean leadsKey(SourceColumn column) {
    return column.type.isInteger()
        && source.keys.stream().anyMatch(key -> key.columns.get(0).equals(column.name));
  }

  private @Nullable String defaultOf(SourceColumn column, String type) {
    String expression = column.extras.defaultExpression;
    String value = column.extras.defaultValue;
    String given = null;
    if (expression != null && type.matches("(DATETIME|TIMESTAMP).*")) {
      given = NOW.matcher(expression).matches() ? now(column) : null;
    } else if (value != null) {
      given = constant(value, type);
    }
    if (given == null && (expression != null || value != null)) {
      left.add("the default of " + column.name + ", " + (value == null ? expression : value));
    }
    return given;
  }

  private static @Nullable String constant(String value, String type) {
    if (type.matches("(DATE|TIME).*")) {
      boolean valid = value.matches("[-\\d :.]+(\\+00)?") && !value.matches("\\d{4}(-..)?-00.*");
      return valid ? literal(value.replace("+00", "")) : null;
    }
    if (type.matches("(?s)(CHAR|VARCHAR|ENUM|UUID).*")) {
      return literal(value);
    }
    if (type.equals(TypeMapping.TEXT)) {
      return "(" + literal(value) + ")";
    }
    boolean number = value.matches("-?[\\d.]+(e[-+]?\\d+)?|true|false|b'[01]+'");
    return number && !isLarge(type) && !type.contains("BINARY") ? value : null;
  }

  private static String now(SourceColumn column) {
    return "CURRENT_TIMESTAMP" + (column.type.scale == 0 ? "" : "(" + column.type.scale + ")");
  }

  private static String comment(String text) {
    return text.isEmpty() ? "" : " COMMENT " + literal(text);
  }

  /** DDL takes no parameters. The session must not have NO_BACKSLASH_ESCAPES. */
  public static String literal(String text) {
    return "'" + text.replace("\\", "\\\\").replace("'", "''").replace("\0", "\\0") + "'";
  }
}
