package matrixonewriter.source.postgres;

import java.util.Arrays;
import matrixonewriter.source.Selection;
import org.jspecify.annotations.Nullable;

/** Takes apart the lines of COPY's text format. The driver only hands them over. */
final class CopyLines {
  /** A bytea starts with an escaped backslash and an x. */
  private static final int HEX_START = 3;

  private final Selection selection;
  private final byte[] @Nullable [] row;

  CopyLines(Selection selection) {
    this.selection = selection;
    row = new byte[selection.size()][];
  }

  /** The outer array is reused. */
  byte[] @Nullable [] parse(byte[] line) {
    int start = 0;
    for (int place = 0; place < row.length; place++) {
      int end = start;
      boolean escaped = false;
      for (; line[end] != '\t' && line[end] != '\n'; end++) {
        escaped |= line[end] == '\\';
      }
      if (!escaped) {
        row[place] = Arrays.copyOfRange(line, start, end);
      } else if (end - start == 2 && line[start + 1] == 'N') {
        row[place] = null;
      } else {
        row[place] =
            selection.givesBytes(place)
                ? fromHex(line, start + HEX_START, end)
                : unescape(line, start, end);
      }
      start = end + 1;
    }
    return row;
  }

  static byte[] fromHex(byte[] line, int from, int to) {
    byte[] value = new byte[(to - from) / 2];
    for (int index = 0, at = from; index < value.length; index++, at += 2) {
      value[index] = (byte) ((digit(line[at]) << 4) | digit(line[at + 1]));
    }
    return value;
  }

  private static int digit(byte letter) {
    return (letter & 0xF) + 9 * (letter >> 6);
  }

  private static byte[] unescape(byte[] line, int from, int to) {
    byte[] value = new byte[to - from];
    int length = 0;
    for (int at = from; at < to; at++) {
      byte next = line[at];
      if (next == '\\') {
        next = line[++at];
        int control = "btnvfr".indexOf(next);
        next = control < 0 ? next : (byte) ('\b' + control);
      }
      value[length++] = next;
    }
    return Arrays.copyOf(value, length);
  }
}
