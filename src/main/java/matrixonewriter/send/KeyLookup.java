package matrixonewriter.send;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import matrixonewriter.server.RowHandler;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import matrixonewriter.value.FieldBuffer;
import matrixonewriter.value.Refusal;
import org.jspecify.annotations.Nullable;

/** Asks the server for the stored rows that share a key with some rows of a batch. */
public final class KeyLookup {
  /** Reading a range is about this much quicker, row for row, than asking for a list. */
  private static final int SPARE_ROWS = 6;

  private final TargetConnection connection;
  private final Layout layout;
  private final Rows rows;
  private final int[] chosen;
  private final FieldBuffer buffer = new FieldBuffer();
  private final BitSet matched = new BitSet();

  public KeyLookup(TargetConnection connection, Layout layout, Rows rows, int from, int to) {
    this.connection = connection;
    this.layout = layout;
    this.rows = rows;
    chosen = Rows.range(from, to);
  }

  /**
   * The rows that hold one of the unique keys, each as its encoded {@link Layout#comparedFields}.
   * With {@code locking}, nobody can change them until the transaction ends.
   */
  public List<@Nullable String[]> storedRows(boolean locking) throws SQLException {
    List<@Nullable String[]> found = new ArrayList<>();
    int[] compared = layout.comparedFields();
    matched.clear();
    for (Key key : layout.keys.unique) {
      find(key, compared, selectList(layout, compared), locking ? " FOR UPDATE" : "", found);
    }
    return found;
  }

  /** Follows {@link #storedRows}, and gives the batch's rows by which it found one. */
  public int[] matchedRows() {
    return matched.stream().toArray();
  }

  /** The values of a foreign key that have a parent. */
  public Set<String> parents(Key key) throws SQLException {
    List<@Nullable String[]> found = new ArrayList<>();
    String columns =
        IntStream.range(0, key.fields.length)
            .mapToObj(part -> key.column(part, ""))
            .collect(joining(", "));
    find(key, key.fields, columns, "", found);
    return found.stream().map(key::valueIn).collect(toSet());
  }

  static String selectList(Layout layout, int[] fields) {
    return Arrays.stream(fields)
        .mapToObj(layout.fields::get)
        .map(field -> field.comparable(Sql.name(field.column.name)))
        .collect(joining(", "));
  }

  private void find(
      Key key, int[] wanted, String columns, String lock, List<@Nullable String[]> found)
      throws SQLException {
    String from = " FROM " + Sql.name(key.table) + " WHERE ";
    String range = KeyCondition.around(key, "", rows, chosen);
    long inRange =
        chosen.length == 1
            ? Long.MAX_VALUE
            : connection.queryNumber("SELECT COUNT(*)" + from + range);
    if (inRange == 0) {
      return;
    }
    Map<@Nullable String, Integer> sought = new LinkedHashMap<>(2 * chosen.length);
    for (int row : chosen) {
      sought.putIfAbsent(key.valueIn(rows.encoded(row, key.fields)), row);
    }
    sought.remove(null);
    // A key has one holder, so what an earlier key has found need not be asked for again.
    found.forEach(stored -> sought.remove(key.valueIn(stored)));
    RowHandler collect =
        result -> {
          @Nullable String[] stored = read(result, wanted);
          if (chosen.length == 1 && !key.exact) {
            matchByCollation(key, stored);
          }
          Integer row = sought.remove(key.valueIn(stored));
          if (row != null) {
            found.add(stored);
            matched.set(row);
          }
        };
    if (inRange <= (long) SPARE_ROWS * sought.size()) {
      connection.stream("SELECT " + columns + from + range + lock, collect);
      return;
    }
    boolean oneByOne =
        !lock.isEmpty()
            && chosen.length > 1
            && KeyCondition.needsSubquery(layout, key)
            && layout.dialect.has(Trait.LOCKING_READ_TAKES_NO_SUBQUERY);
    if (oneByOne) {
      // Only a stored key can be locked, so the others need no query of their own.
      List<@Nullable String[]> unlocked = new ArrayList<>();
      find(key, wanted, columns, "", unlocked);
      sought.keySet().retainAll(unlocked.stream().map(key::valueIn).collect(toSet()));
    }
    int[] missing = sought.values().stream().mapToInt(Integer::intValue).toArray();
    for (Action chunk : Action.insert(missing).chunks(oneByOne ? 1 : KeyCondition.MAX_KEYS)) {
      connection.stream(
          "SELECT " + columns + from + KeyCondition.among(layout, key, rows, chunk.rows) + lock,
          collect);
    }
  }

  /** The server matched this row with the only one sought, so the two count as spelt alike. */
  private void matchByCollation(Key key, @Nullable String[] stored) {
    @Nullable String[] given = rows.encoded(chosen[0], key.fields);
    for (int field : key.fields) {
      stored[field] = given[field];
    }
  }

  private @Nullable String[] read(byte[] @Nullable [] result, int[] wanted) {
    @Nullable String[] stored = new String[layout.fields.size()];
    for (int column = 0; column < wanted.length; column++) {
      byte[] value = result[column];
      stored[wanted[column]] = value == null ? null : encode(value, wanted[column]);
    }
    return stored;
  }

  private @Nullable String encode(byte[] stored, int field) {
    buffer.clear();
    try {
      layout.fields.get(field).codec.encodeStored(stored, buffer);
      return buffer.encodedField(0, buffer.size());
    } catch (Refusal e) {
      // Another loader stored what the codec refuses, such as too long a text. No row equals it.
      buffer.clear();
      buffer.putBytes(stored);
      return buffer.encodedField(0, buffer.size());
    }
  }
}
