package matrixonewriter.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Growing bytes in the format of a bulk load: fields split by commas, text in double quotes, NULL
 * as a bare word. Equal values of a key column give equal bytes.
 *
 * <p>A quote within text is doubled, and nothing else is escaped: an escape character costs
 * MatrixOne a tenth of its time, and a regular expression for each field that uses it.
 */
public final class FieldBuffer {
  /** Not a line feed, before which MatrixOne would drop a value's closing CR. */
  public static final char ROW_END = ';';

  private static final String NULL = "NULL";

  private static final int TEXT_SLICE = 2048;

  /** Room for the rest of a row, so that a few more bytes do not copy a large value again. */
  private static final int SLACK = 4 * TEXT_SLICE;

  private byte[] bytes = new byte[256];
  private int size;
  private boolean holdsNullMark;
  private boolean rounded;
  private final char[] slice = new char[TEXT_SLICE + 1];

  public byte[] array() {
    return bytes;
  }

  public int size() {
    return size;
  }

  public void truncate(int newSize) {
    size = newSize;
  }

  public void clear() {
    size = 0;
    holdsNullMark = false;
  }

  /**
   * Whether some value is \N, which MatrixOne reads as NULL, even in quotes, unless it is escaped.
   */
  public boolean holdsNullMark() {
    return holdsNullMark;
  }

  /** A codec says that the value it is writing lost digits, or its time of day. */
  void markRounded() {
    rounded = true;
  }

  /** Whether a value was rounded since the last call. */
  public boolean takeRounded() {
    boolean marked = rounded;
    rounded = false;
    return marked;
  }

  /** Makes room for so many times the present size, and a little more for rows that run longer. */
  public void reserveTimes(double factor) {
    reserve((int) (size * (factor * 1.05 - 1)));
  }

  private void reserve(int more) {
    if (bytes.length - size < more) {
      grow(more);
    }
  }

  /** Apart from {@link #reserve}, so that the compiler need not copy it into every caller. */
  private void grow(int more) {
    bytes = Arrays.copyOf(bytes, Math.max(size + more, bytes.length + bytes.length / 2));
  }

  public void put(int oneByte) {
    reserve(1);
    bytes[size++] = (byte) oneByte;
  }

  public void putField(FieldBuffer source, int start, int end) {
    put(source.bytes, start, end);
    holdsNullMark |= source.holdsNullMark;
  }

