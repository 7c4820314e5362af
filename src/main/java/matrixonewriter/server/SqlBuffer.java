package matrixonewriter.server;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/**
 * A statement as the UTF-8 bytes that the server gets. Rows are written into it once, where the
 * driver would hold several copies of each.
 */
public final class SqlBuffer {
  /** Room for the command that {@link TargetConnection} puts before the text. */
  static final int HEAD = 3;

  private static final byte[] HEX = "0123456789abcdef".getBytes(US_ASCII);

  byte[] bytes = new byte[1024];
  int end = HEAD;

  public int size() {
    return end - HEAD;
  }

  public SqlBuffer clear() {
    end = HEAD;
    return this;
  }

  /** Makes room at once, which spares a large value the copies of growing. */
  public void reserve(int more) {
    if (bytes.length - end < more) {
      bytes = Arrays.copyOf(bytes, Math.max(end + more + 1024, Math.min(2 * end, end + (1 << 20))));
    }
  }

  public SqlBuffer sql(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    return sql(encoded, 0, encoded.length);
  }

  public SqlBuffer sql(char ascii) {
    reserve(1);
    bytes[end++] = (byte) ascii;
    return this;
  }

  /** For bytes that the writer made itself, such as digits. */
  public SqlBuffer sql(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, bytes, end, to - from);
    end += to - from;
    return this;
  }

  /** A string literal. A quote is doubled, so the text stays text in any sql_mode. */
  public SqlBuffer text(byte[] utf8, int from, int to) {
    return sql('\'').escaped(utf8, from, to).sql('\'');
  }

  /** What stands between a string literal's quotes. */
  public SqlBuffer escaped(byte[] utf8, int from, int to) {
    int escapes = 0;
    for (int at = from; at < to; at++) {
      escapes += needsEscape(utf8[at]) ? 1 : 0;
    }
    reserve(to - from + escapes + 1);
    if (escapes == 0) {
      return sql(utf8, from, to);
    }
    for (int at = from; at < to; at++) {
      byte next = utf8[at];
      if (needsEscape(next)) {
        bytes[end++] = next == 0 ? (byte) '\\' : next;
      }
      bytes[end++] = next == 0 ? (byte) '0' : next;
    }
    return this;
  }

  public SqlBuffer text(String text) {
    byte[] encoded = text.getBytes(UTF_8);
    return text(encoded, 0, encoded.length);
  }

  public static boolean needsEscape(byte letter) {
    return letter == '\'' || letter == '\\' || letter == 0;
  }

  /** The bytes in quotes, two hexadecimal digits each. */
  public SqlBuffer hex(byte[] source, int from, int to) {
    reserve(2 * (to - from) + 2);
    sql('\'');
    for (int at = from; at < to; at++) {
      bytes[end++] = HEX[(source[at] >> 4) & 0xF];
      bytes[end++] = HEX[source[at] & 0xF];
    }
    return sql('\'');
  }

  public byte[] toBytes() {
    return Arrays.copyOfRange(bytes, HEAD, end);
  }

  @Override
  public String toString() {
    return new String(bytes, HEAD, size(), UTF_8);
  }
}
