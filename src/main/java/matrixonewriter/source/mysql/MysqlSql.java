package matrixonewriter.source.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static matrixonewriter.schema.TypeKind.BIT;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.SET;
import static matrixonewriter.schema.TypeKind.TIME;
import static matrixonewriter.schema.TypeKind.YEAR;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.regex.Pattern;
import matrixonewriter.schema.Column;
import matrixonewriter.server.Sql;
import matrixonewriter.server.SqlBuffer;
import matrixonewriter.source.SourceSql;
import org.jspecify.annotations.Nullable;

/**
 * MySQL's expressions. Large values are read bare: a function's result above max_allowed_packet is
 * NULL.
 */
final class MysqlSql implements SourceSql {
  /** Character sets in which every byte sequence that can be stored is a character of Unicode. */
  private static final Pattern CONVERTS_WHOLE =
      Pattern.compile("(utf(8|16|32)|ucs2|latin1_|binary).*");

  private static final long CLOSE_GAP = 5;
  private static final int LONG_DIGITS = 18;

  @Override
  public String quote(String name) {
    return Sql.name(name);
  }

  @Override
  public String value(Column column) {
    String name = operand(column);
    switch (column.type.kind) {
      case BIT:
        return name + " + 0";
      case FLOAT:
      case DOUBLE:
        // The server shows a FLOAT with six digits, and only a plain DOUBLE with all that it has.
        return column.type.is(DOUBLE) && column.type.size <= 0 ? name : name + " + 0E0";

      default:
        return name;
    }
  }

  @Override
  public String compared(Column column) {
    String name = operand(column);
    // Before 8.0.17 there is no CAST to DOUBLE.
    return column.type.is(FLOAT, DOUBLE)
        ? name + " * 1E0"
        : column.type.is(BIT) ? "CAST(" + name + " AS UNSIGNED)" : name;
  }

  /** The server writes a question mark for a character that it cannot convert. */
  @Override
  public @Nullable String unreadable(Column column) {
    if (column.collation == null || CONVERTS_WHOLE.matcher(column.collation).matches()) {
      return null;
    }
    String name = quote(column.name);
    return "CHAR_LENGTH(REPLACE(CONVERT("
        + name
        + " USING utf8mb4), '?', '')) < CHAR_LENGTH(REPLACE("
        + name
        + ", '?', ''))";
  }

  /** MySQL's own range lies within any target's. */
  @Override
  public String isBadDate(Column column, String first, String last) {
    return "(YEAR(%s) * MONTH(%s) * DAY(%s) = 0 OR DAY(%s) > DAY(LAST_DAY(%s)))"
        .replace("%s", quote(column.name));
  }

  @Override
  public String nearestDate(Column column, String first, String last) {
    String month = "CONCAT(LPAD(YEAR(%s), 4, '0'), '-', LPAD(GREATEST(MONTH(%s), 1), 2, '0'), '-')";
    String day = "LEAST(GREATEST(DAY(%s), 1), DAY(LAST_DAY(CONCAT(" + month + ", '01'))))";
    return ("IF(YEAR(%s) = 0, '"
            + first
            + "', CONCAT("
            + month
            + ", LPAD("
            + day
            + ", 2, '0'), SUBSTRING(%s, 11)))")
        .replace("%s", quote(column.name));
  }

  /** Labels sort by their number. */
  @Override
  public String keyPart(Column column) {
    if (column.type.is(ENUM, SET)) {
      return quote(column.name) + " + 0";
    }
    return column.type.isDated() ? quote(column.name) : value(column);
  }

  /** Text goes as hexadecimal digits, so it stays text in any sql_mode. */
  @Override
  public String literal(Column column, byte[] value) {
    if (column.type.is(INTEGER, DECIMAL, YEAR, BIT, ENUM, SET)) {
      return new BigDecimal(new String(value, UTF_8)).toPlainString();
    }
    if (column.type.is(FLOAT, DOUBLE)) {
      BigDecimal number = new BigDecimal(new String(value, UTF_8));
      return number.unscaledValue() + "E" + -number.scale();
    }
    if (column.type.isDated() || column.type.is(TIME)) {
      return new SqlBuffer().text(value, 0, value.length).toString();
    }
    return hex(column, value);
  }

  private static String hex(Column column, byte[] value) {
    return new SqlBuffer()
        .sql(column.type.isBinary() ? "x" : "_utf8mb4 x")
        .hex(value, 0, value.length)
        .toString();
  }

  @Override
  public String among(List<Column> columns, List<byte[][]> keys) {
    if (columns.size() == 1
        && columns.get(0).type.is(INTEGER)
        && keys.stream().allMatch(key -> key[0].length <= LONG_DIGITS)) {
      return amongNumbers(
          quote(columns.get(0).name),
          keys.stream().mapToLong(key -> Long.parseLong(new String(key[0], UTF_8))).toArray());
    }
    return columns.stream().map(column -> quote(column.name)).collect(joining(", ", "(", ") IN ("))
        + SourceSql.tuples(
            columns,
            keys,
            (column, value) -> column.type.is(ENUM) ? hex(column, value) : literal(column, value))
        + ")";
  }

  /**
   * Numbers that lie close are found sooner by one scan of their range than by a search for each.
   */
  private static String amongNumbers(String column, long[] numbers) {
    LongSummaryStatistics span = Arrays.stream(numbers).summaryStatistics();
    boolean close =
        numbers.length > 1 && span.getMax() - span.getMin() < CLOSE_GAP * numbers.length;
    return (close
            ? column
                + " BETWEEN "
                + span.getMin()
                + " AND "
                + span.getMax()
                + " AND "
                + column
                + " + 0"
            : column)
        + Arrays.stream(numbers).mapToObj(Long::toString).collect(joining(",", " IN (", ")"));
  }

  /** A comparison of whole rows would not use the index. */
  @Override
  public String compareKey(List<Column> key, List<byte[]> values, boolean after) {
    String condition = "";
    for (int part = key.size() - 1; part >= 0; part--) {
      String name = quote(key.get(part).name);
      String value = literal(key.get(part), values.get(part));
      condition =
          "("
              + name
              + " > "
              + value
              + (condition.isEmpty()
                  ? ""
                  : " OR (" + name + " = " + value + " AND " + condition + ")")
              + ")";
    }
    return after ? condition : "NOT " + condition;
  }
}
