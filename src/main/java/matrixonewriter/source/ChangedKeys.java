package matrixonewriter.source;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Collections.emptyMap;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import matrixonewriter.value.Values;
import org.jspecify.annotations.Nullable;

/**
 * Which rows of which tables have changed. A key is the values of a {@link LoggedTable#locator},
 * spelt as a sink takes them. Past a bound in memory, the table with the most keys counts as
 * changed anywhere.
 */
public final class ChangedKeys {
  /** None of the events below: the row with this key is likely to be on both sides. */
  public static final int UPDATED = 0;

  /** A row with this key was added, so the copy is unlikely to have one. */
  public static final int ADDED = 1;

  /** A row with this key may have set off an ON DELETE rule. */
  public static final int DELETED = 2;

  /** A row with this key may have set off an ON UPDATE rule. */
  public static final int REKEYED = 4;

  /** What a key takes besides its characters, here and while its row is read. */
  private static final int KEY_BYTES = 160;

  private static final class Keys {
    final Map<String, Integer> events = new LinkedHashMap<>();
    long bytes;
  }

  private final long mostBytes;
  private final Map<LoggedTable, Keys> known = new HashMap<>();
  private final Set<LoggedTable> anywhere = new HashSet<>();
  private long bytes;

  public ChangedKeys(long mostBytes) {
    this.mostBytes = mostBytes;
  }

  /** With a part that is missing or NULL, the key cannot find its row. */
  public void add(LoggedTable table, byte[] @Nullable [] parts, int events) {
    String key = pack(parts);
    if (key == null) {
      addAnywhere(table);
    } else {
      add(table, key, events);
    }
  }

  private void add(LoggedTable table, String key, int events) {
    if (anywhere.contains(table)) {
      return;
    }
    Keys keys = known.computeIfAbsent(table, each -> new Keys());
    Integer earlier = keys.events.putIfAbsent(key, events);
    if (earlier != null) {
      keys.events.put(key, earlier | (events & ~ADDED));
      return;
    }
    keys.bytes += KEY_BYTES + 4L * key.length();
    bytes += KEY_BYTES + 4L * key.length();
    if (bytes > mostBytes) {
      addAnywhere(
          Collections.max(
                  known.entrySet(), Comparator.comparingLong(entry -> entry.getValue().bytes))
              .getKey());
    }
  }

  /** For a change that does not tell its rows. */
  public void addAnywhere(LoggedTable table) {
    forget(table);
    anywhere.add(table);
  }

  public void addAll(ChangedKeys other) {
    other.anywhere.forEach(this::addAnywhere);
    other.known.forEach(
        (table, keys) -> keys.events.forEach((key, events) -> add(table, key, events)));
  }

  public void forget(LoggedTable table) {
    anywhere.remove(table);
    Keys keys = known.remove(table);
    bytes -= keys == null ? 0 : keys.bytes;
  }

  public boolean isEmpty() {
    return known.isEmpty() && anywhere.isEmpty();
  }

  public boolean isAnywhere(LoggedTable table) {
    return anywhere.contains(table);
  }

  /** Each packed key with what has happened to it. */
  public Map<String, Integer> of(LoggedTable table) {
    Keys keys = known.get(table);
    return keys == null ? emptyMap() : keys.events;
  }

  /** Each part follows its length, so that whole numbers sort by size. */
  public static @Nullable String pack(byte[] @Nullable [] parts) {
    StringBuilder key = new StringBuilder();
    for (byte[] part : parts) {
      if (part == null || part.length > Character.MAX_VALUE) {
        return null;
      }
      key.append((char) part.length).append(Values.latin1(part, 0, part.length));
    }
    return parts.length == 0 ? null : key.toString();
  }

  public static byte[][] unpack(String key, int width) {
    byte[][] parts = new byte[width][];
    for (int part = 0, at = 0; part < width; part++) {
      int end = at + 1 + key.charAt(at);
      parts[part] = key.substring(at + 1, end).getBytes(ISO_8859_1);
      at = end;
    }
    return parts;
  }
}
