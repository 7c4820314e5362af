package matrixonewriter.value;

import java.math.BigInteger;
import java.util.TimeZone;
import java.util.function.LongToIntFunction;

/** DATE, DATETIME and TIMESTAMP. A clock time moves only where its text names an offset. */
final class DateTimeCodec extends Codec {
  /** The column's type. */
  enum Kind {
    DATE,
    DATETIME,
    TIMESTAMP
  }

  private static final int DAY_SECONDS = 86_400;

  private final Kind kind;
  private final int scale;
  private final DateFormats formats;
  private final LongToIntFunction sessionOffset;
  private final TimeZone readerZone = TimeZone.getDefault();

  DateTimeCodec(Kind kind, int scale, DateFormats formats, LongToIntFunction sessionOffset) {
    super(Binding.TEXT);
    this.kind = kind;
    this.scale = scale;
    this.formats = formats;
    this.sessionOffset = sessionOffset;
  }

  @Override
  public void encode(Object value, FieldBuffer out) throws Refusal {
    long ticks = Ticks.round(clock(value), scale);
    Ticks.putDate(ticks, out);
    long time = Math.floorMod(ticks, Ticks.DAY);
    if (kind != Kind.DATE) {
      if (kind == Kind.TIMESTAMP && readings(ticks) == 0) {
        throw new Refusal("is a clock time that the session's time zone skips");
      }
      out.put(' ');
      Ticks.putTime(time, out);
    } else if (time != 0
        && !(value instanceof Moment && ((Moment) value).part == Moment.Part.DATE)) {
      throw new Refusal("has a time of day, which a DATE would lose");
    }
  }

  private long clock(Object value) throws Refusal {
    if (value instanceof Moment) {
      if (((Moment) value).part == Moment.Part.TIME) {
        throw new Refusal("is a time without a date");
      }
      long millis = ((Moment) value).millis;
      long seen = Ticks.of(millis, readerZone);
      return kind == Kind.TIMESTAMP && ((Moment) value).part == Moment.Part.INSTANT
          ? inSessionZone(seen - readerZone.getOffset(millis) * Ticks.MILLISECOND)
          : seen;
    }
    String text = Values.text(value);
    if (value instanceof BigInteger
        && text.length() != "yyyyMMdd".length()
        && text.length() != "yyyyMMddHHmmss".length()) {
      // To DataX a number is epoch milliseconds, but one that falls in early 1970 is more likely
      // seconds.
      if (!text.matches("-?\\d{11,13}")) {
        throw new Refusal(
            "is ambiguous as a date: give yyyyMMdd, yyyyMMddHHmmss or epoch milliseconds");
      }
      return Ticks.of(Long.parseLong(text), readerZone);
    }
    DateText date = DateText.parse(text, formats);
    if (date.offset == null || kind == Kind.DATE) {
      return date.ticks;
    }
    return inSessionZone(date.ticks - date.offset * Ticks.SECOND);
  }

  private long inSessionZone(long instant) throws Refusal {
    long moved =
        instant + sessionOffset.applyAsInt(Math.floorDiv(instant, Ticks.SECOND)) * Ticks.SECOND;
    if (kind == Kind.TIMESTAMP && readings(moved) > 1) {
      throw new Refusal(
          "falls in an hour that the session's time zone repeats; set time_zone to an offset in session");
    }
    return moved;
  }

  /**
   * How often the session's clocks show this time: never or twice where summer time starts or ends.
   */
  private int readings(long ticks) {
    long clock = Math.floorDiv(ticks, Ticks.SECOND);
    int before = sessionOffset.applyAsInt(clock - DAY_SECONDS);
    int after = sessionOffset.applyAsInt(clock + DAY_SECONDS);
    if (before == after) {
      return 1;
    }
    return (sessionOffset.applyAsInt(clock - before) == before ? 1 : 0)
        + (sessionOffset.applyAsInt(clock - after) == after ? 1 : 0);
  }
}
