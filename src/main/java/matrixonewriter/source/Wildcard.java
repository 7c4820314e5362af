package matrixonewriter.source;

import static java.util.stream.Collectors.toList;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import matrixonewriter.config.WriterException;

/** Decides which of the target's columns {@code ["*"]} stands for. */
final class Wildcard {
  private Wildcard() {}

  /**
   * The target's columns in the order of the values: by name where the target has all of the
   * source's names, and otherwise by position.
   */
  static List<String> match(List<String> source, List<String> target) {
    List<String> lower = lowerCase(target);
    List<Integer> places = lowerCase(source).stream().map(lower::indexOf).collect(toList());
    if (source.isEmpty()) {
      return target;
    }
    if (!places.contains(-1) && new HashSet<>(places).size() == places.size()) {
      return places.stream().map(target::get).collect(toList());
    }
    for (int place = 0; source.size() == target.size() && place < source.size(); place++) {
      if (places.get(place) >= 0 && !places.get(places.get(place)).equals(places.get(place))) {
        throw new WriterException(
            String.format(
                "column [\"*\"] would put the source's %s into %s, though the table has a column of"
                    + " that name; list the columns in the order of the source's: %s",
                source.get(place), target.get(place), String.join(", ", source)));
      }
    }
    return target;
  }

  private static List<String> lowerCase(List<String> names) {
    return names.stream().map(name -> name.toLowerCase(Locale.ROOT)).collect(toList());
  }
}