  void put(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, size, to - from);
    size += to - from;
  }

  public void putNull() {
    putAscii(NULL);
  }

  @SuppressWarnings("deprecation") // It keeps each character's low byte, which is right for ASCII.
  void putAscii(String text, int from, int to) {
    reserve(to - from);
    text.getBytes(from, to, bytes, size);
    size += to - from;
  }

  /** Whether the bytes from {@code start} on are just this text. */
  boolean holdsFrom(int start, String text) {
    boolean same = size - start == text.length();
    for (int at = 0; same && at < text.length(); at++) {
      same = bytes[start + at] == text.charAt(at);
    }
    return same;
  }

  void putAscii(String text) {
    putAscii(text, 0, text.length());
  }

  /** A number that is not negative, padded with zeros to at least {@code width} digits. */
  public void putDigits(long number, int width) {
    // 1233 / 4096 is the logarithm of two, so this is the count of digits or one less.
    int digits = ((Long.SIZE - Long.numberOfLeadingZeros(number)) * 1233) >>> 12;
    digits = Math.max(width, number >= Numbers.POWERS_OF_TEN[digits] ? digits + 1 : digits);
    reserve(digits);
    long rest = number;
    int at = size + digits;
    for (; at > size + 1; at -= 2) {
      long next = rest / 100;
      setPair(at - 2, (int) (rest - next * 100));
      rest = next;
    }
    if (at > size) {
      bytes[size] = (byte) ('0' + rest);
    }
    size += digits;
  }

  /** A number below 100 as two digits. */
  void putPair(int number) {
    reserve(2);
    setPair(size, number);
    size += 2;
  }

  /** Three such numbers with a mark between them, as in 10:05:00. */
  void putPairs(int first, int second, int third, char mark) {
    reserve(8);
    setPair(size, first);
    bytes[size + 2] = (byte) mark;
    setPair(size + 3, second);
    bytes[size + 5] = (byte) mark;
    setPair(size + 6, third);
    size += 8;
  }

  private void setPair(int at, int number) {
    int tens = number / 10;
    bytes[at] = (byte) ('0' + tens);
    bytes[at + 1] = (byte) ('0' + number - tens * 10);
  }

  /** Encodes and escapes in one pass, which is most of the work on a table of text. */
  public void putText(String text) throws Refusal {
    if (text.length() > SLACK) {
      reserve(text.length() + SLACK);
    }
    put('"');
    for (int from = 0; from < text.length(); ) {
      int to = Math.min(from + TEXT_SLICE, text.length());
      if (to < text.length() && Character.isHighSurrogate(text.charAt(to - 1))) {
        to++;
      }
      text.getChars(from, to, slice, 0);
      putSlice(to - from);
      from = to;
    }
    closeQuotes(text.length());
  }

  private void putSlice(int length) throws Refusal {
    reserve(3 * length);
    byte[] out = bytes;
    int plain = copyPlain(slice, length, out, size);
    int end = size + plain;
    for (int at = plain; at < length; at++) {
      char letter = slice[at];
      if (letter < 0x80) {
        end = escape((byte) letter, out, end);
      } else if (letter < 0x800) {
        out[end++] = (byte) (0xC0 | (letter >> 6));
        out[end++] = (byte) (0x80 | (letter & 0x3F));
      } else if (!Character.isSurrogate(letter)) {
        out[end++] = (byte) (0xE0 | (letter >> 12));
        out[end++] = (byte) (0x80 | ((letter >> 6) & 0x3F));
        out[end++] = (byte) (0x80 | (letter & 0x3F));
      } else if (at + 1 < length && Character.isSurrogatePair(letter, slice[at + 1])) {
        byte[] pair = new String(slice, at++, 2).getBytes(UTF_8);
        System.arraycopy(pair, 0, out, end, pair.length);
        end += pair.length;
      } else {
        throw new Refusal(Values.HALF_A_PAIR);
      }
    }
    size = end;
  }

  /**
   * Copies up to the first quote or character beyond ASCII. So simple a loop runs several times as
   * fast.
   */
  private static int copyPlain(char[] letters, int length, byte[] out, int start) {
    for (int at = 0; at < length; at++) {
      char letter = letters[at];
      if (letter >= 0x80 || letter == '"') {
        return at;
      }
      out[start + at] = (byte) letter;
    }
    return length;
  }

  public void putBytes(byte[] value) {
    int quotes = 0;
    for (byte next : value) {
      quotes += next == '"' ? 1 : 0;
    }
    reserve(value.length + quotes + SLACK);
    bytes[size++] = '"';
    if (quotes == 0) {
      put(value, 0, value.length);
    } else {
      for (byte next : value) {
        size = escape(next, bytes, size);
      }
    }
    closeQuotes(value.length);
  }

  private void closeQuotes(int length) {
    holdsNullMark |= length == 2 && bytes[size - 2] == '\\' && bytes[size - 1] == 'N';
    put('"');
  }

  private static int escape(byte value, byte[] out, int at) {
    out[at] = value;
    if (value != '"') {
      return at + 1;
    }
    out[at + 1] = value;
    return at + 2;
  }

  /**
   * Where the field that starts at {@code start} ends. A comma or a row's end follows every field.
   */
  public int fieldEnd(int start) {
    int at = start;
    // Quotes within a value are doubled, so each quote flips the state.
    for (boolean quoted = false; quoted || (bytes[at] != ',' && bytes[at] != ROW_END); at++) {
      quoted ^= bytes[at] == '"';
    }
    return at;
  }

  /** A field's bytes as they stand, one to a character, or null for NULL. */
  public @Nullable String encodedField(int start, int end) {
    return bytes[start] == 'N' ? null : Values.latin1(bytes, start, end);
  }

  /** The value of a field that {@link #encodedField} gave. */
  public static byte[] valueOf(String encoded) {
    return requireNonNull(field(encoded.getBytes(ISO_8859_1), 0, encoded.length()));
  }

  /** A field's value without quotes and escapes, or null for NULL. */
  public byte @Nullable [] field(int start, int end) {
    return field(bytes, start, end);
  }

  private static byte @Nullable [] field(byte[] bytes, int start, int end) {
    if (bytes[start] != '"') {
      return bytes[start] == 'N' ? null : Arrays.copyOfRange(bytes, start, end);
    }
    byte[] value = new byte[end - start - 2];
    int length = 0;
    for (int at = start + 1; at < end - 1; at++) {
      value[length++] = bytes[at];
      at += bytes[at] == '"' ? 1 : 0;
    }
    return length == value.length ? value : Arrays.copyOf(value, length);
  }
}
