package matrixonewriter.config;

import java.util.ArrayList;
import java.util.List;

/** What the JDK's lists lack. */
public final class Lists {
  private Lists() {}

  /** Consecutive views of at most {@code size} items each. */
  public static <T> List<List<T>> partition(List<T> items, int size) {
    List<List<T>> parts = new ArrayList<>();
    for (int from = 0; from < items.size(); from += size) {
      parts.add(items.subList(from, Math.min(items.size(), from + size)));
    }
    return parts;
  }
}
