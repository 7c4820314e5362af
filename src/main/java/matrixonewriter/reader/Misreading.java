package matrixonewriter.reader;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.BIT;
import static matrixonewriter.schema.TypeKind.BIT_STRING;
import static matrixonewriter.schema.TypeKind.BOOLEAN;
import static matrixonewriter.schema.TypeKind.DATE;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.TIME;
import static matrixonewriter.schema.TypeKind.TIME_WITH_OFFSET;
import static matrixonewriter.schema.TypeKind.YEAR;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.IntStream;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.server.Fault;

/** A kind of value that DataX's JDBC readers turn into another, and the SQL that finds one. */
final class Misreading {
  /** Java's calendar lacks these days. */
  private static final LocalDateTime CALENDAR_GAP = LocalDateTime.of(1582, 10, 5, 0, 0);

  /** It is tried on every row, so the cheap tests come first. */
  private static final String IMPOSSIBLE_DATE =
      "(%s < '0001-01-01' OR MONTH(%s) = 0 OR (DAY(%s) NOT BETWEEN 1 AND 28 AND DAY(%s) NOT BETWEEN 1 AND DAY(LAST_DAY(%s))))";

  private static final int CALENDAR_GAP_DAYS = 10;
  private static final int FIRST_ZONE_YEAR = 1901;
  private static final int YEARS_AHEAD = 20;

  /** The column's place in a record. */
  final int place;

  /** Whether it changes only an instant, and leaves the clock time right. */
  final boolean keepsClockTime;

  private final Column column;
  private final ReaderDriver driver;
  private final String effect;

  /** With %s for the column. */
  private final String condition;

  private Misreading(
      ReaderDriver driver,
      int place,
      Column column,
      String effect,
      String condition,
      boolean keepsClockTime) {
    this.driver = driver;
    this.place = place;
    this.column = column;
    this.effect = effect;
    this.condition = condition;
    this.keepsClockTime = keepsClockTime;
  }

  /** What can go wrong in the column at this place. */
  static List<Misreading> of(
      ReaderDriver driver, int place, Column column, ClockShift shift, boolean zeroDatesAreNull) {
    List<Misreading> all = new ArrayList<>();
    conditions(driver, column, zeroDatesAreNull)
        .forEach((effect, condition) ->
            all.add(new Misreading(driver, place, column, effect, condition, false)));
    // A query may keep just the clock time, so the first of the two hours cannot be told from the
    // second.
    String repeated =
        Arrays.stream(column.type.is(INSTANT) ? shift.overlaps() : new long[0])
            .mapToObj(seconds -> shifted("+", seconds) + ", " + shifted("-", seconds))
            .collect(joining(", "));
    if (!repeated.isEmpty()) {
      String effect =
          "a time in the hour that is repeated when summer time ends, which the reader may move by an hour";
      all.add(
          new Misreading(
              driver, place, column, effect, "CAST(%s AS CHAR) IN (" + repeated + ")", true));
    }
    return all;
  }

  private static String shifted(String sign, long seconds) {
    return "CAST(FROM_UNIXTIME(UNIX_TIMESTAMP(%s) " + sign + " " + seconds + ") AS CHAR)";
  }

  private static Map<String, String> conditions(
      ReaderDriver driver, Column column, boolean zeroDatesAreNull) {
    DataType type = column.type;
    boolean mysql = driver == ReaderDriver.MYSQL;
    Map<String, String> conditions = new LinkedHashMap<>();
    if (column.nullable && type.is(BIT, BIT_STRING, BOOLEAN)) {
      conditions.put("NULL, which the reader would turn into false", "%s IS NULL");
    }
    if (column.nullable && type.is(YEAR)) {
      conditions.put("NULL, which the reader would turn into 0", "%s IS NULL");
    }
    if (type.is(BIT, BIT_STRING) && type.size > 1) {
      // The driver looks at the first byte alone.
      conditions.put(
          "bits that the reader would turn into true or false",
          !mysql ? "%s IS NOT NULL" : type.size > Byte.SIZE ? "%s <> 0" : "%s > 1");
    }
    if (type.is(TIME) && driver != ReaderDriver.OTHER) {
      conditions.put(
          "a time outside one day, which the reader would turn into another",
          "%s < '00:00:00' OR %s >= '24:00:00'");
    }
    if (type.is(TIME_WITH_OFFSET)) {
      conditions.put(
          "a time with an offset, which the reader would move to its own zone", "%s IS NOT NULL");
    }
    if (type.isDated() && mysql) {
      conditions.put(
          "a zero or impossible date, which the reader would turn into NULL or another date",
          (type.is(INSTANT) ? "YEAR(%s) = 0" : IMPOSSIBLE_DATE)
              + (zeroDatesAreNull ? " AND YEAR(%s) + MONTH(%s) + DAY(%s) > 0" : ""));
    }
    String skipped =
        type.isDated() && driver != ReaderDriver.OTHER && (mysql || !type.is(INSTANT))
            ? skipped(type)
            : "";
    if (!skipped.isEmpty()) {
      conditions.put(
          "a date or time that Java's calendar skips in DataX's zone, which the reader would move",
          skipped);
    }
    return conditions;
  }

