package matrixonewriter.reader;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.Map;

/** Reads a reader's parameters without judging them: that is the reader's job. */
final class Settings {
  private Settings() {}

  static List<?> list(Map<?, ?> parameter, String key) {
    Object value = parameter.get(key);
    return value == null
        ? emptyList()
        : value instanceof List ? (List<?>) value : singletonList(value);
  }

  static List<String> texts(Map<?, ?> parameter, String key) {
    return list(parameter, key).stream().map(String::valueOf).collect(toList());
  }

  /** The value, or the first of a list; empty where there is none. */
  static String text(Map<?, ?> parameter, String key) {
    return texts(parameter, key).stream().findFirst().orElse("");
  }
}
