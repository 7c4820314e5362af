package matrixonewriter.write;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Rows;
import matrixonewriter.value.Decimal;
import matrixonewriter.value.FieldBuffer;
import matrixonewriter.value.Moment;
import matrixonewriter.value.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * A batch's rows as they were read, in case one is rejected after all. Arrays cost the garbage
 * collector far less than the reader's objects would, and what a field holds unchanged is not
 * copied.
 */
final class RecordCopies {
  private static final byte NULL = 0;
  private static final byte TRUE = 1;
  private static final byte FALSE = 2;
  private static final byte TEXT = 3;
  private static final byte WHOLE_NUMBER = 4;
  private static final byte BYTES = 5;
  private static final byte DECIMAL = 6;
  private static final byte MOMENT = 7;

  /** Added to a kind whose value is the field's. */
  private static final byte IN_FIELD = 16;

  private static final List<Moment.Part> PARTS = asList(Moment.Part.values());

  /** For each place in a record, its field, or {@link Layout#NONE}. */
  private final int[] fieldAt;

  /** The kind of each value. */
  private byte[] kinds = {};

  /**
   * For each row: its record's number, where its copies start, and the milliseconds of its moments.
   */
  private long[] numbers = new long[64];

  private int[] firstNumbers = {};
  private final FieldBuffer copies = new FieldBuffer();
  private int count;
  private int numberCount;

  RecordCopies(Layout layout) {
    fieldAt = new int[layout.mapping.listed.size()];
    Arrays.fill(fieldAt, Layout.NONE);
    for (int index : layout.select(field -> field.source != Layout.NONE)) {
      fieldAt[layout.fields.get(index).source] = index;
    }
  }

  /**
   * Keeps an accepted record. {@code inField} says for each place whether its field holds the value
   * unchanged.
   */
  void add(long recordNumber, @Nullable Object[] values, boolean[] inField) {
    int width = fieldAt.length;
    if (count == firstNumbers.length || numberCount + width + 2 > numbers.length) {
      grow();
    }
    firstNumbers[count] = numberCount;
    numbers[numberCount++] = recordNumber;
    numbers[numberCount++] = copies.size();
    for (int place = 0; place < width; place++) {
      Object value = values[place];
      kinds[count * width + place] =
          (byte) (value == null ? NULL : inField[place] ? IN_FIELD + kindOf(value) : copy(value));
    }
    count++;
  }

  private void grow() {
    if (count == firstNumbers.length) {
      firstNumbers = Arrays.copyOf(firstNumbers, 2 * count + 16);
      kinds = Arrays.copyOf(kinds, firstNumbers.length * fieldAt.length);
    }
    if (numberCount + fieldAt.length + 2 > numbers.length) {
      numbers = Arrays.copyOf(numbers, 2 * (numberCount + fieldAt.length + 2));
    }
  }

  private static int kindOf(Object value) {
    return value instanceof String
        ? TEXT
        : value instanceof BigInteger ? WHOLE_NUMBER : value instanceof byte[] ? BYTES : DECIMAL;
  }

  /** Gives the value's kind. */
  @SuppressWarnings("EnumOrdinal") // The number never leaves this object.
  private int copy(Object value) {
    if (value instanceof Moment) {
      numbers[numberCount++] = ((Moment) value).millis;
      return MOMENT + ((Moment) value).part.ordinal();
    }
    if (value instanceof Boolean) {
      return (Boolean) value ? TRUE : FALSE;
    }
    int start = copies.size();
    try {
      if (value instanceof byte[]) {
        copies.putBytes((byte[]) value);
      } else {
        copies.putText(value.toString());
      }
    } catch (Refusal e) {
      // Half a surrogate pair, in a value that is not stored.
      copies.truncate(start);
      copies.putBytes(value.toString().getBytes(UTF_8));
    }
    copies.put(',');
    return kindOf(value);
  }

  /** Which record of the writer this row was, counting from 1. */
  long recordNumber(int row) {
    return numbers[firstNumbers[row]];
  }

  @Nullable Object[] restore(int row, Rows encoded) {
    @Nullable Object[] values = new Object[fieldAt.length];
    byte[] @Nullable [] fields = encoded.values(row);
    int at = (int) numbers[firstNumbers[row] + 1];
    int moment = firstNumbers[row] + 2;
    for (int place = 0; place < values.length; place++) {
      int kind = kinds[row * values.length + place];
      if (kind >= IN_FIELD) {
        values[place] = revive(kind - IN_FIELD, fields[fieldAt[place]]);
      } else if (kind >= MOMENT) {
        values[place] = new Moment(numbers[moment++], PARTS.get(kind - MOMENT));
      } else if (kind >= TEXT) {
        int end = copies.fieldEnd(at);
        values[place] = revive(kind, copies.field(at, end));
        at = end + 1;
      } else if (kind != NULL) {
        values[place] = kind == TRUE;
      }
    }
    return values;
  }

  private static Object revive(int kind, byte @Nullable [] field) {
    byte[] bytes = requireNonNull(field);
    if (kind == BYTES) {
      return bytes;
    }
    String text = new String(bytes, UTF_8);
    return kind == TEXT ? text : kind == DECIMAL ? Decimal.of(text) : new BigInteger(text);
  }

  /** With the room that the arrays may have to spare. */
  long bytes() {
    return copies.size()
        + 3L
            * ((long) numberCount * Long.BYTES + count * (fieldAt.length + 2L * Integer.BYTES))
            / 2;
  }

  void reserveTimes(double factor) {
    copies.reserveTimes(factor);
  }

  void clear() {
    copies.clear();
    count = 0;
    numberCount = 0;
  }
}
