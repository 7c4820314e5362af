package matrixonewriter.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import matrixonewriter.send.Field;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Rows;
import matrixonewriter.value.Binding;
import matrixonewriter.value.Decimal;
import matrixonewriter.value.FieldBuffer;
import matrixonewriter.value.Moment;
import org.jspecify.annotations.Nullable;

/**
 * A batch's rows as they were read, in case one is rejected after all. Bytes cost the garbage
 * collector far less than the reader's objects would, and what a field already holds unchanged is
 * not copied.
 */
final class RecordCopies {
  private static final int NULL = 0;
  private static final int TRUE = 1;
  private static final int FALSE = 2;
  private static final int LONG = 3;
  private static final int BIG_NUMBER = 4;
  private static final int TEXT = 5;
  private static final int BYTES = 6;
  private static final int DECIMAL = 7;
  private static final int AS_FIELD = 8;
  private static final int MOMENT = 9;
  private static final List<Moment.Part> PARTS = asList(Moment.Part.values());

  private final Field[] fields;

  /** For each place in a record, its field, or {@link Layout#NONE}. */
  private final int[] fieldAt;

  private final Rows copies = new Rows(0);
  private final FieldBuffer buffer = copies.buffer;

  RecordCopies(Layout layout) {
    fields = layout.fields.toArray(new Field[0]);
    fieldAt = new int[layout.mapping.listed.size()];
    Arrays.fill(fieldAt, Layout.NONE);
    for (int index : layout.select(field -> field.source != Layout.NONE)) {
      fieldAt[fields[index].source] = index;
    }
  }

  /** Keeps an accepted record. The fields of a {@code delete} hold only some of its values. */
  void add(long recordNumber, @Nullable Object[] values, boolean delete) {
    buffer.putLong(recordNumber);
    for (int place = 0; place < fieldAt.length; place++) {
      Object value = values[place];
      if (value == null) {
        buffer.put(NULL);
      } else if (!delete
          && fieldAt[place] != Layout.NONE
          && fields[fieldAt[place]].codec.keepsAsRead(value)) {
        buffer.put(AS_FIELD);
      } else {
        put(value);
      }
    }
    copies.endRow();
  }

  private void put(Object value) {
    if (value instanceof BigInteger && ((BigInteger) value).bitLength() < Long.SIZE) {
      buffer.put(LONG);
      buffer.putLong(((BigInteger) value).longValue());
    } else if (value instanceof Moment) {
      buffer.put(MOMENT + PARTS.indexOf(((Moment) value).part));
      buffer.putLong(((Moment) value).millis);
    } else if (value instanceof Boolean) {
      buffer.put((Boolean) value ? TRUE : FALSE);
    } else {
      buffer.put(
          value instanceof byte[]
              ? BYTES
              : value instanceof BigInteger
                  ? BIG_NUMBER
                  : value instanceof Decimal ? DECIMAL : TEXT);
      buffer.putBytes(value instanceof byte[] ? (byte[]) value : value.toString().getBytes(UTF_8));
      buffer.put(',');
    }
  }

  /** Which record of the writer this row was, counting from 1. */
  long recordNumber(int row) {
    return buffer.longAt(copies.start(row));
  }

  @Nullable Object[] restore(int row, Rows encoded) {
    @Nullable Object[] values = new Object[fieldAt.length];
    int at = copies.start(row) + Long.BYTES;
    for (int place = 0; place < values.length; place++) {
      int tag = buffer.array()[at++];
      if (tag == LONG || tag >= MOMENT) {
        values[place] =
            tag == LONG
                ? BigInteger.valueOf(buffer.longAt(at))
                : new Moment(buffer.longAt(at), PARTS.get(tag - MOMENT));
        at += Long.BYTES;
      } else if (tag == AS_FIELD) {
        values[place] =
            revive(
                fields[fieldAt[place]].codec.binding == Binding.BYTES ? BYTES : TEXT,
                encoded.value(row, fieldAt[place]));
      } else if (tag >= BIG_NUMBER) {
        int end = buffer.fieldEnd(at);
        values[place] = revive(tag, buffer.field(at, end));
        at = end + 1;
      } else if (tag != NULL) {
        values[place] = tag == TRUE;
      }
    }
    return values;
  }

  private static Object revive(int tag, byte @Nullable [] field) {
    byte[] bytes = requireNonNull(field);
    if (tag == BYTES) {
      return bytes;
    }
    String text = new String(bytes, UTF_8);
    return tag == TEXT ? text : tag == DECIMAL ? Decimal.of(text) : new BigInteger(text);
  }

  long bytes() {
    return buffer.size() + 2L * Integer.BYTES * copies.count();
  }

  void reserveTimes(double factor) {
    buffer.reserveTimes(factor);
  }

  void clear() {
    copies.clear();
  }
}
