package matrixonewriter.reader;

import static java.util.stream.Collectors.toList;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import matrixonewriter.config.WriterException;

/** The names of a reader's values in one of its tables, queries or files. */
final class Header {
  /** As in "table orders_1", or a file's path. */
  final String origin;

  /** Empty text for a value that has no name, such as a constant. */
  final List<String> names;

  Header(String origin, List<String> names) {
    this.origin = origin;
    this.names = names;
  }

  /** A name as people spell it in any header: "Unit Price" and unit_price give the same. */
  static String plain(String name) {
    return name.toLowerCase(Locale.ROOT).replaceAll("[\\s_-]", "");
  }

  List<String> plainNames() {
    return names.stream().map(Header::plain).collect(toList());
  }

  /**
   * A record does not say where it came from, so all origins must have their values in one order.
   */
  static void requireOneOrder(List<Header> headers) {
    Map<String, Header> firstWith = new HashMap<>();
    Map<String, Integer> places = new HashMap<>();
    for (Header header : headers) {
      List<String> plain = header.plainNames();
      for (String name : plain) {
        Header first = firstWith.computeIfAbsent(name, unused -> header);
        int place = plain.indexOf(name);
        if (!name.isEmpty() && places.computeIfAbsent(name, unused -> place) != place) {
          throw header.unlike(first);
        }
      }
    }
  }

  WriterException unlike(Header other) {
    return new WriterException(
        String.format(
            "%s has the columns %s, but %s has %s, so values would land in the wrong column. Give"
                + " them the same columns in the same order, or load them in separate jobs",
            origin, String.join(", ", names), other.origin, String.join(", ", other.names)));
  }
}
