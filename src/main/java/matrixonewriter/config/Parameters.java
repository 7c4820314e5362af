package matrixonewriter.config;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Typed access to one JSON object of the job file. Every error names its key. */
final class Parameters {
  private final Map<?, ?> values;

  Parameters(String key, @Nullable Object object) {
    if (!(object instanceof Map)) {
      throw new WriterException(key + " must be a JSON object");
    }
    values = (Map<?, ?>) object;
  }

  List<String> keys() {
    return values.keySet().stream().map(String::valueOf).collect(toList());
  }

  /** A single value, which may come wrapped in a list as it does for DataX's readers. */
  @Nullable String text(String key) {
    List<String> all = texts(key);
    if (all.size() > 1) {
      throw new WriterException(key + " must be one value, not a list of " + all.size());
    }
    return all.isEmpty() ? null : all.get(0);
  }

  /** Like {@link #text}, but blank counts as absent, as in a template that was not filled in. */
  @Nullable String filled(String key) {
    String text = text(key);
    return text == null || text.trim().isEmpty() ? null : text.trim();
  }

  List<?> list(String key) {
    Object value = values.get(key);
    if (value == null) {
      return emptyList();
    }
    return value instanceof List ? (List<?>) value : singletonList(value);
  }

  List<String> texts(String key) {
    List<String> texts = new ArrayList<>();
    for (Object item : list(key)) {
      if (item instanceof Map || item instanceof List) {
        throw new WriterException(key + " must hold text, not a nested list or object");
      }
      if (item != null) {
        texts.add(item.toString());
      }
    }
    return texts;
  }

  long number(String key, long least, long fallback) {
    String text = filled(key);
    if (text == null) {
      return fallback;
    }
    if (!text.matches("[+-]?\\d{1,18}") || Long.parseLong(text) < least) {
      String bound = least == Long.MIN_VALUE ? "" : " of at least " + least;
      throw new WriterException(key + " is '" + text + "'; it must be a whole number" + bound);
    }
    return Long.parseLong(text);
  }

  boolean flag(String key, boolean fallback) {
    String text = filled(key);
    if (text != null && !text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new WriterException(key + " is '" + text + "'; use true or false");
    }
    return text == null ? fallback : Boolean.parseBoolean(text);
  }

  <E extends Enum<E>> @Nullable E choice(String key, E[] choices) {
    String text = filled(key);
    if (text == null) {
      return null;
    }
    for (E choice : choices) {
      if (choice.name().equalsIgnoreCase(text)) {
        return choice;
      }
    }
    throw new WriterException(
        key
            + " is '"
            + text
            + "'; use one of "
            + Arrays.toString(choices).toLowerCase(Locale.ROOT));
  }
}
