package matrixonewriter.value;

import static java.time.temporal.ChronoField.AMPM_OF_DAY;
import static java.time.temporal.ChronoField.DAY_OF_MONTH;
import static java.time.temporal.ChronoField.HOUR_OF_DAY;
import static java.time.temporal.ChronoField.MICRO_OF_SECOND;
import static java.time.temporal.ChronoField.MILLI_OF_SECOND;
import static java.time.temporal.ChronoField.MONTH_OF_YEAR;
import static java.time.temporal.ChronoField.NANO_OF_SECOND;
import static java.time.temporal.ChronoField.YEAR;

import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One date format of a job. DataX's formats are written for SimpleDateFormat, which reads .5 as
 * five milliseconds and 22 as the year 22, so their letters are carried over to a strict java.time
 * parser.
 */
final class DatePattern {
  private static final String QUOTED = "(?:'[^']*')+";
  private static final Pattern PIECE = Pattern.compile(QUOTED + "|([A-Za-z])\\1*|.");

  /** SimpleDateFormat puts a two-digit year within the last 80 years or the next 20. */
  private static final int YEARS_BACK = 80;

  private final String pattern;
  private final String letters;
  private final DateTimeFormatterBuilder builder =
      new DateTimeFormatterBuilder().parseCaseInsensitive();
  private final DateTimeFormatter parser;

  /** Throws IllegalArgumentException, saying why, if the pattern cannot spell a date. */
  DatePattern(String pattern) {
    this.pattern = pattern;
    letters =
        pattern
            .replaceAll(QUOTED, " ")
            .replaceAll("([A-Za-z])\\1*", "$1")
            .replaceAll("[^A-Za-z]", "");
    requireSoundFields();
    for (Matcher piece = PIECE.matcher(pattern); piece.find(); ) {
      if (piece.group(1) != null) {
        appendField(piece.group(), letterAt(piece.start() - 1), letterAt(piece.end()));
      } else if (piece.group().startsWith("'")) {
        builder.appendPattern(piece.group());
      } else {
        builder.appendLiteral(piece.group());
      }
    }
    if (!has("D")) {
      builder.parseDefaulting(MONTH_OF_YEAR, 1).parseDefaulting(DAY_OF_MONTH, 1);
    }
    if (!has("HhKk")) {
      builder.parseDefaulting(HOUR_OF_DAY, 0);
    }
    parser = builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }

  /** A slip such as yyyy-mm-dd, where mm is the minute, would put every date in January. */
  private void requireSoundFields() {
    if (letters.chars().distinct().count() < letters.length()
        || (has("d") && !has("M"))
        || (has("D") && has("M"))
        || (has("m") && !has("HhKk"))
        || (has("s") && !has("m"))
        || (has("S") && !has("s"))) {
      throw new IllegalArgumentException(
          "a field is missing or repeated; the letters are those of yyyy-MM-dd HH:mm:ss.SSS");
    }
  }

  private boolean has(String anyOf) {
    return anyOf.chars().anyMatch(letter -> letters.indexOf(letter) >= 0);
  }

  private char letterAt(int index) {
    return index < 0 || index >= pattern.length() ? ' ' : pattern.charAt(index);
  }

  private void appendField(String field, char before, char after) {
    char letter = field.charAt(0);
    if (letter == 'y' && field.length() == 2) {
      builder.appendValueReduced(YEAR, 2, 2, LocalDate.now(ZoneOffset.UTC).getYear() - YEARS_BACK);
    } else if (letter == 'y') {
      builder.appendValue(YEAR, 4);
    } else if (letter == 'E' || (letter == 'M' && field.length() > 2)) {
      builder.appendPattern("[XXXX][XXX]".replace('X', letter));
    } else if (letter == 'S') {
      appendFraction(field.length(), before == '.' || before == ',');
    } else if (letter == 'a') {
      Map<Long, String> chinese = new HashMap<>();
      chinese.put(0L, "上午");
      chinese.put(1L, "下午");
      builder.appendPattern("[a]").optionalStart().appendText(AMPM_OF_DAY, chinese).optionalEnd();
    } else if ("XZz".indexOf(letter) >= 0) {
      // Not abbreviations: CST is the time of both China and Chicago.
      builder.appendPattern("[XXX][X]").optionalStart().appendZoneOrOffsetId().optionalEnd();
    } else if ("MdDHhKkms".indexOf(letter) >= 0) {
      // Without AM or PM, hh can only be meant as HH.
      String meant = has("a") ? field : field.replaceAll("[hK]", "H");
      // Between separators, a leading zero may be left out.
      boolean packed = isFieldLetter(before) || isFieldLetter(after);
      builder.appendPattern(packed ? meant : meant.substring(0, 1));
    } else {
      throw new IllegalArgumentException("the letter " + letter + " is not supported");
    }
  }

  private static boolean isFieldLetter(char letter) {
    return "yMdDHhKkmsS".indexOf(letter) >= 0;
  }

  private void appendFraction(int digits, boolean afterMark) {
    if (afterMark) {
      builder.appendFraction(NANO_OF_SECOND, 1, 9, false);
    } else if (digits == 3 || digits == 6) {
      // Java 8 cannot part a fraction from the digits before it, as in ssSSS.
      builder.appendValue(digits == 3 ? MILLI_OF_SECOND : MICRO_OF_SECOND, digits);
    } else {
      builder.appendFraction(NANO_OF_SECOND, digits, digits, false);
    }
  }

  /** The date, or null if the text has another shape. */
  @Nullable DateText parse(String text) throws Refusal {
    ParsePosition end = new ParsePosition(0);
    try {
      if (parser.parseUnresolved(text, end) == null || end.getIndex() < text.length()) {
        return null;
      }
      TemporalAccessor fields = parser.parse(text);
      LocalDateTime clock = LocalDateTime.from(fields);
      long tenthMicros =
          ClockTimes.ofDate(clock.getYear(), clock.getMonthValue(), clock.getDayOfMonth())
              + ClockTimes.ofTime(clock.getHour(), clock.getMinute(), clock.getSecond())
              + ClockTimes.ofFraction(
                  Integer.toString(1_000_000_000 + clock.getNano()).substring(1));
      ZoneId offset = fields.query(TemporalQueries.offset());
      ZoneId zone = offset == null ? fields.query(TemporalQueries.zoneId()) : offset;
      return new DateText(tenthMicros, zone == null ? null : Zones.offsetAt(zone, tenthMicros));
    } catch (DateTimeException e) {
      throw new Refusal("is not a date by the job's format " + Values.show(pattern));
    }
  }
}
