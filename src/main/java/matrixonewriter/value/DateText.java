package matrixonewriter.value;

import static java.util.Arrays.asList;

import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A date, perhaps with a time and an offset, read as people write it. */
final class DateText {
  static final long NOT_PLAIN = Long.MIN_VALUE;

  private static final int DATE_LENGTH = "yyyy-MM-dd".length();
  private static final int DATE_TIME_LENGTH = "yyyy-MM-dd HH:mm:ss".length();
  private static final int MAX_LENGTH = 100;
  private static final String IN_UTC = "+00:00";
  private static final List<String> MONTHS =
      asList(
          "january",
          "february",
          "march",
          "april",
          "may",
          "june",
          "july",
          "august",
          "september",
          "october",
          "november",
          "december");

  private static final String TIME =
      "(?:(?:T|,? *)(?<![-/.\\d])(?<h>\\d\\d?)[:时](?<m>\\d\\d?)(?:[:分](?:(?<s>\\d\\d?)(?:[.,](?<f>\\d+))?秒?)?)? *(?<half>[AP]M)?)?";
  private static final String ZONE =
      " *(?<zone>Z|UTC|GMT)?(?:(?<sign>[+-])(?<zh>\\d\\d?)(?::?(?<zm>\\d\\d))?)?"
          + "(?: *\\[(?<bracketed>[-+:/\\w]+)]| *(?<![A-Z])(?<region>[A-Z]+/[-+/\\w]+))?";
  private static final Pattern CHINESE_HALF =
      Pattern.compile("(?<half>[上下])午 *(?<clock>\\d[\\d:.时分秒]*)?");

  /**
   * In each spelling, a is the month and b the day, unless the year is last and the numbers say
   * otherwise.
   */
  private static final Pattern YEAR_FIRST =
      spelling("(?<y>\\d{4})[-/.年](?<a>\\d\\d?|[A-Z]{3,9})[-/.月](?<b>\\d\\d?)日?" + TIME);

  private static final Pattern YEAR_LAST =
      spelling(
          "(?<a>\\d\\d?|[A-Z]{3,9})(?:[-/]|\\.? ?)(?<=\\D)(?<b>\\d\\d?|[A-Z]{3,9})(?:[-/]|[.,]? ?)(?<=\\D)(?<y>\\d{4})"
              + TIME);
  private static final Pattern COMPACT =
      spelling(
          "(?<y>\\d{4})(?<a>\\d\\d)(?<b>\\d\\d)(?:[T ]?(?<h>\\d\\d):?(?<m>\\d\\d):?(?<s>\\d\\d)(?:\\.(?<f>\\d+))?(?<half>[AP]M)?)?");

  final long tenthMicros;

  /** Seconds east of UTC, where the text says so. */
  final @Nullable Integer offset;

  DateText(long tenthMicros, @Nullable Integer offset) {
    this.tenthMicros = tenthMicros;
    this.offset = offset;
  }

  private static Pattern spelling(String dateAndTime) {
    return Pattern.compile(dateAndTime + ZONE, Pattern.CASE_INSENSITIVE);
  }

  static DateText parse(String written, DateFormats declared) throws Refusal {
    String text = Values.trim(written);
    DateText date = declared.parse(text);
    if (date == null) {
      date = parseUsual(text);
    }
    if (date != null) {
      return date;
    }
    if (text.length() <= MAX_LENGTH) {
      String english = withEnglishHalf(text);
      for (Pattern spelling : asList(YEAR_FIRST, COMPACT, YEAR_LAST)) {
        Matcher parts = spelling.matcher(english);
        if (parts.matches()) {
          long tenthMicros = day(parts, spelling == YEAR_LAST) + time(parts);
          return new DateText(tenthMicros, offset(parts, tenthMicros));
        }
      }
    }
    throw new Refusal(
        text.matches("\\d\\d?[-/.]\\d\\d?[-/.]\\d\\d?( .*)?")
            ? "is ambiguous: it has no four-digit year; write yyyy-MM-dd"
            : "is not a date such as 2022-03-21 or 2022-03-21 10:00:00");
  }

  /**
   * Nearly all dates are spelt yyyy-MM-dd, or with HH:mm:ss too; these need no regular expression.
   */
  private static @Nullable DateText parseUsual(String text) throws Refusal {
    int length = text.length();
    int end = length - (text.endsWith("Z") ? 1 : text.endsWith(IN_UTC) ? IN_UTC.length() : 0);
    long tenthMicros = usualClock(text, end);
    return tenthMicros == NOT_PLAIN ? null : new DateText(tenthMicros, end < length ? 0 : null);
  }

  /**
   * Text of just yyyy-MM-dd or, {@code withTime}, just yyyy-MM-dd HH:mm:ss; else {@link
   * #NOT_PLAIN}.
   */
  static long parsePlain(String text, boolean withTime) throws Refusal {
    boolean plain =
        withTime
            ? text.length() == DATE_TIME_LENGTH && text.charAt(DATE_LENGTH) == ' '
            : text.length() == DATE_LENGTH;
    return plain ? usualClock(text, text.length()) : NOT_PLAIN;
  }

