package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.Enumeration;
import matrixonewriter.value.FieldBuffer;
import org.jspecify.annotations.Nullable;

/** Encoded rows, end to end, ready to be a load's data as they are. */
public final class Rows {
  public final FieldBuffer buffer = new FieldBuffer();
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

  public void forbidLoad() {
    loadable = false;
  }

  boolean isLoadable() {
    return loadable;
  }

  public void clear() {
    count = 0;
    loadable = true;
    buffer.clear();
  }

  public int start(int row) {
    return bounds[row];
  }

  public int bytes(int row) {
    return bounds[row + 1] - bounds[row];
  }

  /** The row's values without quotes and escapes. */
  public byte[] @Nullable [] values(int row) {
    byte[] @Nullable [] values = new byte[width][];
    for (int field = 0, start = bounds[row]; field < width; field++) {
      int end = buffer.fieldEnd(start);
      values[field] = buffer.field(start, end);
      start = end + 1;
    }
    return values;
  }

  byte @Nullable [] value(int row, int field) {
    int start = start(row, field);
    return buffer.field(start, buffer.fieldEnd(start));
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
        narrow.buffer.put(index == fields.length - 1 ? FieldBuffer.ROW_END : ',');
      }
      narrow.endRow();
    }
    return narrow;
  }

  private int start(int row, int field) {
    int start = bounds[row];
    for (int skipped = 0; skipped < field; skipped++) {
      start = buffer.fieldEnd(start) + 1;
    }
    return start;
  }

  /** The clause that tells the server how to read {@link #stream}. */
  String format() {
    String escape = buffer.holdsNullMark() ? "\\\\" : "";
    return "CHARACTER SET binary FIELDS TERMINATED BY ',' ENCLOSED BY '\"' ESCAPED BY '"
        + escape
        + "' LINES TERMINATED BY '"
        + FieldBuffer.ROW_END
        + "'";
  }

  /** The chosen rows as load data, without a copy. */
  InputStream stream(int[] chosen) {
    boolean escaped = buffer.holdsNullMark();
    return new SequenceInputStream(
        new Enumeration<InputStream>() {
          private int next;

          @Override
          public boolean hasMoreElements() {
            return next < chosen.length;
          }

          @Override
          public InputStream nextElement() {
            int start = bounds[chosen[next]];
            while (!escaped && next + 1 < chosen.length && chosen[next + 1] == chosen[next] + 1) {
              next++;
            }
            int length = bounds[chosen[next++] + 1] - start;
            return escaped
                ? new ByteArrayInputStream(
                    new String(buffer.array(), start, length, ISO_8859_1)
                        .replace("\\", "\\\\")
                        .getBytes(ISO_8859_1))
                : new ByteArrayInputStream(buffer.array(), start, length);
          }
        });
  }
}
