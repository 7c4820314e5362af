package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Collections.emptyList;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.server.Link;
import matrixonewriter.value.FieldBuffer;
import matrixonewriter.value.Refusal;
import org.jspecify.annotations.Nullable;

/** Asks the server which of some rows' values of one key it holds. */
public final class KeyLookup {
  /** Reading a range is about this much quicker, row for row, than asking for a list. */
  private static final int SPARE_ROWS = 3;

  private final Layout layout;
  private final Key key;
  private final int[] wantedFields;
  private final String select;
  private final Map<String, Integer> sought;
  private final List<@Nullable String[]> found = new ArrayList<>();
  private final FieldBuffer buffer = new FieldBuffer();

  private KeyLookup(Layout layout, Key key, Key wanted, int rows) {
    sought = new LinkedHashMap<>(2 * rows);
    this.layout = layout;
    this.key = key;
    wantedFields = wanted.fields;
    select = "SELECT " + String.join(", ", layout.comparables(wanted));
  }

  /**
   * The stored rows that share the key with one of these rows, each as the encoded fields of {@code
   * wanted}.
   */
  public static List<@Nullable String[]> find(
      Link link, Layout layout, Key key, Key wanted, Rows rows, int from, int to)
      throws SQLException {
    KeyCondition range = KeyCondition.around(layout, key, rows, from, to);
    long inRange =
        range.run(
            link,
            "SELECT COUNT(*)",
            statement -> {
              try (ResultSet count = statement.executeQuery()) {
                return count.next() ? count.getLong(1) : 0;
              }
            });
    if (inRange == 0) {
      return emptyList();
    }
    KeyLookup lookup = new KeyLookup(layout, key, wanted, to - from);
    for (int row = from; row < to; row++) {
      lookup.sought.putIfAbsent(key.valueIn(rows.encoded(row, key.fields)), row);
    }
    lookup.sought.remove(null);
    if (inRange <= (long) SPARE_ROWS * lookup.sought.size()) {
      range.run(link, lookup.select, lookup::collect);
    } else {
      for (int[] chunk :
          KeyCondition.chunks(
              lookup.sought.values().stream().mapToInt(Integer::intValue).toArray())) {
        KeyCondition.among(layout, key, rows, chunk).run(link, lookup.select, lookup::collect);
      }
    }
    return lookup.found;
  }

  private boolean collect(PreparedStatement statement) throws SQLException {
    // Row by row, so that the rows in a range that nobody asked for take no memory.
    statement.setFetchSize(Integer.MIN_VALUE);
    try (ResultSet results = statement.executeQuery()) {
      while (results.next()) {
        @Nullable String[] stored = new String[layout.fields.size()];
        for (int column = 0; column < wantedFields.length; column++) {
          stored[wantedFields[column]] = encode(results.getBytes(column + 1), wantedFields[column]);
        }
        if (sought.remove(key.valueIn(stored)) != null) {
          found.add(stored);
        }
      }
    }
    return true;
  }

  private @Nullable String encode(byte @Nullable [] stored, int field) {
    if (stored == null) {
      return null;
    }
    buffer.clear();
    try {
      layout.fields.get(field).codec.encodeStored(stored, buffer);
      return buffer.encodedField(0, buffer.size());
    } catch (Refusal e) {
      // Another loader stored what the codec refuses, so it equals no row of this job.
      return "\0" + new String(stored, ISO_8859_1);
    }
  }
}
