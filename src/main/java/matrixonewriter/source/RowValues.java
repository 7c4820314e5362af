package matrixonewriter.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import matrixonewriter.schema.Column;
import matrixonewriter.value.Values;
import org.jspecify.annotations.Nullable;

/** Turns the bytes of a row that a server sent into the values that the sink takes. */
public final class RowValues {
  private final int[] places;
  private final boolean[] binary;
  private final @Nullable Object[] values;

  /**
   * {@code places} says where each column is in a row, or is negative for one that is not there.
   */
  public RowValues(List<Column> columns, int[] places) {
    this.places = places;
    binary = new boolean[places.length];
    for (int index = 0; index < places.length; index++) {
      binary[index] = columns.get(index).type.isBinary();
    }
    values = new Object[places.length];
  }

  /** The array is reused. */
  public @Nullable Object[] of(byte[] @Nullable [] row) {
    for (int index = 0; index < places.length; index++) {
      byte[] value = places[index] < 0 ? null : row[places[index]];
      values[index] = value == null || binary[index] ? value : text(value);
    }
    return values;
  }

  /** Bytes that may not be UTF-8 stay bytes, which the sink decodes strictly. */
  private static Object text(byte[] value) {
    int bits = 0;
    for (byte next : value) {
      bits |= next;
    }
    if (bits >= 0) {
      return Values.latin1(value, 0, value.length);
    }
    String text = new String(value, UTF_8);
    return text.indexOf('\uFFFD') < 0 ? text : value;
  }
}
