package matrixonewriter.reader;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Table;

/** Decides which of the target's columns {@code ["*"]} stands for. */
final class Wildcard {
  private Wildcard() {}

  /** The target's columns in the order of the values, which must be the same for every header. */
  static List<String> match(List<Header> headers, Table target) {
    List<String> all = target.columnNames();
    List<String> stored =
        target.columns.stream()
            .filter(column -> !column.generated)
            .map(column -> column.name)
            .collect(toList());
    List<String> agreed = all;
    for (Header header : headers) {
      List<String> matched = match(header, all, stored);
      if (header != headers.get(0) && !matched.equals(agreed)) {
        throw header.unlike(headers.get(0));
      }
      agreed = matched;
    }
    return agreed;
  }

  /**
   * By name where the target has all of the header's names, and otherwise by position. {@code
   * stored} lacks the generated columns, which a record may leave out.
   */
  static List<String> match(Header header, List<String> all, List<String> stored) {
    Map<String, List<String>> bySpelling = all.stream().collect(groupingBy(Header::plain));
    List<String> named =
        header.names.stream()
            .map(name -> pick(name, bySpelling.getOrDefault(Header.plain(name), emptyList())))
            .collect(toList());
    if (!named.contains("") && new HashSet<>(named).size() == named.size()) {
      return named;
    }
    List<String> byPosition = named.size() == stored.size() ? stored : all;
    for (int place = 0; named.size() == byPosition.size() && place < named.size(); place++) {
      String name = named.get(place);
      int own = byPosition.indexOf(name);
      if (!name.isEmpty() && (own < 0 || !named.get(own).equals(name))) {
        throw new WriterException(
            String.format(
                "column [\"*\"] would put the source's %s into %s, though the table has a column of"
                    + " that name; list the columns in the order of %s: %s",
                header.names.get(place),
                byPosition.get(place),
                header.origin,
                String.join(", ", header.names)));
      }
    }
    return all;
  }

  /** Of the columns that a name could mean, the only one or the exact one; else empty text. */
  private static String pick(String name, List<String> columns) {
    return columns.size() == 1 && !name.isEmpty()
        ? columns.get(0)
        : columns.stream().filter(name::equalsIgnoreCase).findFirst().orElse("");
  }
}
