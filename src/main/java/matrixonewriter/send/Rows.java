package matrixonewriter.send;

import java.util.Arrays;
import java.util.BitSet;
import matrixonewriter.value.FieldBuffer;
import org.jspecify.annotations.Nullable;

/** Encoded rows, end to end, ready to be a load's data as they are. */
public final class Rows {
  public final FieldBuffer buffer = new FieldBuffer();

  /** The rows that leave their AUTO_INCREMENT value to the server. */
  public final BitSet generatedIds = new BitSet();

  /** The rows that ask for their key to be deleted. */
  public final BitSet deletes = new BitSet();

  private final int width;

  /** Row n lies between bounds n and n + 1. */
  private int[] bounds = new int[64];

  private int count;
  private boolean loadable = true;

  public Rows(int width) {
    this.width = width;
  }

  public int count() {
    return count;
  }

  /** Ends a field with the comma or the row's end that is due after it. */
  public void endField(int field) {
    buffer.put(field == width - 1 ? FieldBuffer.ROW_END : ',');
  }

  /** Makes a row of what was written to the buffer since the last one. */
  public void endRow() {
    if (count + 1 == bounds.length) {
      bounds = Arrays.copyOf(bounds, bounds.length * 2);
    }
    bounds[++count] = buffer.size();
  }

  public void discardUnfinishedRow() {
    buffer.truncate(bounds[count]);
  }

  /** Sends this batch by statements, for it holds a row that a load cannot carry. */
  public void forbidLoad() {
    loadable = false;
  }

  public boolean isLoadable() {
    return loadable;
  }

  public void clear() {
    count = 0;
    loadable = true;
    buffer.clear();
    generatedIds.clear();
    deletes.clear();
  }

  public int start(int row) {
    return bounds[row];
  }

  public int bytes(int row) {
    return bounds[row + 1] - bounds[row];
  }

  /** A field's value without quotes and escapes, or null for NULL. */
  public byte @Nullable [] value(int row, int field) {
    int start = start(row, field);
    return buffer.field(start, buffer.fieldEnd(start));
  }

  /** Every field's {@link #value}, in one pass over the row. */
  public byte[] @Nullable [] values(int row) {
    byte[] @Nullable [] values = new byte[width][];
    for (int field = 0, start = bounds[row]; field < width; field++) {
      int end = buffer.fieldEnd(start);
      values[field] = buffer.field(start, end);
      start = end + 1;
    }
    return values;
  }

  /**
   * The chosen fields as they are encoded, at their own positions; NULL and the others are null.
   */
  public @Nullable String[] encoded(int row, int[] chosen) {
    @Nullable String[] fields = new String[width];
    for (int field : chosen) {
      int start = start(row, field);
      fields[field] = buffer.encodedField(start, buffer.fieldEnd(start));
    }
    return fields;
  }

  /** A copy of some fields of some rows. */
  Rows project(int[] chosen, int[] fields) {
    Rows narrow = new Rows(fields.length);
    for (int row : chosen) {
      for (int index = 0; index < fields.length; index++) {
        int start = start(row, fields[index]);
        narrow.buffer.putField(buffer, start, buffer.fieldEnd(start));
        narrow.endField(index);
      }
      narrow.endRow();
    }
    return narrow;
  }

  int start(int row, int field) {
    int start = bounds[row];
    for (int skipped = 0; skipped < field; skipped++) {
      start = buffer.fieldEnd(start) + 1;
    }
    return start;
  }

  public static int[] range(int from, int to) {
    int[] rows = new int[to - from];
    for (int index = 0; index < rows.length; index++) {
      rows[index] = from + index;
    }
    return rows;
  }
}
