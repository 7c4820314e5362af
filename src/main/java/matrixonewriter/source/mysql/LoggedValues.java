package matrixonewriter.source.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static matrixonewriter.schema.TypeKind.BINARY;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import com.github.shyiko.mysql.binlog.event.deserialization.AbstractRowsEventDataDeserializer;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import org.jspecify.annotations.Nullable;

/** Spells those of the binlog's values by which a row can be found again. */
final class LoggedValues {
  private static final long DATETIME_SIGN = 1L << 39;
  private static final int FIRST_YEAR = 1900;

  private LoggedValues() {}

  /**
   * The value as a query gives it, or null if that cannot be told. {@code meta} is the log's note
   * on its type.
   */
  static byte @Nullable [] spell(Column column, int meta, byte[] value) {
    if (column.type.isBinary() || column.type.is(CHAR, VARCHAR, TEXT)) {
      return string(column, value);
    }
    String text = text(column.type, meta, value);
    return text == null ? null : text.getBytes(UTF_8);
  }

  private static @Nullable String text(DataType type, int meta, byte[] value) {
    long number = littleEndian(value, 0, value.length);
    int spareBits = Long.SIZE - Byte.SIZE * value.length;
    switch (type.kind) {
      case INTEGER:
        return type.unsigned
            ? Long.toUnsignedString(number)
            : Long.toString((number << spareBits) >> spareBits);
      case DECIMAL:
        return AbstractRowsEventDataDeserializer.asBigDecimal(meta & 0xFF, meta >> Byte.SIZE, value)
            .toPlainString();
      case YEAR:
        return number == 0 ? "0000" : Long.toString(FIRST_YEAR + number);
      case ENUM:
        return number == 0 ? "" : type.labels.get((int) number - 1);
      case DATE:
        return date(number >> 9, (number >> 5) & 15, number & 31);
      case DATETIME:
      case INSTANT:
        int whole = value.length - (meta + 1) / 2;
        long micros =
            bigEndian(value, whole, value.length) * (long) Math.pow(100, 3 - (meta + 1) / 2);
        return time(type, bigEndian(value, 0, whole) & (DATETIME_SIGN - 1), micros);
      default:
        return null;
    }
  }

  static long littleEndian(byte[] bytes, int from, int to) {
    long number = 0;
    for (int at = to - 1; at >= from; at--) {
      number = (number << Byte.SIZE) | Byte.toUnsignedInt(bytes[at]);
    }
    return number;
  }

  private static long bigEndian(byte[] bytes, int from, int to) {
    long number = 0;
    for (int at = from; at < to; at++) {
      number = (number << Byte.SIZE) | Byte.toUnsignedInt(bytes[at]);
    }
    return number;
  }

  /** The log has text in the column's character set, and BINARY without its padding. */
  private static byte @Nullable [] string(Column column, byte[] value) {
    if (column.type.isBinary()) {
      return column.type.is(BINARY) ? Arrays.copyOf(value, column.type.size) : value;
    }
    String collation = column.collation;
    if (collation == null) {
      return null;
    }
    boolean same =
        collation.startsWith("utf8")
            || (!collation.matches("(utf16|utf32|ucs2|swe7).*")
                && IntStream.range(0, value.length).allMatch(at -> value[at] >= 0));
    return same ? value : null;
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