  /** The ten days of 1582, and the hours at which summer time starts in this JVM's zone. */
  private static String skipped(DataType type) {
    StringJoiner gaps = new StringJoiner(" OR ");
    if (!type.is(INSTANT)) {
      gaps.add(between(CALENDAR_GAP, CALENDAR_GAP.plusDays(CALENDAR_GAP_DAYS)));
    }
    ZoneRules rules = ZoneId.systemDefault().getRules();
    int lastYear = LocalDateTime.now(ZoneOffset.UTC).getYear() + YEARS_AHEAD;
    ZoneOffsetTransition change =
        rules.nextTransition(
            LocalDateTime.of(FIRST_ZONE_YEAR, 1, 1, 0, 0).toInstant(ZoneOffset.UTC));
    StringJoiner months =
        new StringJoiner(", ", "EXTRACT(YEAR FROM %s) * 100 + EXTRACT(MONTH FROM %s) IN (", ")")
            .setEmptyValue("");
    StringJoiner hours = new StringJoiner(" OR ", " AND (", ")");
    for (;
        change != null && change.getDateTimeBefore().getYear() <= lastYear;
        change = rules.nextTransition(change.getInstant())) {
      LocalDateTime start = change.getDateTimeBefore();
      if (change.isGap() && !type.is(DATE)) {
        months.add(Integer.toString(start.getYear() * 100 + start.getMonthValue()));
        hours.add(between(start, change.getDateTimeAfter()));
      }
    }
    // The list of months spares most rows the long list of hours.
    return (months.length() == 0 ? gaps : gaps.add("(" + months + hours + ")")).toString();
  }

  private static String between(LocalDateTime start, LocalDateTime end) {
    DateTimeFormatter literal = DateTimeFormatter.ofPattern("''yyyy-MM-dd HH:mm:ss''", Locale.ROOT);
    return "(%s < " + literal.format(end) + " AND %s >= " + literal.format(start) + ")";
  }

  /** Those of the candidates that some row really holds. It reads the query's rows once. */
  static List<Misreading> find(
      List<Misreading> candidates, ReaderConnection source, ReaderQuery query, int width)
      throws SQLException {
    String quote = source.jdbc.getMetaData().getIdentifierQuoteString().trim();
    try {
      return scan(
          candidates,
          source,
          query.rows(),
          one -> quote + one.column.name.replace(quote, quote + quote) + quote);
    } catch (SQLException byName) {
      if (Fault.of(byName) == Fault.TRANSIENT) {
        throw byName;
      }
      // Columns that share a name can be told apart by position, which not every server allows.
      String names =
          IntStream.range(0, width)
              .mapToObj(place -> "c" + place)
              .collect(joining(", ", " (", ")"));
      try {
        return scan(candidates, source, query.rows() + names, one -> "c" + one.place);
      } catch (SQLException e) {
        byName.addSuppressed(e);
        throw new WriterException(
            "the rows of "
                + query.origin
                + " could not be searched for values that the reader would change. "
                + candidates.stream().map(Misreading::remedy).distinct().collect(joining(". "))
                + ". The source said",
            byName);
      }
    }
  }

  private static List<Misreading> scan(
      List<Misreading> candidates,
      ReaderConnection source,
      String rows,
      Function<Misreading, String> name)
      throws SQLException {
    List<String> conditions =
        candidates.stream()
            .map(one -> one.condition.replace("%s", name.apply(one)))
            .collect(toList());
    String sql =
        conditions.stream()
                .map(condition -> "MAX(CASE WHEN " + condition + " THEN 1 ELSE 0 END)")
                .collect(joining(", ", "SELECT ", " FROM "))
            + rows
            // The filter spares most rows the aggregates.
            + " WHERE "
            + String.join(" OR ", conditions);
    // A query may call a function that writes, so whatever it does is undone.
    source.jdbc.setAutoCommit(false);
    try (Statement statement = source.jdbc.createStatement();
        ResultSet found = statement.executeQuery(sql)) {
      found.next();
      List<Misreading> held = new ArrayList<>();
      for (int index = 0; index < candidates.size(); index++) {
        if (found.getInt(index + 1) == 1) {
          held.add(candidates.get(index));
        }
      }
      return held;
    } finally {
      if (!source.jdbc.isClosed()) {
        source.jdbc.rollback();
        source.jdbc.setAutoCommit(true);
      }
    }
  }

  /** Refuses the job unless the list is empty. */
  static void refuse(List<Misreading> held, String origin) {
    if (!held.isEmpty()) {
      throw new WriterException(
          held.stream().map(one -> one.describe(origin)).distinct().collect(joining(". "))
              + ". Nothing was written");
    }
  }

  private String describe(String origin) {
    return "Column "
        + column.name
        + " of "
        + origin
        + " holds "
        + effect
        + ". "
        + (keepsClockTime ? "Put " + ReaderCasts.useUtc() + " in its session" : remedy());
  }

  private String remedy() {
    return new ReaderCasts(driver).remedy(column);
  }
}
