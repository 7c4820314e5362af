package matrixonewriter.reader;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import matrixonewriter.source.Engine;
import matrixonewriter.source.SourceColumn;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.SourceType;
import org.jspecify.annotations.Nullable;

/** What DataX's JDBC readers lose of a column, and the SQL that reads it whole. */
public final class ReaderCasts {
  private static final int MILLISECOND_DIGITS = 3;

  private ReaderCasts() {}

  /** A query of every column of {@code table}. On MySQL it needs a session in UTC. */
  public static String select(SourceTable table) {
    return select(table, table.columns);
  }

  public static String select(SourceTable table, List<SourceColumn> columns) {
    return columns.stream().map(ReaderCasts::of).collect(joining(", ", "SELECT ", " FROM "))
        + table.sql;
  }

  static String of(SourceColumn column) {
    return (column.type.engine == Engine.MYSQL ? mysql(column.type) : postgres(column.type))
        .replace("%s", column.sql());
  }

  private static String mysql(SourceType type) {
    if (type.isBinary()) {
      return type.name.matches(".*(binary|blob)") ? "%s" : "CAST(%s AS BINARY)";
    }
    switch (type.name) {
      case "tinyint":
      case "year":
      case "bit":
        return "%s + 0";
      case "float":
      case "double":
        // The server shows a FLOAT with six digits, and a DOUBLE with all that it has.
        return "%s + 0E0";
      case "date":
      case "time":
      case "datetime":
        return "CAST(%s AS CHAR)";
      case "timestamp":
        return "CONCAT(%s, '+00:00')";
      default:
        return type.isInteger() || type.name.equals("decimal") ? "%s" : "CONVERT(%s USING utf8mb4)";
    }
  }

  private static String postgres(SourceType type) {
    switch (type.name) {
      case "bytea":
        return "%s";
      case "bool":
        return "%s::int";
      case "money":
        return "%s::numeric::text";
      case "array":
        return "to_json(%s)::text";
      case "timestamptz":
        return "(%s AT TIME ZONE 'UTC')::text || '+00:00'";
      default:
        return type.isInteger() ? "%s" : "%s::text";
    }
  }

  /** Whether an item of the reader's {@code column} is the cast of this column. */
  static boolean isCastOf(SourceColumn column, String item) {
    return item.equals(of(column)) || item.equals(named(column));
  }

  /** The name lets {@code ["*"]} find the target's column. */
  private static String named(SourceColumn column) {
    return of(column) + " AS " + column.sql();
  }

  /** A warning where the reader, given the bare column, keeps fewer digits than it has. */
  static Optional<String> warning(SourceColumn column) {
    return Optional.ofNullable(lostDigits(column.type))
        .map(loss -> "The reader " + loss + " in column " + column.name + ". " + remedy(column));
  }

  private static @Nullable String lostDigits(SourceType type) {
    boolean mysql = type.engine == Engine.MYSQL;
    if (mysql && type.name.equals("time") && type.scale > 0) {
      return "drops fractions of a second";
    }
    if (type.name.matches("(date)?time.*") && type.scale > MILLISECOND_DIGITS) {
      return "drops microseconds";
    }
    return mysql && type.name.equals("float") ? "keeps only six digits of each value" : null;
  }

  static String remedy(SourceColumn column) {
    Engine engine = column.type.engine;
    if (engine == Engine.OTHER) {
      return "Have it read CAST(" + column.sql() + " AS VARCHAR(40)) instead";
    }
    boolean needsUtc = engine == Engine.MYSQL && column.type.isInstant();
    return "Have it read "
        + named(column)
        + " instead"
        + (needsUtc ? ", with " + engine.useUtc + " in its session" : "");
  }
}
