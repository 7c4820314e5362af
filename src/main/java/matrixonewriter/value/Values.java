package matrixonewriter.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a reader can send: null, a BigInteger, a String (DataX holds decimals as text too), a
 * Boolean, a byte array, a {@link Moment} or a {@link Decimal}.
 */
public final class Values {
  static final String HALF_A_PAIR = "holds half of a surrogate pair, which UTF-8 cannot store";

  private static final Pattern NULL_WORD = Pattern.compile("\\\\N|(?i)null|n/?a|none");
  private static final int SHOWN_CHARS = 40;
  private static final int SHOWN_BYTES = 16;
  private static final int MAX_NUMBER_BITS = 4096;

  private Values() {}

  static String text(Object value) throws Refusal {
    if (value instanceof String) {
      return (String) value;
    }
    if (value instanceof Decimal) {
      return ((Decimal) value).text;
    }
    if (value instanceof Moment) {
      return ((Moment) value).asClock().toString();
    }
    if (isHuge(value)) {
      throw new Refusal("has more digits than any column holds");
    }
    try {
      return value instanceof byte[]
          ? UTF_8.newDecoder().decode(ByteBuffer.wrap((byte[]) value)).toString()
          : value.toString();
    } catch (CharacterCodingException e) {
      throw new Refusal("is not UTF-8 text");
    }
  }

  /** One character for each byte, which is right for ASCII. */
  @SuppressWarnings("deprecation") // For ISO 8859-1, Java 8 would make a decoder each time.
  public static String latin1(byte[] bytes, int from, int to) {
    return new String(bytes, 0, from, to - from);
  }

  static void requireWellFormed(String text) throws Refusal {
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw new Refusal(HALF_A_PAIR);
    }
  }

  private static boolean isHuge(Object value) {
    return value instanceof BigInteger && ((BigInteger) value).bitLength() > MAX_NUMBER_BITS;
  }

  /**
   * Also takes off the no-break and ideographic spaces of spreadsheets, and a file's byte order
   * mark.
   */
  static String trim(String text) {
    int start = 0;
    int end = text.length();
    while (start < end && isSpace(text.charAt(start))) {
      start++;
    }
    while (start < end && isSpace(text.charAt(end - 1))) {
      end--;
    }
    return text.substring(start, end);
  }

  private static boolean isSpace(char letter) {
    return (letter <= ' ' || letter > '~')
        && (Character.isWhitespace(letter) || Character.isSpaceChar(letter) || letter == '\uFEFF');
  }

  /** Whether this is one of the words that exports write for NULL. */
  static boolean spellsNull(Object value) {
    return value instanceof String && NULL_WORD.matcher(trim((String) value)).matches();
  }

  public static boolean isBlank(Object value) {
    return value instanceof String && trim((String) value).isEmpty();
  }

  /** The value for a message: short, and on one line. */
  public static String show(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    if (isHuge(value)) {
      return "a number of " + ((BigInteger) value).bitLength() + " bits";
    }
    StringBuilder shown = new StringBuilder();
    if (value instanceof byte[]) {
      byte[] bytes = (byte[]) value;
      for (int at = 0; at < Math.min(bytes.length, SHOWN_BYTES); at++) {
        shown.append(String.format("%02x", bytes[at]));
      }
      return "0x" + shown + (bytes.length > SHOWN_BYTES ? "..." : "");
    }
    String text = value.toString();
    int at = 0;
    for (;
        at < text.length() && at < SHOWN_CHARS;
        at += Character.charCount(text.codePointAt(at))) {
      int letter = text.codePointAt(at);
      int type = Character.getType(letter);
      if (type == Character.CONTROL
          || type == Character.SURROGATE
          || type == Character.LINE_SEPARATOR) {
        shown.append(String.format("\\u%04x", letter));
      } else {
        shown.appendCodePoint(letter);
      }
    }
    return "'" + shown + (at < text.length() ? "...'" : "'");
  }
}
