package matrixonewriter.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.time.Instant;
import java.util.TimeZone;
import java.util.function.LongToIntFunction;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.server.Dialect;

/** DATE, DATETIME and TIMESTAMP. A clock time moves only where its text names an offset. */
final class DateTimeCodec extends Codec {
  private static final int DAY_SECONDS = 86_400;

  private final TypeKind kind;
  private final int scale;
  private final boolean keepsZero;
  private final long firstSecond;
  private final long lastSecond;
  private final DateFormats formats;
  private final LongToIntFunction sessionOffset;
  private final TimeZone readerZone = TimeZone.getDefault();

  DateTimeCodec(
      DataType type,
      Dialect dialect,
      DateFormats formats,
      LongToIntFunction sessionOffset,
      boolean keepsZero) {
    super(Binding.TEXT);
    this.keepsZero = keepsZero;
    firstSecond = dialect.firstTimestamp().getEpochSecond();
    lastSecond = dialect.lastTimestamp().getEpochSecond();
    kind = type.kind;
    scale = type.scale;
    this.formats = formats;
    this.sessionOffset = sessionOffset;
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    if (keepsZero && value instanceof String && putZero((String) value, out)) {
      return false;
    }
    if (value instanceof String && isAsStored((String) value)) {
      out.putAscii((String) value);
      return true;
    }
    long tenthMicros = clock(value, formats);
    int start = out.size();
    if (kind != TypeKind.DATE) {
      putDateTime(ClockTimes.round(tenthMicros, scale, out), out);
    } else {
      ClockTimes.putDate(tenthMicros, out);
      // Where summer time skips midnight, even a pure date has a time of day.
      if (tenthMicros % ClockTimes.DAY != 0
          && !(value instanceof Moment && ((Moment) value).part == Moment.Part.DATE)) {
        out.markRounded();
      }
    }
    return value instanceof String && out.holdsFrom(start, (String) value);
  }

  private boolean putZero(String text, FieldBuffer out) {
    boolean zero = text.startsWith("0000-00-00") && text.matches("[-0 :.]+");
    if (zero) {
      out.putAscii(kind == TypeKind.DATE ? "0000-00-00" : "0000-00-00 00:00:00");
    }
    return zero;
  }

  /** Whether the text is the field already. A value that the column cannot hold is refused. */
  private boolean isAsStored(String text) throws Refusal {
    long tenthMicros =
        formats.readsDates()
            ? DateText.NOT_PLAIN
            : DateText.parsePlain(text, kind != TypeKind.DATE);
    if (tenthMicros != DateText.NOT_PLAIN && kind == TypeKind.INSTANT) {
      requireTimestamp(Math.floorDiv(tenthMicros, ClockTimes.SECOND));
    }
    return tenthMicros != DateText.NOT_PLAIN;
  }

  /** The server's spelling is not read by the job's formats. */
  @Override
  public void encodeStored(byte[] stored, FieldBuffer out) throws Refusal {
    String text = new String(stored, UTF_8);
    if (keepsZero && putZero(text, out)) {
      return;
    }
    long tenthMicros = clock(text, DateFormats.NONE);
    if (kind == TypeKind.DATE) {
      ClockTimes.putDate(tenthMicros, out);
    } else {
      putDateTime(tenthMicros, out);
    }
  }

  private void putDateTime(long tenthMicros, FieldBuffer out) throws Refusal {
    ClockTimes.putDate(tenthMicros, out);
    if (kind == TypeKind.INSTANT) {
      requireTimestamp(Math.floorDiv(tenthMicros, ClockTimes.SECOND));
    }
    out.put(' ');
    ClockTimes.putTime(Math.floorMod(tenthMicros, ClockTimes.DAY), out);
  }

  /** Without a strict sql_mode, the server would store zero for what it cannot hold. */
  private void requireTimestamp(long clock) throws Refusal {
    if (clock < firstSecond + DAY_SECONDS || clock > lastSecond - DAY_SECONDS) {
      long second = clock - sessionOffset.applyAsInt(clock);
      if (second < firstSecond || second > lastSecond) {
        throw new Refusal(
            "is outside a TIMESTAMP's range, "
                + Instant.ofEpochSecond(firstSecond)
                + " to "
                + Instant.ofEpochSecond(lastSecond)
                + "; a DATETIME would hold it");
      }
    }
    if (readings(clock) == 0) {
      throw new Refusal("is a clock time that the session's time zone skips");
    }
  }

  private long clock(Object value, DateFormats declared) throws Refusal {
    if (value instanceof Moment) {
      if (((Moment) value).part == Moment.Part.TIME) {
        throw new Refusal("is a time without a date");
      }
      long millis = ((Moment) value).millis;
      long seen = ClockTimes.of(millis, readerZone);
      return kind == TypeKind.INSTANT && ((Moment) value).part == Moment.Part.INSTANT
          ? inSessionZone(seen - readerZone.getOffset(millis) * ClockTimes.MILLISECOND)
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
      return ClockTimes.of(Long.parseLong(text), readerZone);
    }
    DateText date = DateText.parse(text, declared);
    if (date.offset == null || kind == TypeKind.DATE) {
      return date.tenthMicros;
    }
    return inSessionZone(date.tenthMicros - date.offset * ClockTimes.SECOND);
  }

  private long inSessionZone(long instant) throws Refusal {
    long moved =
        instant
            + sessionOffset.applyAsInt(Math.floorDiv(instant, ClockTimes.SECOND))
                * ClockTimes.SECOND;
    if (kind == TypeKind.INSTANT && readings(Math.floorDiv(moved, ClockTimes.SECOND)) > 1) {
      throw new Refusal(
          "falls in an hour that the session's time zone repeats; set time_zone to an offset in session");
    }
    return moved;
  }

  /**
   * How often the session's clocks show this time: never or twice where summer time starts or ends.
   */
  private int readings(long clock) {
    int before = sessionOffset.applyAsInt(clock - DAY_SECONDS);
    int after = sessionOffset.applyAsInt(clock + DAY_SECONDS);
    if (before == after) {
      return 1;
    }
    return (sessionOffset.applyAsInt(clock - before) == before ? 1 : 0)
        + (sessionOffset.applyAsInt(clock - after) == after ? 1 : 0);
  }
}
