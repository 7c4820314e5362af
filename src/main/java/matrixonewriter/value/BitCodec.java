package matrixonewriter.value;

import java.math.BigInteger;

/** BIT(n), from a number or from big-endian bytes. */
final class BitCodec extends Codec {
  /** A load takes a BIT as bytes, but trims those that are white space, which start at 9. */
  private static final int MAX_LOADED_BITS = 3;

  private final ExactNumberCodec range;

  BitCodec(int bits) {
    super(bits > MAX_LOADED_BITS ? Binding.NUMBER : Binding.BITS);
    range = ExactNumberCodec.integer(bits, true);
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    Object number = value instanceof byte[] ? new BigInteger(1, (byte[]) value) : value;
    if (binding == Binding.NUMBER) {
      range.write(number, out);
    } else {
      out.putBytes(new byte[] {range.fit(number, out).byteValue()});
    }
    return false;
  }

  @Override
  boolean takesBytes() {
    return true;
  }

  @Override
  public String comparedAs() {
    return "UNSIGNED";
  }
}
