package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import matrixonewriter.server.Link;
import matrixonewriter.server.Sql;
import matrixonewriter.value.Binding;
import matrixonewriter.value.Codec;
import matrixonewriter.value.FieldBuffer;
import matrixonewriter.value.Refusal;
import org.jspecify.annotations.Nullable;

/** Asks the server which of some rows' values of one key it holds. */
public final class KeyLookup {
  static final int MAX_LIST = 5000;

  /** Reading a range is about this much quicker, row for row, than asking for a list. */
  private static final int SPARE_ROWS = 3;

  private final Layout layout;
  private final Key key;
  private final int[] wantedFields;
  private final String select;
  private final String lock;

  /** {@code wanted} names what to read of each row found; it includes the key. */
  public KeyLookup(Layout layout, Key key, Key wanted, boolean lockRows) {
    this.layout = layout;
    this.key = key;
    wantedFields = wanted.fields;
    select = "SELECT " + String.join(", ", layout.comparables(wanted));
    lock = lockRows ? " FOR UPDATE" : "";
  }

  /** The stored rows that share the key with one of these, as encoded fields. */
  public List<@Nullable String[]> find(Link link, Rows rows, int from, int to) throws SQLException {
    Condition range = range(rows, from, to);
    long inRange =
        range.run(link, "SELECT COUNT(*)", "", results -> results.next() ? results.getLong(1) : 0);
    List<@Nullable String[]> found = new ArrayList<>();
    if (inRange == 0) {
      return found;
    }
    Map<String, Integer> sought = new LinkedHashMap<>();
    for (int row = from; row < to; row++) {
      sought.putIfAbsent(key.valueIn(rows.encoded(row, key.fields)), row);
    }
    sought.remove(null);
    if (inRange <= (long) SPARE_ROWS * sought.size()) {
      range.run(link, select, lock, results -> collect(results, sought, found));
      return found;
    }
    int[] candidates = sought.values().stream().mapToInt(Integer::intValue).toArray();
    for (int next = 0, size = MAX_LIST; next < candidates.length; ) {
      int[] chunk = Arrays.copyOfRange(candidates, next, Math.min(candidates.length, next + size));
      // One list for each column also matches their other combinations; if those are many, ask for
      // fewer.
      long limit =
          key.fields.length == 1 || chunk.length == 1
              ? Integer.MAX_VALUE
              : (long) SPARE_ROWS * MAX_LIST;
      if (lists(rows, chunk)
              .run(
                  link,
                  select,
                  " LIMIT " + limit + lock,
                  results -> collect(results, sought, found))
          < limit) {
        next += chunk.length;
      } else {
        size = chunk.length / 2;
      }
    }
    return found;
  }

  private long collect(
      ResultSet results, Map<String, Integer> sought, List<@Nullable String[]> found)
      throws SQLException {
    FieldBuffer buffer = new FieldBuffer();
    long count = 0;
    for (; results.next(); count++) {
      @Nullable String[] stored = new String[layout.fields.size()];
      for (int column = 0; column < wantedFields.length; column++) {
        stored[wantedFields[column]] =
            encode(results.getBytes(column + 1), wantedFields[column], buffer);
      }
      if (sought.remove(key.valueIn(stored)) != null) {
        found.add(stored);
      }
    }
    return count;
  }

  private @Nullable String encode(byte @Nullable [] stored, int field, FieldBuffer buffer) {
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

  /** Each key column between its least and its greatest value in the rows. */
  private Condition range(Rows rows, int from, int to) {
    Condition condition = new Condition();
    for (int part = 0; part < key.fields.length; part++) {
      Codec codec = layout.fields.get(key.fields[part]).codec;
      byte[] least = null;
      byte[] greatest = null;
      for (int row = from; row < to && codec.sorts(); row++) {
        byte[] value = rows.value(row, key.fields[part]);
        if (value != null) {
          least = least == null || compare(value, least, codec.binding) < 0 ? value : least;
          greatest =
              greatest == null || compare(value, greatest, codec.binding) > 0 ? value : greatest;
        }
      }
      if (least != null && greatest != null) {
        condition.add(part, " BETWEEN ? AND ?", asList(least, greatest));
      }
    }
    return condition;
  }

  /** A column's numbers all have the same scale and no leading zero. */
  private static int compare(byte[] left, byte[] right, Binding binding) {
    int sign = 1;
    if (binding == Binding.NUMBER) {
      sign = left[0] == '-' ? -1 : 1;
      if ((left[0] == '-') != (right[0] == '-')) {
        return sign;
      }
      if (left.length != right.length) {
        return sign * (left.length - right.length);
      }
    }
    for (int at = 0; at < Math.min(left.length, right.length); at++) {
      if (left[at] != right[at]) {
        return sign * (Byte.toUnsignedInt(left[at]) - Byte.toUnsignedInt(right[at]));
      }
    }
    return left.length - right.length;
  }

  private Condition lists(Rows rows, int[] chunk) {
    Condition condition = new Condition();
    for (int part = 0; part < key.fields.length; part++) {
      Map<ByteBuffer, byte[]> distinct = new HashMap<>();
      for (int row : chunk) {
        byte[] value = requireNonNull(rows.value(row, key.fields[part]));
        distinct.put(ByteBuffer.wrap(value), value);
      }
      condition.add(part, " IN (" + Sql.repeat("?", distinct.size(), ",") + ")", distinct.values());
    }
    return condition;
  }

  private interface Reader {
    long read(ResultSet results) throws SQLException;
  }

  /** A WHERE clause over the key's columns, with its parameters. */
  private final class Condition {
    private final StringJoiner text = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
    private final List<byte[]> values = new ArrayList<>();
    private final List<Binding> bindings = new ArrayList<>();

    void add(int part, String test, Collection<byte[]> parameters) {
      text.add(layout.comparables(key).get(part) + test);
      values.addAll(parameters);
      bindings.addAll(
          Collections.nCopies(
              parameters.size(), layout.fields.get(key.fields[part]).codec.binding));
    }

    long run(Link link, String head, String tail, Reader reader) throws SQLException {
      return link.prepared(
          head + " FROM " + Sql.name(key.table) + text + tail,
          statement -> {
            for (int index = 0; index < values.size(); index++) {
              bindings.get(index).bind(statement, index + 1, values.get(index));
            }
            try (ResultSet results = statement.executeQuery()) {
              return reader.read(results);
            }
          });
    }
  }
}
