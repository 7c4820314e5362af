package matrixonewriter.write;

import matrixonewriter.config.WriterException;
import matrixonewriter.send.Field;
import matrixonewriter.send.Layout;
import matrixonewriter.send.PacketStream;
import matrixonewriter.server.ServerInfo;
import matrixonewriter.server.SqlBuffer;
import matrixonewriter.value.Binding;
import org.jspecify.annotations.Nullable;

/** The limits on one row: the server's packet, the heap, and what a load can carry. */
final class RowSize {
  /** Room in a packet for the statement around a row. */
  private static final int STATEMENT_BYTES = 1024;

  private static final int NAME_BYTES = 256;

  /** MatrixOne's load refuses a field much longer than this, which an INSERT takes. */
  private static final int MAX_LOAD_BYTES = 10 << 20;

  /** Below this many characters and bytes, no limit is near. */
  private static final int SMALL = 1 << 12;

  private final MemoryBudget memory;
  private final int packetBytes;
  private final long maxRowBytes;

  /** For the row at hand: its bytes in a batch, and in an INSERT. */
  private long encodedBytes;

  private long statementBytes;

  RowSize(Layout layout, ServerInfo server, MemoryBudget memory) {
    this.memory = memory;
    packetBytes = server.maxPacketBytes;
    maxRowBytes =
        Math.max(
            packetBytes / 2,
            packetBytes - STATEMENT_BYTES - (long) NAME_BYTES * layout.fields.size());
  }

  /**
   * Measures a row before it is encoded. Its size in an INSERT counts on every route, so that all
   * have one limit.
   */
  @Nullable Rejection check(@Nullable Object[] values, Field[] fields) {
    encodedBytes = 0;
    statementBytes = 0;
    for (Object value : values) {
      encodedBytes +=
          value instanceof String
              ? ((String) value).length()
              : value instanceof byte[] ? ((byte[]) value).length : 0;
    }
    if (encodedBytes < SMALL
        || (6 * encodedBytes < maxRowBytes && 12 * encodedBytes < memory.batchBytes())) {
      return null;
    }
    encodedBytes = 0;
    for (Field field : fields) {
      measure(field.valueIn(values), field.codec.binding == Binding.BYTES);
    }
    String reason =
        "the row is too large for the server's max_allowed_packet of " + packetBytes + " bytes";
    return statementBytes > maxRowBytes ? new Rejection(values.clone(), reason, reason) : null;
  }

  private void measure(@Nullable Object value, boolean binary) {
    long bytes = 0;
    long escapes = 0;
    if (value instanceof byte[]) {
      for (byte next : (byte[]) value) {
        bytes++;
        escapes += SqlBuffer.needsEscape(next) ? 1 : 0;
      }
    } else if (value instanceof String) {
      String text = (String) value;
      for (int at = 0; at < text.length(); at++) {
        char letter = text.charAt(at);
        bytes += letter < 0x80 ? 1 : letter < 0x800 || Character.isSurrogate(letter) ? 2 : 3;
        escapes += letter < 0x80 && SqlBuffer.needsEscape((byte) letter) ? 1 : 0;
      }
    }
    encodedBytes += bytes;
    statementBytes += bytes + (binary ? bytes : escapes);
  }

  boolean isLarge() {
    return statementBytes > 0 && 4 * encodedBytes >= memory.batchBytes();
  }

  /** What the measured row needs of {@link MemoryBudget#largeRows}; 0 if it fits a batch. */
  int largeRowBytes(long recordNumber) {
    if (!isLarge()) {
      return 0;
    }
    // Once in the batch, once more while that grows or a value is unquoted, and in a statement.
    long bytes = 2 * encodedBytes + statementBytes;
    if (bytes > memory.largeRows.size) {
      throw new WriterException(
          "record "
              + recordNumber
              + " has "
              + (encodedBytes >> 20)
              + " MiB, which needs a heap of "
              + ((bytes * 5) >> 20)
              + " MiB; raise -Xmx, which datax.py takes in its --jvm option");
    }
    return (int) bytes;
  }

  /** Whether a load can carry the row that lies between these places. */
  static boolean loads(byte[] bytes, int start, int end) {
    return end - start < SMALL
        || (end - start <= MAX_LOAD_BYTES && PacketStream.canCut(bytes, start, end));
  }
}
