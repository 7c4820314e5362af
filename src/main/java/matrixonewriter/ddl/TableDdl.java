package matrixonewriter.ddl;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.BLOB;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.JSON;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.TIME;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Sql;
import matrixonewriter.source.SourceTable;
import org.jspecify.annotations.Nullable;

/** The statements that give a source's table a place in the target, and what they leave out. */
public final class TableDdl {
  /**
   * The session for these statements and for a copy's rows: instants are in UTC, an id of 0 stays
   * 0, and the source has judged the foreign keys.
   */
  public static final List<String> SESSION =
      Collections.unmodifiableList(
          asList(
              "SET time_zone = '+00:00'",
              "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,STRICT_ALL_TABLES'",
              "SET foreign_key_checks = 0"));

  private static final Pattern NOW =
      Pattern.compile("(?i)(current_timestamp|localtimestamp|now)(\\(\\d?\\))?");

  private final SourceTable source;
  private final TableName target;
  private final TypeMapping types;
  private final Set<String> left = new LinkedHashSet<>();

  public TableDdl(SourceTable source, TableName target, Dialect dialect) {
    this.source = source;
    this.target = target;
    types = new TypeMapping(TargetLimits.of(dialect));
    Set<String> seen = new HashSet<>();
    for (String name : source.table.columnNames()) {
      if (name.isEmpty() || !seen.add(name.toLowerCase(Locale.ROOT))) {
        throw new WriterException(
            "table " + target + " needs a name of its own for each column, but got '" + name + "'");
      }
    }
  }

  public static String createDatabase(String name) {
    return "CREATE DATABASE IF NOT EXISTS " + Sql.name(name);
  }

  /** CREATE TABLE, without foreign keys. */
  public String create() {
    left.addAll(source.omitted);
    List<String> clauses = new ArrayList<>();
    boolean numbered = false;
    for (Column column : source.table.columns) {
      // The target would give a number to a row whose value is NULL.
      boolean numbers = !numbered && column.autoIncrement && !column.nullable && leadsKey(column);
      numbered |= numbers;
      clauses.add(definition(column, numbers, false));
    }
    for (Index key : source.table.keys) {
      clauses.add(
          (key.isPrimary() ? "PRIMARY KEY" : "UNIQUE KEY " + Sql.name(key.name))
              + " ("
              + Sql.names(key.columns)
              + ")");
    }
    for (Index index : source.indexes) {
      if (index.columns.stream().anyMatch(name -> isLarge(type(source.table.column(name))))) {
        left.add("index " + index.name + " on a column of unlimited length");
      } else {
        clauses.add("KEY " + Sql.name(index.name) + " (" + Sql.names(index.columns) + ")");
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
    return source.table.columns.stream()
        .filter(column -> existing.columnNames().stream().noneMatch(column.name::equalsIgnoreCase))
        .map(column -> definition(column, false, true))
        .map(definition -> "ALTER TABLE " + Sql.name(target) + " ADD COLUMN " + definition)
        .collect(toList());
  }

  /** Refuses a table that would keep fewer digits of some column than the source does. */
  public void requireRoom(Table existing) {
    for (Column column : existing.columns) {
      Column origin = source.table.find(column.name).orElse(null);
      if (origin != null && TypeMapping.isRoundedBy(origin.type, column.type)) {
        throw new WriterException(
            String.format(
                "column %s of %s is %s, which would not keep the source's values; change it to %s",
                column.name, target, column.type, type(origin).sql));
      }
    }
  }

  /** What the statements given so far do not carry over, each as in "fulltext index by_title". */
  public List<String> left() {
    return new ArrayList<>(left);
  }

  private String definition(Column column, boolean numbers, boolean added) {
    DataType type = type(column);
    String given = defaultOf(column, type);
    StringBuilder sql = new StringBuilder(Sql.name(column.name)).append(' ').append(type.sql);
    if (column.nullable) {
      sql.append(" NULL");
    } else if (added && given == null) {
      left.add("NOT NULL on " + column.name + ", for which the stored rows have no value");
    } else {
      sql.append(" NOT NULL");
    }
    sql.append(given == null ? "" : " DEFAULT " + given);
    sql.append(column.setOnUpdate ? " ON UPDATE " + now(column) : "");
    sql.append(numbers ? " AUTO_INCREMENT" : "");
    if (column.autoIncrement && !numbers) {
      left.add("the numbering of " + column.name);
    }
    if (column.generated) {
      left.add("the expression that computes " + column.name + "; its values are copied");
    }
    return sql.append(comment(column.comment)).toString();
  }

  private DataType type(Column column) {
    DataType usual = types.of(column.type);
    boolean keyed =
        source.table.visibleForeignKeys().stream()
                .anyMatch(key -> key.columns.contains(column.name))
            || Stream.concat(
                    source.table.keys.stream(),
                    source.indexes.stream().filter(index -> !isLarge(usual)))
                .anyMatch(key -> key.columns.contains(column.name));
    return keyed ? types.inKey(column.type) : usual;
  }

  private static boolean isLarge(DataType type) {
    return type.is(TEXT, BLOB, JSON);
  }

  private boolean leadsKey(Column column) {
    return column.type.is(INTEGER)
        && Stream.concat(source.table.keys.stream(), source.indexes.stream())
            .anyMatch(key -> key.columns.get(0).equals(column.name));
  }

  private @Nullable String defaultOf(Column column, DataType type) {
    String expression = column.defaultExpression;
    String value = column.defaultValue;
    String given = null;
    if (expression != null && type.is(DATETIME, INSTANT)) {
      given = NOW.matcher(expression).matches() ? now(column) : null;
    } else if (value != null) {
      given = constant(value, type);
    }
    if (given == null && (expression != null || value != null)) {
      left.add("the default of " + column.name + ", " + (value == null ? expression : value));
    }
    return given;
  }

  private static @Nullable String constant(String value, DataType type) {
    if (type.isDated() || type.is(TIME)) {
      boolean valid = value.matches("[-\\d :.]+(\\+00)?") && !value.matches("\\d{4}(-..)?-00.*");
      return valid ? literal(value.replace("+00", "")) : null;
    }
    if (type.is(CHAR, VARCHAR, ENUM, TypeKind.UUID)) {
      return literal(value);
    }
    if (type.is(TEXT)) {
      return "(" + literal(value) + ")";
    }
    boolean number = value.matches("-?[\\d.]+(e[-+]?\\d+)?|true|false|b'[01]+'");
    return number && !isLarge(type) && !type.isBinary() ? value : null;
  }

  private static String now(Column column) {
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
