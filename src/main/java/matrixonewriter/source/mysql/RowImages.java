package matrixonewriter.source.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static matrixonewriter.schema.TypeKind.BINARY;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import com.github.shyiko.mysql.binlog.event.EventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import org.jspecify.annotations.Nullable;

/**
 * Reads the rows of a binlog event, and spells those values that find a row again. The library's
 * own dates would lose zeros and microseconds, and its decimals cost much where they are not
 * wanted.
 */
final class RowImages extends AbstractRowsEventDataDeserializer<EventData> {
  private static final int[] DECIMAL_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};
  private static final int WORD_DIGITS = 9;
  private static final long DATETIME_SIGN = 1L << 39;
  private static final int FIRST_YEAR = 1900;

  RowImages(Map<Long, TableMapEventData> tables) {
    super(tables);
  }

  @Override
  public EventData deserialize(ByteArrayInputStream event) {
    throw new UnsupportedOperationException("rows are read one at a time");
  }

  /** The values of the columns that are present, in their order. */
  @Nullable Serializable[] row(long table, BitSet present, ByteArrayInputStream event)
      throws IOException {
    return deserializeRow(table, present, event);
  }

  @Override
  protected Serializable deserializeCell(
      ColumnType type, int meta, int length, ByteArrayInputStream event) throws IOException {
    switch (type) {
      case NEWDECIMAL:
        return event.read(
            decimalBytes((meta & 0xFF) - (meta >> Byte.SIZE)) + decimalBytes(meta >> Byte.SIZE));
      case DATE:
        return event.readInteger(3);
      case DATETIME_V2:
        return new long[] {
          bigEndian(event.read(5)) - DATETIME_SIGN, deserializeFractionalSeconds(meta, event)
        };
      case TIMESTAMP_V2:
        return new long[] {bigEndian(event.read(4)), deserializeFractionalSeconds(meta, event)};
      case STRING:
        return event.read(event.readInteger(length < 256 ? 1 : 2));
      case VARCHAR:
      case VAR_STRING:
        return event.read(event.readInteger(meta < 256 ? 1 : 2));
      default:
        return super.deserializeCell(type, meta, length, event);
    }
  }

  private static int decimalBytes(int digits) {
    return digits / WORD_DIGITS * Integer.BYTES + DECIMAL_BYTES[digits % WORD_DIGITS];
  }

  private static long bigEndian(byte[] bytes) {
    long number = 0;
    for (byte next : bytes) {
      number = (number << Byte.SIZE) | Byte.toUnsignedInt(next);
    }
    return number;
  }

  /**
   * The value as a query gives it, or null if that cannot be told, as of a column that has been
   * altered since.
   */
  static byte @Nullable [] spell(Column column, int meta, @Nullable Serializable cell) {
    DataType type = column.type;
    if (cell instanceof byte[] && !type.is(DECIMAL)) {
      return string(column, (byte[]) cell);
    }
    String text = null;
    if (cell instanceof byte[] && meta == (type.size | (type.scale << Byte.SIZE))) {
      text = asBigDecimal(type.size, type.scale, ((byte[]) cell).clone()).toPlainString();
    } else if (cell instanceof long[] && type.is(DATETIME, INSTANT)) {
      text = time(type, ((long[]) cell)[0], ((long[]) cell)[1]);
    } else if (cell instanceof Integer || cell instanceof Long) {
      text = number(type, ((Number) cell).longValue());
    }
    return text == null ? null : text.getBytes(UTF_8);
  }

  /** The log has text in the column's character set, and BINARY without its padding. */
  private static byte @Nullable [] string(Column column, byte[] value) {
    if (column.type.isBinary()) {
      return column.type.is(BINARY) ? Arrays.copyOf(value, column.type.size) : value;
    }
    String collation = column.collation;
    if (collation == null || !column.type.is(CHAR, VARCHAR, TEXT)) {
      return null;
    }
    boolean same =
        collation.startsWith("utf8")
            || (!collation.matches("(utf16|utf32|ucs2|swe7).*")
                && IntStream.range(0, value.length).allMatch(at -> value[at] >= 0));
    return same ? value : null;
  }

  private static @Nullable String number(DataType type, long value) {
    switch (type.kind) {
      case INTEGER:
        return type.unsigned
            ? Long.toUnsignedString(value & (-1L >>> (Long.SIZE - type.size)))
            : Long.toString(value);
      case YEAR:
        return value == FIRST_YEAR ? "0000" : Long.toString(value);
      case ENUM:
        return value == 0
            ? ""
            : value > 0 && value <= type.labels.size() ? type.labels.get((int) value - 1) : null;
      case DATE:
        return date(value >> 9, (value >> 5) & 15, value & 31);
      default:
        return null;
    }
  }

  private static String time(DataType type, long packed, long micros) {
    long days = packed >> 17;
    String date = date((days >> 5) / 13, (days >> 5) % 13, days & 31);
    long seconds = ((packed >> 12) & 31) * 3600 + ((packed >> 6) & 63) * 60 + (packed & 63);
    if (type.is(INSTANT)) {
      date = packed == 0 ? date : LocalDate.ofEpochDay(packed / 86_400).toString();
      seconds = packed % 86_400;
    }
    return String.format(
        Locale.ROOT,
        "%s %02d:%02d:%02d.%06d",
        date,
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        micros);
  }

  private static String date(long year, long month, long day) {
    return String.format(Locale.ROOT, "%04d-%02d-%02d", year, month, day);
  }
}
