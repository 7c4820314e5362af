package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.InputStream;
import java.nio.ByteBuffer;
import matrixonewriter.value.FieldBuffer;

/**
 * Some of a batch's rows as a load's data, without a copy. Each read is a packet, so reads are
 * filled.
 */
final class LoadStream extends InputStream {
  private final Rows rows;
  private final int[] chosen;
  private final boolean escaped;
  private int next;
  private ByteBuffer row = ByteBuffer.allocate(0);

  LoadStream(Rows rows, int[] chosen) {
    this.rows = rows;
    this.chosen = chosen;
    escaped = rows.buffer.holdsNullMark();
  }

  /** The clause that tells the server how to read this stream. */
  String format() {
    return "CHARACTER SET binary FIELDS TERMINATED BY ',' ENCLOSED BY '\"' ESCAPED BY '"
        + (escaped ? "\\\\" : "")
        + "' LINES TERMINATED BY '"
        + FieldBuffer.ROW_END
        + "'";
  }

  @Override
  public int read(byte[] target, int offset, int length) {
    int filled = 0;
    while (filled < length && (row.hasRemaining() || next < chosen.length)) {
      if (!row.hasRemaining()) {
        row = data(chosen[next++]);
      }
      int part = Math.min(length - filled, row.remaining());
      row.get(target, offset + filled, part);
      filled += part;
    }
    return filled == 0 && length > 0 ? -1 : filled;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  private ByteBuffer data(int number) {
    byte[] all = rows.buffer.array();
    if (!escaped) {
      return ByteBuffer.wrap(all, rows.start(number), rows.bytes(number));
    }
    return ByteBuffer.wrap(
        new String(all, rows.start(number), rows.bytes(number), ISO_8859_1)
            .replace("\\", "\\\\")
            .getBytes(ISO_8859_1));
  }
}
