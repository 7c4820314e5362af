package matrixonewriter.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Integers and DECIMAL: a range and a scale. */
final class ExactNumberCodec extends Codec {
  private final BigDecimal least;
  private final BigDecimal greatest;
  private final int scale;
  private final boolean integer;
  private final long leastUnscaled;
  private final long greatestUnscaled;

  private ExactNumberCodec(
      BigInteger leastUnscaled, BigInteger greatestUnscaled, int scale, boolean integer) {
    super(Binding.NUMBER);
    this.integer = integer;
    this.scale = scale;
    least = new BigDecimal(leastUnscaled, scale);
    greatest = new BigDecimal(greatestUnscaled, scale);
    this.leastUnscaled = leastUnscaled.max(BigInteger.valueOf(-Long.MAX_VALUE)).longValue();
    this.greatestUnscaled = greatestUnscaled.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue();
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
  void write(Object value, FieldBuffer out) throws Refusal {
    long unscaled = Numbers.plainUnscaled(value, scale, out);
    if (unscaled < leastUnscaled || unscaled > greatestUnscaled) {
      out.putAscii(fit(value, out).toPlainString());
      return;
    }
    if (unscaled < 0) {
      out.put('-');
    }
    if (scale == 0) {
      out.putDigits(Math.abs(unscaled), 1);
    } else {
      out.putDigits(Math.abs(unscaled) / Numbers.POWERS_OF_TEN[scale], 1);
      out.put('.');
      out.putDigits(Math.abs(unscaled) % Numbers.POWERS_OF_TEN[scale], scale);
    }
  }

  /** The number at this scale. Rounding is marked in {@code out}. */
  BigDecimal fit(Object value, FieldBuffer out) throws Refusal {
    BigDecimal exact = Numbers.parse(value);
    BigDecimal rounded = exact.setScale(scale, RoundingMode.HALF_UP);
    if (rounded.compareTo(exact) != 0) {
      out.markRounded();
    }
    if (rounded.compareTo(least) < 0 || rounded.compareTo(greatest) > 0) {
      throw new Refusal(
          "is outside the range " + least.toPlainString() + " to " + greatest.toPlainString());
    }
    return rounded;
  }

  /** MatrixOne's BETWEEN misses rows of a DECIMAL key once they are flushed. */
  @Override
  public boolean sorts() {
    return integer;
  }
}
