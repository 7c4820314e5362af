package matrixonewriter.value;

import java.text.SimpleDateFormat;
import java.util.Date;
import java.util.Locale;

/** A DataX date: epoch milliseconds, and the part of them that the reader meant. */
public final class Moment {
  /** DataX's date subtypes. */
  public enum Part {
    DATE,
    TIME,
    DATETIME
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

  @Override
  public String toString() {
    String time = millis % 1000 == 0 ? "HH:mm:ss" : "HH:mm:ss.SSS";
    return format(
        part == Part.DATE ? "yyyy-MM-dd" : part == Part.TIME ? time : "yyyy-MM-dd " + time);
  }
}
