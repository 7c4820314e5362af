package matrixonewriter.value;

import java.nio.ByteBuffer;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** UUID, from text with or without dashes and braces, or from 16 bytes. */
final class UuidCodec extends Codec {
  private static final int BYTES = 16;
  private static final String USUAL = new UUID(0, 0).toString();
  private static final Pattern SPELLING =
      Pattern.compile(
          "(?:urn:uuid:|\\{)?([0-9a-f]{8})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{4})-?([0-9a-f]{12})}?");

  UuidCodec() {
    super(Binding.TEXT);
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    if (value instanceof byte[] && ((byte[]) value).length == BYTES) {
      ByteBuffer halves = ByteBuffer.wrap((byte[]) value);
      out.putAscii(new UUID(halves.getLong(), halves.getLong()).toString());
      return false;
    }
    if (value instanceof String && isUsual((String) value)) {
      out.putAscii((String) value);
      return true;
    }
    Matcher parts = SPELLING.matcher(Values.trim(Values.text(value)).toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new Refusal("is not a UUID of 32 hexadecimal digits");
    }
    for (int part = 1; part <= parts.groupCount(); part++) {
      out.putAscii(part == 1 ? parts.group(part) : "-" + parts.group(part));
    }
    return false;
  }

  private static boolean isUsual(String text) {
    boolean usual = text.length() == USUAL.length();
    for (int at = 0; usual && at < text.length(); at++) {
      char letter = text.charAt(at);
      usual =
          USUAL.charAt(at) == '-'
              ? letter == '-'
              : (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'f');
    }
    return usual;
  }
}
