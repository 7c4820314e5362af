package matrixonewriter.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** BINARY, VARBINARY and BLOB. A bulk load neither checks nor pads them. */
final class BinaryCodec extends Codec {
  private final long maxBytes;
  private final boolean padded;

  BinaryCodec(long maxBytes, boolean padded) {
    super(Binding.BYTES);
    this.maxBytes = maxBytes;
    this.padded = padded;
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    byte[] bytes = value instanceof byte[] ? (byte[]) value : utf8(Values.text(value));
    if (bytes.length > maxBytes) {
      throw new Refusal("is longer than " + maxBytes + " bytes");
    }
    out.putBytes(padded ? Arrays.copyOf(bytes, (int) maxBytes) : bytes);
    return !padded && value instanceof byte[];
  }

  private static byte[] utf8(String text) throws Refusal {
    Values.requireWellFormed(text);
    return text.getBytes(UTF_8);
  }

  @Override
  public boolean blankIsNull() {
    return false;
  }
}
