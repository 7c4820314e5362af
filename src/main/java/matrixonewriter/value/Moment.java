package matrixonewriter.value;

import java.text.SimpleDateFormat;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.Locale;
import java.util.TimeZone;

/** A DataX date: epoch milliseconds, and the part of them that the reader meant. */
public final class Moment {
  /** DataX's date subtypes, and one that only the source's schema can tell. */
  public enum Part {
    DATE,
    TIME,
    DATETIME,
    /** The milliseconds are a true instant, not just a way to carry a clock time. */
    INSTANT
  }

  public final long millis;
  public final Part part;

  public Moment(long millis, Part part) {
    this.millis = millis;
    this.part = part;
  }

  /** As the reader built it: in the JVM's zone, by java.util's calendar. */
  String format(String pattern) {
    return new SimpleDateFormat(pattern, Locale.ROOT).format(new Date(millis));
  }

  /** An instant as the clock time that the reader saw; any other moment as it is. */
  Moment asClock() {
    return part == Part.INSTANT ? new Moment(millis, Part.DATETIME) : this;
  }

  @Override
  public String toString() {
    if (part == Part.INSTANT) {
      // Not the pattern XXX, which drops the seconds of an offset such as +08:05:43.
      int offset = TimeZone.getDefault().getOffset(millis) / 1000;
      return asClock().toString() + ZoneOffset.ofTotalSeconds(offset);
    }
    String time = millis % 1000 == 0 ? "HH:mm:ss" : "HH:mm:ss.SSS";
    return format(
        part == Part.DATE ? "yyyy-MM-dd" : part == Part.TIME ? time : "yyyy-MM-dd " + time);
  }
}
