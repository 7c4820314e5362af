package matrixonewriter.write;

import java.util.function.Supplier;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Rows;
import org.jspecify.annotations.Nullable;

/** Rows that were accepted and encoded, with what resolving their conflicts needs to know. */
final class Batch {
  final Rows rows;
  final RecordCopies recordCopies;
  final KeyHashes keyHashes = new KeyHashes();

  /**
   * Whether some row has no unique key without a NULL, so that sending it twice would store it
   * twice.
   */
  boolean hasKeylessRow;

  /** Records that a codec refused meanwhile. They are reported already, and wait to be counted. */
  int refused;

  /** Empty rows of a file, which wait to be counted as skipped. */
  int emptyRows;

  /** What this batch holds of {@link MemoryBudget#largeRows}. */
  int largeRowBytes;

  /** Gives the source's position after the last record, if the host tells positions. */
  @Nullable Supplier<String> position;

  private long mostBytes;
  private boolean reserved;

  Batch(Layout layout) {
    rows = new Rows(layout.fields.size());
    recordCopies = new RecordCopies(layout);
  }

  boolean isEmpty() {
    return rows.count() == 0 && refused == 0 && emptyRows == 0;
  }

  /** The records that were not encoded, and that no commit has counted yet. */
  RowCounts unsent() {
    return RowCounts.unwritten(emptyRows, refused);
  }

  long heapBytes() {
    return rows.buffer.size() + recordCopies.bytes() + keyHashes.bytes();
  }

  boolean isReserved() {
    return reserved;
  }

  /** Makes room for so many times what it holds now. */
  void reserve(double factor) {
    reserved = true;
    mostBytes = Math.max(mostBytes, (long) (heapBytes() * factor));
    rows.buffer.reserveTimes(factor);
    recordCopies.reserveTimes(factor);
  }

  /** Empties the batch, and tells whether its buffers are still within {@code allowedBytes}. */
  boolean recycle(long allowedBytes) {
    mostBytes = Math.max(mostBytes, heapBytes());
    rows.clear();
    recordCopies.clear();
    keyHashes.clear();

    hasKeylessRow = false;
    refused = 0;
    position = null;
    emptyRows = 0;
    return largeRowBytes == 0 && mostBytes <= allowedBytes + allowedBytes / 8;
  }
}
