package matrixonewriter.value;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The date formats that a job declares under {@code common.column}, where they are not DataX's own.
 */
public final class DateFormats implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final List<String> SHIPPED =
      asList("yyyy-MM-dd HH:mm:ss", "yyyy-MM-dd", "HH:mm:ss", "yyyyMMdd");

  /** For text that follows no job's formats, such as the server's own. */
  public static final DateFormats NONE = new DateFormats(emptyMap(), emptyList());

  private final Map<Moment.Part, String> forWriting = new EnumMap<>(Moment.Part.class);
  private final List<String> extraFormats;
  private final transient List<DatePattern> forReading = new ArrayList<>();

  public DateFormats(Map<Moment.Part, String> formats, List<String> extraFormats) {
    this.extraFormats = new ArrayList<>(extraFormats);
    forWriting.putAll(formats);
    forWriting.values().removeAll(SHIPPED);
    List<String> patterns = new ArrayList<>(forWriting.values());
    patterns.addAll(extraFormats);
    patterns.removeAll(SHIPPED);
    patterns.removeIf(pattern -> !pattern.contains("y"));
    for (String pattern : patterns) {
      try {
        forReading.add(new DatePattern(pattern));
      } catch (IllegalArgumentException e) {
        LoggerFactory.getLogger(DateFormats.class)
            .warn(
                "No date is read by the format '{}' of common.column: {}", pattern, e.getMessage());
      }
    }
  }

  /** The JDK's parsers are not serializable, so they are made anew. */
  private Object readResolve() {
    return new DateFormats(forWriting, extraFormats);
  }

  boolean readsDates() {
    return !forReading.isEmpty();
  }

  /** A date for a text column. Unless the job says otherwise, milliseconds are kept. */
  String render(Moment moment) {
    String pattern = forWriting.get(moment.part);
    return pattern == null ? moment.toString() : moment.format(pattern);
  }

  /**
   * The date by the first format that reads it, or null if it has the shape of none. Text of a
   * declared shape is never read another way, or one column could hold days and months swapped.
   */
  @Nullable DateText parse(String text) throws Refusal {
    Refusal first = null;
    for (int index = 0; index < forReading.size(); index++) {
      try {
        DateText date = forReading.get(index).parse(text);
        if (date != null) {
          return date;
        }
      } catch (Refusal e) {
        first = first == null ? e : first;
      }
    }
    if (first != null) {
      throw first;
    }
    return null;
  }
}
