package matrixonewriter.conflict;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.send.Key;
import org.jspecify.annotations.Nullable;

/** The rows that matter to a batch, as the table would hold them by now, by each unique key. */
final class KeyIndex {
  /** One such row. */
  static final class Entry {
    @Nullable String[] values;

    /** The latest step that writes it, and the batch's row that does so. */
    @Nullable Step step;

    int row;

    /** The key by which that step finds it, or null if the step inserts it. */
    @Nullable Key updatedBy;

    boolean rekeyed;

    Entry(@Nullable String[] values) {
      this.values = values;
    }
  }

  private final Key[] keys;
  private final List<Map<String, Entry>> entries = new ArrayList<>();

  KeyIndex(List<Key> keys, int rows) {
    this.keys = keys.toArray(new Key[0]);
    keys.forEach(key -> entries.add(new HashMap<>(2 * rows)));
  }

  @Nullable Entry holder(Key key, @Nullable String[] values) {
    int index = 0;
    while (keys[index] != key) {
      index++;
    }
    String value = key.valueIn(values);
    return value == null ? null : entries.get(index).get(value);
  }

  /**
   * The first key, in the table's order, whose value is held by a row other than {@code except}.
   */
  @Nullable Key firstTaken(@Nullable String[] values, @Nullable Entry except) {
    for (Key key : keys) {
      Entry holder = holder(key, values);
      if (holder != null && holder != except) {
        return key;
      }
    }
    return null;
  }

  void add(Entry entry) {
    for (int index = 0; index < keys.length; index++) {
      String value = keys[index].valueIn(entry.values);
      if (value != null) {
        entries.get(index).put(value, entry);
      }
    }
  }

  void remove(Entry entry) {
    for (int index = 0; index < keys.length; index++) {
      entries.get(index).remove(keys[index].valueIn(entry.values));
    }
  }
}
