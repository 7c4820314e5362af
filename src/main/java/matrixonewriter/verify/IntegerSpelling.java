package matrixonewriter.verify;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.TypeKind;

/**
 * Reads a DECIMAL or a date with a time as a count of its smallest unit, and spells it here. See
 * {@link Trait#PRINTS_ONLY_INTEGERS_QUICKLY}.
 */
final class IntegerSpelling implements UnaryOperator<byte[]> {
  private static final int LONG_DIGITS = 18;
  private static final long SECOND = 1_000_000;
  private static final long DAY = 86_400 * SECOND;

  /** Stands for a zero date, which has no distance from any other. */
  private static final long ZERO_DATE = -Long.MAX_VALUE;

  private static final byte[] ZEROS = "0000-00-00 00:00:00.000000".getBytes(US_ASCII);
  private static final int WHOLE_SECONDS = "0000-00-00 00:00:00".length();

  private final DataType type;

  IntegerSpelling(DataType type) {
    this.type = type;
  }

  static boolean suits(DataType type) {
    return type.is(TypeKind.DATETIME, TypeKind.INSTANT)
        || (type.is(TypeKind.DECIMAL) && type.size > 0 && type.size <= LONG_DIGITS);
  }

  String sql(String column) {
    if (type.kind == TypeKind.DECIMAL) {
      return column + " DIV " + BigDecimal.ONE.movePointLeft(type.scale).toPlainString();
    }
    return "CASE WHEN "
        + column
        + " IS NOT NULL THEN COALESCE(TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', "
        + column
        + "), "
        + ZERO_DATE
        + ") END";
  }

  @Override
  public byte[] apply(byte[] integer) {
    boolean negative = integer[0] == '-';
    long count = 0;
    for (int at = negative ? 1 : 0; at < integer.length; at++) {
      count = count * 10 + (integer[at] - '0');
    }
    return type.kind == TypeKind.DECIMAL
        ? decimal(count, negative, integer.length)
        : dateTime(negative ? -count : count);
  }

  private byte[] decimal(long units, boolean negative, int length) {
    int sign = negative ? 1 : 0;
    int point = Math.max(length - type.scale, sign + 1);
    byte[] text = new byte[type.scale == 0 ? point : point + 1 + type.scale];
    putDigits(text, sign, point, putDigits(text, point + 1, text.length, units));
    if (type.scale > 0) {
      text[point] = '.';
    }
    if (negative) {
      text[0] = '-';
    }
    return text;
  }

  private static byte[] dateTime(long micros) {
    if (micros == ZERO_DATE) {
      return Arrays.copyOf(ZEROS, WHOLE_SECONDS);
    }
    LocalDate date = LocalDate.ofEpochDay(Math.floorDiv(micros, DAY));
    long time = Math.floorMod(micros, DAY);
    byte[] text = Arrays.copyOf(ZEROS, time % SECOND == 0 ? WHOLE_SECONDS : ZEROS.length);
    putDigits(text, 0, 4, date.getYear());
    putDigits(text, 5, 7, date.getMonthValue());
    putDigits(text, 8, 10, date.getDayOfMonth());
    long seconds = time / SECOND;
    putDigits(text, 11, 13, seconds / 3600);
    putDigits(text, 14, 16, seconds / 60 % 60);
    putDigits(text, 17, WHOLE_SECONDS, seconds % 60);
    putDigits(text, WHOLE_SECONDS + 1, text.length, time % SECOND);
    return text;
  }

  /** Fills the places with the number's last digits, and gives the rest of it. */
  private static long putDigits(byte[] text, int from, int to, long number) {
    long rest = number;
    for (int at = to - 1; at >= from; at--, rest /= 10) {
      text[at] = (byte) ('0' + rest % 10);
    }
    return rest;
  }
}
