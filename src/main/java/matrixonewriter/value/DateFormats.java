package matrixonewriter.value;

import static java.util.Arrays.asList;

import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Date;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * The date formats that a job declares under {@code common.column}, where they are not DataX's own.
 */
public final class DateFormats {
  private static final List<String> SHIPPED =
      asList("yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd", "HH:mm:ss", "yyyyMMdd");
  private static final TimeZone UTC = TimeZone.getTimeZone("UTC");

  private final Map<Moment.Part, String> forWriting = new EnumMap<>(Moment.Part.class);
  private final List<SimpleDateFormat> forReading = new ArrayList<>();

  public DateFormats(Map<Moment.Part, String> formats, List<String> extraFormats) {
    forWriting.putAll(formats);
    forWriting.values().removeAll(SHIPPED);
    List<String> patterns = new ArrayList<>(forWriting.values());
    patterns.addAll(extraFormats);
    patterns.removeAll(SHIPPED);
    patterns.removeIf(pattern -> !pattern.contains("y"));
    for (String pattern : patterns) {
      SimpleDateFormat format = new SimpleDateFormat(pattern, Locale.ENGLISH);
      format.setLenient(false);
      forReading.add(format);
    }
  }

  /** A date for a text column. Unless the job says otherwise, milliseconds are kept. */
  String render(Moment moment) {
    String pattern = forWriting.get(moment.part);
    return pattern == null ? moment.toString() : moment.format(pattern);
  }

  @Nullable DateText parse(String text) throws Refusal {
    for (SimpleDateFormat format : forReading) {
      ParsePosition end = new ParsePosition(0);
      Date date;
      synchronized (format) {
        format.setTimeZone(UTC);
        date = format.parse(text, end);
      }
      if (date != null && end.getIndex() == text.length()) {
        boolean zoned = format.toPattern().replaceAll("'[^']*'", "").matches(".*[XZz].*");
        return new DateText(Ticks.of(date.getTime(), UTC), zoned ? 0 : null);
      }
    }
    return null;
  }
}
