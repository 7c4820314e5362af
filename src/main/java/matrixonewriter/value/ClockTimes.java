package matrixonewriter.value;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * Clock times as tenths of a microsecond since 1970-01-01 00:00, in no zone. That is one digit
 * finer than any column, which is enough to round half up.
 */
final class ClockTimes {
  static final int DIGITS = 7;
  static final long MILLISECOND = 10_000;
  static final long SECOND = 1000 * MILLISECOND;
  static final long DAY = 86_400 * SECOND;

  /** From here on, java.util's calendar is the Gregorian one in every zone. */
  private static final long GREGORIAN_MILLIS = LocalDate.of(1583, 1, 1).toEpochDay() * 86_400_000;

  private static final long LAST_MILLIS = LocalDate.of(9999, 1, 1).toEpochDay() * 86_400_000;

  private static final long END = LocalDate.of(10_000, 1, 1).toEpochDay() * DAY;

  private ClockTimes() {}

  /** The clock that the reader saw. */
  static long of(long epochMillis, TimeZone zone) throws Refusal {
    if (epochMillis >= GREGORIAN_MILLIS && epochMillis < LAST_MILLIS) {
      return (epochMillis + zone.getOffset(epochMillis)) * MILLISECOND;
    }
    Calendar calendar = new GregorianCalendar(zone, Locale.ROOT);
    calendar.setTimeInMillis(epochMillis);
    int year =
        calendar.get(Calendar.ERA) == GregorianCalendar.AD ? calendar.get(Calendar.YEAR) : -1;
    return ofDate(year, calendar.get(Calendar.MONTH) + 1, calendar.get(Calendar.DAY_OF_MONTH))
        + ofTime(
            calendar.get(Calendar.HOUR_OF_DAY),
            calendar.get(Calendar.MINUTE),
            calendar.get(Calendar.SECOND))
        + calendar.get(Calendar.MILLISECOND) * MILLISECOND;
  }

  static long ofDate(int year, int month, int day) throws Refusal {
    if (month == 0 || day == 0) {
      throw new Refusal("is a zero date, which the server cannot store");
    }
    requireYear(year);
    try {
      return LocalDate.of(year, month, day).toEpochDay() * DAY;
    } catch (DateTimeException e) {
      throw new Refusal("is not a day of the calendar");
    }
  }

  private static void requireYear(int year) throws Refusal {
    if (year < 1 || year > 9999) {
      throw new Refusal("is outside the years 0001 to 9999");
    }
  }

  static long ofTime(long hours, int minutes, int seconds) throws Refusal {
    if (minutes > 59 || seconds > 59) {
      throw new Refusal("has minutes or seconds above 59");
    }
    return ((hours * 60 + minutes) * 60 + seconds) * SECOND;
  }

  /**
   * The digits after a decimal point. Those too fine for the unit still show as a loss to round.
   */
  static long ofFraction(@Nullable String digits) {
    if (digits == null) {
      return 0;
    }
    long tenthMicros = 0;
    for (int at = 0; at < DIGITS; at++) {
      tenthMicros = tenthMicros * 10 + (at < digits.length() ? digits.charAt(at) - '0' : 0);
    }
    boolean finer =
        digits.length() > DIGITS && digits.chars().skip(DIGITS).anyMatch(digit -> digit != '0');
    return finer && tenthMicros % 10 == 0 ? tenthMicros + 1 : tenthMicros;
  }

  /** Rounds half up, and marks a loss in {@code out}. The end of time stays in the year 9999. */
  static long round(long tenthMicros, int scale, FieldBuffer out) {
    long unit = Numbers.POWERS_OF_TEN[DIGITS - scale];
    if (tenthMicros % SECOND == 0 || tenthMicros % unit == 0) {
      return tenthMicros;
    }
    out.markRounded();
    long rounded = Math.floorDiv(tenthMicros + unit / 2, unit) * unit;
    return rounded == END && tenthMicros < END ? END - unit : rounded;
  }

  static void putDate(long tenthMicros, FieldBuffer out) throws Refusal {
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(tenthMicros, DAY));
    requireYear(date.getYear());
    out.putPair(date.getYear() / 100);
    out.putPairs(date.getYear() % 100, date.getMonthValue(), date.getDayOfMonth(), '-');
  }

  static void putTime(long tenthMicros, FieldBuffer out) {
    long seconds = tenthMicros / SECOND;
    long hours = seconds / 3600;
    if (hours >= 100) {
      out.putDigits(hours / 100, 1);
    }
    int rest = (int) (seconds - hours * 3600);
    out.putPairs((int) (hours % 100), rest / 60, rest % 60, ':');
    if (tenthMicros % SECOND != 0) {
      out.put('.');
      out.putDigits(tenthMicros % SECOND / 10, DIGITS - 1);
    }
  }
}
