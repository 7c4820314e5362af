package matrixonewriter.value;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The labels of an ENUM or a SET, found in any letter case and without their outer spaces. */
final class Labels {
  private static final Pattern NUMBER = Pattern.compile("\\d{1,20}");

  final List<String> all;

  /** Whether some label looks like a number. */
  final boolean hasNumber;

  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> folded = new HashMap<>();

  Labels(List<String> all) {
    this.all = all;
    hasNumber = all.stream().anyMatch(label -> label.trim().matches("[+-]?[\\d.]+"));
    for (int index = 0; index < all.size(); index++) {
      exact.putIfAbsent(all.get(index), index);
      folded.putIfAbsent(fold(all.get(index)), index);
    }
  }

  private static String fold(String label) {
    return Values.trim(label).toLowerCase(Locale.ROOT);
  }

  /** The label's place, counting from 0, or -1. */
  int indexOf(String text) {
    Integer index = exact.get(text);
    return index != null ? index : folded.getOrDefault(fold(text), -1);
  }

  /** The text as a position or a bit mask, but only where it could not be meant as a label. */
  @Nullable BigInteger asNumber(String text) {
    String digits = Values.trim(text);
    return !hasNumber && NUMBER.matcher(digits).matches() ? new BigInteger(digits) : null;
  }

  @Override
  public String toString() {
    return Values.show(String.join(", ", all));
  }
}
