package matrixonewriter.source;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a table between two positions. A position is a row's key, as text that is not SQL.
 */
public final class KeyRange {
  public static final KeyRange ALL = new KeyRange(null, null);

  /** The position before the first row, or null from the table's start. */
  public final @Nullable String after;

  /** The position of the last row, or null to the table's end. */
  public final @Nullable String last;

  public KeyRange(@Nullable String after, @Nullable String last) {
    this.after = after;
    this.last = last;
  }

  static String position(byte[][] key) {
    return Arrays.stream(key).map(Base64.getEncoder()::encodeToString).collect(joining(","));
  }

  static List<byte[]> key(String position) {
    return Arrays.stream(position.split(",", -1))
        .map(Base64.getDecoder()::decode)
        .collect(toList());
  }
}
