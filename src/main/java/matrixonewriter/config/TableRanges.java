package matrixonewriter.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Expands one item of {@code table}: a comma list whose names may hold a range, as in t_[00-15].
 */
public final class TableRanges {
  private static final int MAX_TABLES = 100_000;
  private static final Pattern ITEM = Pattern.compile("(?:`[^`]*+`|[^,])++");
  private static final Pattern RANGE =
      Pattern.compile("((?:\\w+\\.)?\\w+)\\[(\\d{1,18})-(\\d{1,18})](.*)");

  private TableRanges() {}

  public static List<String> expand(String written) {
    List<String> names = new ArrayList<>();
    for (Matcher items = ITEM.matcher(written); items.find(); ) {
      String item = items.group().trim();
      Matcher range = RANGE.matcher(item);
      if (range.matches()) {
        addRange(range, names);
      } else if (!item.isEmpty()) {
        names.add(item);
      }
    }
    return names;
  }

  private static void addRange(Matcher range, List<String> names) {
    boolean reversed = Long.parseLong(range.group(2)) > Long.parseLong(range.group(3));
    String lower = range.group(reversed ? 3 : 2);
    long first = Long.parseLong(lower);
    long last = Long.parseLong(range.group(reversed ? 2 : 3));
    if (names.size() + last - first >= MAX_TABLES) {
      throw new WriterException(
          "table '" + range.group() + "' names more than " + MAX_TABLES + " tables");
    }
    String number = lower.startsWith("0") ? "%0" + lower.length() + "d" : "%d";
    for (long index = first; index <= last; index++) {
      names.add(range.group(1) + String.format(Locale.ROOT, number, index) + range.group(4));
    }
  }
}
