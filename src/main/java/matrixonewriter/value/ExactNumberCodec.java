package matrixonewriter.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Integers and DECIMAL: a range and a scale. */
final class ExactNumberCodec extends Codec {
  private static final int NOT_PLAIN = -1;

  private final BigDecimal least;
  private final BigDecimal greatest;
  private final int scale;
  private final boolean integer;
  private final String leastText;
  private final String greatestText;
  private final long leastWhole;
  private final long greatestWhole;

  private ExactNumberCodec(
      BigInteger leastUnscaled, BigInteger greatestUnscaled, int scale, boolean integer) {
    super(Binding.NUMBER);
    this.integer = integer;
    this.scale = scale;
    least = new BigDecimal(leastUnscaled, scale);
    greatest = new BigDecimal(greatestUnscaled, scale);
    leastText = least.toPlainString();
    greatestText = greatest.toPlainString();
    leastWhole = least.toBigInteger().max(BigInteger.valueOf(-Long.MAX_VALUE)).longValue();
    greatestWhole = greatest.toBigInteger().min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
  }

  static ExactNumberCodec integer(int bits, boolean unsigned) {
    BigInteger beyond = BigInteger.ONE.shiftLeft(unsigned ? bits : bits - 1);
    return new ExactNumberCodec(
        unsigned ? BigInteger.ZERO : beyond.negate(), beyond.subtract(BigInteger.ONE), 0, true);
  }

  static ExactNumberCodec decimal(int precision, int scale, boolean unsigned) {
    BigInteger greatest = BigInteger.TEN.pow(precision).subtract(BigInteger.ONE);
    return new ExactNumberCodec(
        unsigned ? BigInteger.ZERO : greatest.negate(), greatest, scale, false);
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    int decimals =
        value instanceof String
            ? putPlain((String) value, out)
            : value instanceof BigInteger ? putWhole((BigInteger) value, out) : NOT_PLAIN;
    if (decimals == NOT_PLAIN) {
      out.putAscii(fit(value, out).toPlainString());
      return false;
    }
    if (decimals == scale) {
      return true;
    }
    if (decimals == 0) {
      out.put('.');
    }
    out.putDigits(0, scale - decimals);
    return false;
  }

  private int putWhole(BigInteger value, FieldBuffer out) {
    long number = value.longValue();
    if (value.bitLength() >= Long.SIZE || number < leastWhole || number > greatestWhole) {
      return NOT_PLAIN;
    }
    if (number < 0) {
      out.put('-');
    }
    out.putDigits(Math.abs(number), 1);
    return 0;
  }

  /** Copies text that is in range and lacks at most some closing zeros, and gives its decimals. */
  private int putPlain(String text, FieldBuffer out) {
    int length = text.length();
    int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
    int point = Numbers.skipDigits(text, start, length);
    int decimals = Math.max(0, length - point - 1);
    boolean plain =
        point > start
            && decimals <= scale
            && (point == length
                || (decimals > 0
                    && text.charAt(point) == '.'
                    && Numbers.skipDigits(text, point + 1, length) == length));
    // Zero has no sign, and no other number a leading zero.
    if (!plain
        || (text.charAt(start) == '0' && (point > start + 1 || (start == 1 && isZero(text))))) {
      return NOT_PLAIN;
    }
    String bound = start == 1 ? leastText : greatestText;
    int boundPoint = bound.length() - (scale == 0 ? 0 : scale + 1);
    if (point > boundPoint || (point == boundPoint && text.compareTo(bound) > 0)) {
      return NOT_PLAIN;
    }
    out.putAscii(text);
    return decimals;
  }

  private static boolean isZero(String text) {
    return text.chars().allMatch(letter -> letter <= '0');
  }

  /** The number at this scale. Rounding is marked in {@code out}. */
  BigDecimal fit(Object value, FieldBuffer out) throws Refusal {
    BigDecimal exact = Numbers.parse(value);
    BigDecimal rounded = exact.setScale(scale, RoundingMode.HALF_UP);
    if (rounded.compareTo(exact) != 0) {
      out.markRounded();
    }
    if (rounded.compareTo(least) < 0 || rounded.compareTo(greatest) > 0) {
      throw new Refusal("is outside the range " + leastText + " to " + greatestText);
    }
    return rounded;
  }

  /** MatrixOne's BETWEEN misses rows of a DECIMAL key once they are flushed. */
  @Override
  public boolean sorts() {
    return integer;
  }
}
