package matrixonewriter.value;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** BIT(n), from a number or from big-endian bytes. */
final class BitCodec extends Codec {
  private final int bits;
  private final ExactNumberCodec range;

  BitCodec(int bits) {
    super(Binding.BITS);
    this.bits = bits;
    range = ExactNumberCodec.integer(bits, true);
  }

  @Override
  void write(Object value, FieldBuffer out) throws Refusal {
    long number =
        range
            .fit(value instanceof byte[] ? new BigInteger(1, (byte[]) value) : value, out)
            .longValue();
    byte[] all = ByteBuffer.allocate(Long.BYTES).putLong(number).array();
    out.putBytes(Arrays.copyOfRange(all, Long.BYTES - (bits + 7) / 8, Long.BYTES));
  }

  @Override
  public String comparedAs() {
    return "UNSIGNED";
  }
}
