package matrixonewriter.value;

import static java.util.Arrays.asList;

import java.math.BigInteger;
import java.util.List;
import java.util.Locale;

/**
 * BOOL. The server would store false for the number 2, so only what clearly means one or the other
 * passes.
 */
final class BoolCodec extends Codec {
  private static final List<String> TRUE = asList("1", "true", "t", "yes", "y", "on", "1.0", "是");
  private static final List<String> FALSE = asList("0", "false", "f", "no", "n", "off", "0.0", "否");

  BoolCodec() {
    super(Binding.NUMBER);
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    if (value instanceof Boolean) {
      out.put((Boolean) value ? '1' : '0');
      return false;
    }
    boolean one = value.equals(BigInteger.ONE) || value.equals("1");
    boolean plain = one || value.equals(BigInteger.ZERO) || value.equals("0");
    out.put((plain ? one : spelt(value)) ? '1' : '0');
    return plain;
  }

  private static boolean spelt(Object value) throws Refusal {
    String word = Values.trim(Values.text(value)).toLowerCase(Locale.ROOT);
    if (TRUE.contains(word) || FALSE.contains(word)) {
      return TRUE.contains(word);
    }
    if (!word.matches("\\+?0*[01](\\.0*)?")) {
      throw new Refusal("is not true, false, 1 or 0");
    }
    return word.contains("1");
  }

  @Override
  public String comparedAs() {
    return "SIGNED";
  }
}
