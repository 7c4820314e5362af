package matrixonewriter.source.postgres;

import java.util.ArrayList;
import java.util.List;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/**
 * One change as test_decoding writes it, with a character for each byte. For example: {@code table
 * public.t: UPDATE: old-key: id[integer]:1 new-tuple: id[integer]:2 name[text]:'it''s'}.
 */
final class DecodedChange {
  static final String START = "table ";
  private static final String OLD = " old-key:";
  private static final String NEW = " new-tuple:";

  /** Several only for a TRUNCATE. */
  final List<String> relations = new ArrayList<>();

  final String action;
  private final String text;
  private final int tuples;

  DecodedChange(String text) {
    this.text = text;
    int at = START.length();
    for (boolean more = true; more; at += 2) {
      int end = unquoted(",:", at);
      relations.add(text.substring(at, end));
      more = text.charAt(end) == ',';
      at = end;
    }
    tuples = text.indexOf(':', at) + 1;
    action = text.substring(at, tuples - 1);
  }

  /**
   * For the old row if there is one, and then the new: the values of these columns, or null for
   * those not given.
   */
  List<@Nullable String[]> values(List<String> columns) {
    List<@Nullable String[]> rows = new ArrayList<>(2);
    int at = tuples;
    boolean hasOld = text.startsWith(OLD, at);
    at += hasOld ? OLD.length() : 0;
    rows.add(new String[columns.size()]);
    int missing = columns.size();
    while (at < text.length() && !text.startsWith(" (", at) && (missing > 0 || hasOld)) {
      if (text.startsWith(NEW, at)) {
        at += NEW.length();
        rows.add(new String[columns.size()]);
        missing = columns.size();
        hasOld = false;
        continue;
      }
      int type = unquoted("[", at);
      int place = columns.indexOf(name(text.substring(at + 1, type)));
      int start = unquoted(":", type) + 1;
      at = endOfValue(start);
      if (place >= 0) {
        missing--;
        rows.get(rows.size() - 1)[place] = value(text.substring(start, at), rows.get(0)[place]);
      }
    }
    return rows;
  }

  private static String name(String written) {
    return written.startsWith("\"")
        ? written.substring(1, written.length() - 1).replace("\"\"", "\"")
        : written;
  }

  private static @Nullable String value(String written, @Nullable String old) {
    if (written.startsWith("'")) {
      return written.substring(1, written.length() - 1).replace("''", "'");
    }
    return written.equals("null") ? null : written.equals("unchanged-toast-datum") ? old : written;
  }

  private int endOfValue(int start) {
    return outside('\'', " ", start);
  }

  private int unquoted(String stops, int from) {
    return outside('"', stops, from);
  }

  /** The place of the next of these characters that is not between quotes, or else the end. */
  private int outside(char quote, String stops, int from) {
    int at = from;
    for (; at < text.length() && stops.indexOf(text.charAt(at)) < 0; at++) {
      if (text.charAt(at) == quote) {
        at = text.indexOf(quote, at + 1);
        if (at < 0) {
          throw new WriterException("the source's log has a change with an open quote");
        }
      }
    }
    return at;
  }
}
