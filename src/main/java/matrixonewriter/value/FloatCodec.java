package matrixonewriter.value;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * FLOAT and DOUBLE: the nearest number that the type holds, but never zero or infinity in another's
 * place.
 */
final class FloatCodec extends Codec {
  /** Within these bounds text is in a FLOAT's range whatever its digits. */
  private static final int SAFE_LENGTH = 24;

  private static final int SAFE_EXPONENT = 12;

  private final boolean inKey;
  private final @Nullable ExactNumberCodec fixedScale;

  /** {@code fixedScale} is for a type such as FLOAT(7,2). */
  FloatCodec(Binding binding, boolean inKey, @Nullable ExactNumberCodec fixedScale) {
    super(binding);
    this.inKey = inKey;
    this.fixedScale = fixedScale;
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    if (fixedScale != null) {
      fixedScale.encode(value, out);
    } else if (value instanceof String) {
      return encode((String) value, 0, ((String) value).length(), out);
    } else {
      out.putAscii(nearest(value));
    }
    return false;
  }

  /** Tells whether the text was copied. */
  boolean encode(String text, int from, int to, FieldBuffer out) throws Refusal {
    // The server parses the text anyway. A key needs one spelling for each value.
    if (!inKey && isSafe(text, from, to)) {
      out.putAscii(text, from, to);
      return true;
    }
    out.putAscii(nearest(text.substring(from, to)));
    return false;
  }

  private String nearest(Object value) throws Refusal {
    BigDecimal exact = Numbers.parse(value);
    String digits = exact.toString();
    double nearest =
        binding == Binding.FLOAT ? Float.parseFloat(digits) : Double.parseDouble(digits);
    if (Double.isInfinite(nearest)) {
      throw new Refusal(
          "is beyond the greatest value, "
              + (binding == Binding.FLOAT ? "3.4028235E38" : Double.MAX_VALUE));
    }
    if (nearest == 0 && exact.signum() != 0) {
      throw new Refusal(
          "is below the smallest value, "
              + (binding == Binding.FLOAT ? "1.4E-45" : Double.MIN_VALUE));
    }
    return Double.toString(nearest);
  }

  private static boolean isSafe(String text, int from, int to) {
    if (to == from || to - from > SAFE_LENGTH) {
      return false;
    }
    int start = text.charAt(from) == '-' ? from + 1 : from;
    int at = Numbers.skipDigits(text, start, to);
    if (at == start) {
      return false;
    }
    if (at < to && text.charAt(at) == '.') {
      at = Numbers.skipDigits(text, at + 1, to);
    }
    if (at == to || (text.charAt(at) != 'e' && text.charAt(at) != 'E') || to - at > 4) {
      return at == to;
    }
    int exponent =
        at + 1 < to && (text.charAt(at + 1) == '-' || text.charAt(at + 1) == '+') ? at + 2 : at + 1;
    return exponent < to
        && Numbers.skipDigits(text, exponent, to) == to
        && Integer.parseInt(text.substring(exponent, to)) <= SAFE_EXPONENT;
  }

  @Override
  public @Nullable String comparedAs() {
    return binding == Binding.FLOAT ? "DOUBLE" : null;
  }
}