  private static long usualClock(String text, int end) throws Refusal {
    if (end < DATE_LENGTH || text.charAt(4) != '-' || text.charAt(7) != '-') {
      return NOT_PLAIN;
    }
    int year = pair(text, 0) * 100 + pair(text, 2);
    int month = pair(text, 5);
    int day = pair(text, 8);
    long time =
        end == DATE_LENGTH
            ? 0
            : text.charAt(DATE_LENGTH) == ' ' || text.charAt(DATE_LENGTH) == 'T'
                ? usualTime(text, DATE_LENGTH + 1, end)
                : -1;
    return (year | month | day | time) < 0 ? NOT_PLAIN : ClockTimes.ofDate(year, month, day) + time;
  }

  /** A time of day as HH:mm:ss, perhaps with a fraction, or -1 for anything else. */
  static long usualTime(String text, int from, int to) throws Refusal {
    int point = from + "HH:mm:ss".length();
    if (to < point || text.charAt(from + 2) != ':' || text.charAt(from + 5) != ':') {
      return -1;
    }
    int hour = pair(text, from);
    int minute = pair(text, from + 3);
    int second = pair(text, from + 6);
    boolean fraction =
        to > point + 1
            && to <= point + 10
            && text.charAt(point) == '.'
            && Numbers.skipDigits(text, point + 1, to) == to;
    if ((hour | minute | second) < 0 || hour > 23 || (to > point && !fraction)) {
      return -1;
    }
    return ClockTimes.ofTime(hour, minute, second)
        + (fraction ? ClockTimes.ofFraction(text.substring(point + 1, to)) : 0);
  }

  /** Two digits, or a number far below zero. */
  private static int pair(String text, int at) {
    int tens = text.charAt(at) - '0';
    int ones = text.charAt(at + 1) - '0';
    return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -100_000 : tens * 10 + ones;
  }

  private static long day(Matcher parts, boolean yearLast) throws Refusal {
    int year = number(parts, "y");
    boolean firstNamed = Character.isLetter(parts.group("a").charAt(0));
    boolean secondNamed = Character.isLetter(parts.group("b").charAt(0));
    int first = firstNamed ? month(parts.group("a")) : number(parts, "a");
    int second = secondNamed ? month(parts.group("b")) : number(parts, "b");
    boolean open = yearLast && !firstNamed && !secondNamed;
    if ((firstNamed && secondNamed)
        || (open && first != second && Math.max(first, second) <= 12 && first * second > 0)) {
      throw new Refusal(
          "is ambiguous: either number may be the month; write yyyy-MM-dd, or give the reader the date's format");
    }
    return secondNamed || (open && first > 12)
        ? ClockTimes.ofDate(year, second, first)
        : ClockTimes.ofDate(year, first, second);
  }

  private static int month(String name) throws Refusal {
    for (int index = 0; index < MONTHS.size(); index++) {
      if (MONTHS.get(index).startsWith(name.toLowerCase(Locale.ROOT))) {
        return index + 1;
      }
    }
    throw new Refusal("names no month");
  }

  private static long time(Matcher parts) throws Refusal {
    return timeOfDay(
            hour(number(parts, "h"), parts.group("half")), number(parts, "m"), number(parts, "s"))
        + ClockTimes.ofFraction(parts.group("f"));
  }

  /** Turns "下午 3:04" and "3:04 下午" into "3:04 PM". */
  static String withEnglishHalf(String text) {
    if (text.indexOf('午') < 0) {
      return text;
    }
    Matcher parts = CHINESE_HALF.matcher(text);
    return parts.find()
        ? parts.replaceFirst(" ${clock}" + (parts.group("half").equals("上") ? "AM" : "PM")).trim()
        : text;
  }

  /** The hour of a 24-hour clock; {@code half} is AM, PM or null. */
  static int hour(int written, @Nullable String half) throws Refusal {
    if (half != null && written > 12) {
      throw new Refusal("has an hour above 12 with " + half.toUpperCase(Locale.ROOT));
    }
    return half == null ? written : written % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
  }

  private static long timeOfDay(int hour, int minute, int second) throws Refusal {
    if (hour > 23) {
      throw new Refusal("has an hour above 23");
    }
    return ClockTimes.ofTime(hour, minute, second);
  }

  private static @Nullable Integer offset(Matcher parts, long tenthMicros) throws Refusal {
    String name = parts.group(parts.group("region") == null ? "bracketed" : "region");
    ZoneId zone = name == null ? null : Zones.named(name);
    if (parts.group("sign") == null) {
      if (parts.group("zone") != null) {
        return 0;
      }
      return zone == null ? null : Zones.offsetAt(zone, tenthMicros);
    }
    int minutes = number(parts, "zh") * 60 + number(parts, "zm");
    if (minutes > 14 * 60
        || number(parts, "zm") > 59
        || (parts.group("h") == null && parts.group("zm") == null)) {
      throw new Refusal("does not end in an offset between -14:00 and +14:00");
    }
    return (parts.group("sign").equals("-") ? -60 : 60) * minutes;
  }

  static int number(Matcher parts, String group) {
    return parts.group(group) == null ? 0 : Integer.parseInt(parts.group(group));
  }
}
