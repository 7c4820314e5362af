package matrixonewriter.value;

import java.math.BigInteger;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** TIME: a time of day, or a duration that may be negative or longer than a day. */
final class TimeCodec extends Codec {
  private static final Pattern WITH_COLONS =
      Pattern.compile(
          "(?<sign>[+-])?(?:(?<d>\\d{1,6}) )?(?<h>\\d{1,8}):(?<m>\\d\\d?)(?::(?<s>\\d\\d?)(?:[.,](?<f>\\d+))?)? *(?<half>[AP]M)?",
          Pattern.CASE_INSENSITIVE);
  private static final Pattern COMPACT =
      Pattern.compile(
          "(?<sign>[+-])?(?<h>\\d\\d)(?<m>\\d\\d)(?:(?<s>\\d\\d)(?:\\.(?<f>\\d+))?)(?<half>[AP]M)?");

  /** As far as java.sql.Time carries MySQL's longest duration away from 1970-01-01. */
  private static final long NEAR_EPOCH = 35 * ClockTimes.DAY;

  private final int scale;
  private final int maxHours;
  private final TimeZone readerZone = TimeZone.getDefault();

  TimeCodec(int scale, int maxHours) {
    super(Binding.TEXT);
    this.scale = scale;
    this.maxHours = maxHours;
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    if (value instanceof BigInteger) {
      throw new Refusal(
          "is ambiguous: a number may count seconds or milliseconds, or spell HHmmss; write HH:mm:ss");
    }
    long tenthMicros =
        value instanceof Moment
            ? duration((Moment) value)
            : parse(DateText.withEnglishHalf(Values.trim(Values.text(value))));
    long length = ClockTimes.round(Math.abs(tenthMicros), scale, out);
    if (length > ClockTimes.ofTime(maxHours, 59, 59)) {
      throw new Refusal("is longer than " + maxHours + ":59:59");
    }
    if (tenthMicros < 0 && length > 0) {
      out.put('-');
    }
    ClockTimes.putTime(length, out);
    return false;
  }

  private long duration(Moment moment) throws Refusal {
    long tenthMicros = ClockTimes.of(moment.millis, readerZone);
    if (moment.part == Moment.Part.TIME) {
      return Math.abs(tenthMicros) < NEAR_EPOCH
          ? tenthMicros
          : Math.floorMod(tenthMicros, ClockTimes.DAY);
    }
    if (tenthMicros < 0 || tenthMicros >= ClockTimes.DAY) {
      throw new Refusal("has a date, which a TIME would lose");
    }
    return tenthMicros;
  }

  private long parse(String text) throws Refusal {
    long usual = DateText.usualTime(text, 0, text.length());
    if (usual >= 0) {
      return usual;
    }
    Matcher parts = WITH_COLONS.matcher(text);
    boolean colons = parts.matches();
    if (!colons && !parts.usePattern(COMPACT).reset().matches()) {
      throw new Refusal("is not a time such as 10:00:00, of at most " + maxHours + " hours");
    }
    long hours =
        (colons ? DateText.number(parts, "d") * 24L : 0)
            + DateText.hour(DateText.number(parts, "h"), parts.group("half"));
    long tenthMicros =
        ClockTimes.ofTime(hours, DateText.number(parts, "m"), DateText.number(parts, "s"))
            + ClockTimes.ofFraction(parts.group("f"));
    return "-".equals(parts.group("sign")) ? -tenthMicros : tenthMicros;
  }

  @Override
  public boolean sorts() {
    return false;
  }
}
