package matrixonewriter.value;

import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** UUID, from text with or without dashes and braces, or from 16 bytes. */
final class UuidCodec extends Codec {
  private static final int BYTES = 16;
  private static final Pattern SPELLING =
      Pattern.compile(
          "(?:urn:uuid:|\\{)?([0-9a-f]{8})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{12})}?");

  UuidCodec() {
    super(Binding.TEXT);
  }

  @Override
  void write(Object value, FieldBuffer out) throws Refusal {
    if (value instanceof byte[] && ((byte[]) value).length == BYTES) {
      ByteBuffer halves = ByteBuffer.wrap((byte[]) value);
      out.putAscii(new UUID(halves.getLong(), halves.getLong()).toString());
      return;
    }
    Matcher parts = SPELLING.matcher(Values.trim(Values.text(value)).toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new Refusal("is not a UUID of 32 hexadecimal digits");
    }
    for (int part = 1; part <= parts.groupCount(); part++) {
      out.putAscii(part == 1 ? parts.group(part) : "-" + parts.group(part));
    }
  }
}
