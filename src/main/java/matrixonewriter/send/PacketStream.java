package matrixonewriter.send;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/**
 * Cuts a load's data into packets, one for each read. MatrixOne's proxy takes a packet that starts
 * with certain bytes for a command, such as 0x01 for "quit", so none starts with one of those.
 */
public final class PacketStream extends FilterInputStream {
  /** A longer run of such bytes might fill a whole packet. */
  private static final int LONGEST_RUN = 1 << 16;

  /** The start of the next packet. */
  private byte[] heldBack = {};

  /** {@code data} fills each read unless it ends. */
  PacketStream(InputStream data) {
    super(data);
  }

  static boolean looksLikeCommand(byte first) {
    return first == 0x01 || first == 0x03 || first == 0x19;
  }

  /** Whether these bytes can be cut into packets. */
  public static boolean canCut(byte[] bytes, int from, int to) {
    int run = 0;
    for (int at = from; to - from > LONGEST_RUN && at < to && run <= LONGEST_RUN; at++) {
      run = looksLikeCommand(bytes[at]) ? run + 1 : 0;
    }
    return run <= LONGEST_RUN;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    int filled = heldBack.length;
    System.arraycopy(heldBack, 0, target, offset, filled);
    filled += Math.max(0, in.read(target, offset + filled, length - filled));
    int cut = filled < length ? 0 : filled - 1;
    while (cut > 0 && looksLikeCommand(target[offset + cut])) {
      cut--;
    }
    int sent = cut == 0 ? filled : cut;
    heldBack = Arrays.copyOfRange(target, offset + sent, offset + filled);
    return sent == 0 ? -1 : sent;
  }

  /** The driver's buffer joins reads for as long as more is said to be there. */
  @Override
  public int available() {
    return 0;
  }
}
