package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.InputStream;
import matrixonewriter.server.SqlBuffer;
import matrixonewriter.value.FieldBuffer;

/** Some of a batch's rows as a load's data, without a copy. */
final class LoadStream extends InputStream {
  private final Rows rows;
  private final int[] chosen;
  private final boolean numbered;
  private final boolean escaped;
  private final FieldBuffer number = new FieldBuffer();
  private int next;
  private boolean numberSent;
  private byte[] piece = {};
  private int position;
  private int end;

  /** With {@code numbered}, each row starts with one more field: its place in the batch. */
  LoadStream(Rows rows, int[] chosen, boolean numbered) {
    this.rows = rows;
    this.chosen = chosen;
    this.numbered = numbered;
    escaped = rows.buffer.holdsNullMark();
  }

  /** The clauses that tell the server how to read this stream. */
  String format() {
    return "CHARACTER SET binary "
        + fieldFormat()
        + " LINES TERMINATED BY '"
        + FieldBuffer.ROW_END
        + "'";
  }

  String fieldFormat() {
    return "FIELDS TERMINATED BY ',' ENCLOSED BY '\"' ESCAPED BY '" + (escaped ? "\\\\" : "") + "'";
  }

  /**
   * Writes the rows as the string literal of an inline load. Its lines can end only in a line feed,
   * before which a value's closing CR would be dropped, so each line gets a spare last field.
   */
  void appendInline(SqlBuffer sql) {
    sql.sql('\'');
    for (int row : chosen) {
      takeRows(row, row);
      sql.escaped(piece, position, end - 1).sql(',').sql('0').sql('\n');
    }
    sql.sql('\'');
  }

  /** Fills the target, unless the data ends first. */
  @Override
  public int read(byte[] target, int offset, int length) {
    int filled = 0;
    while (filled < length && (position < end || next < chosen.length)) {
      if (position == end) {
        nextPiece();
      }
      int part = Math.min(length - filled, end - position);
      System.arraycopy(piece, position, target, offset + filled, part);
      position += part;
      filled += part;
    }
    return filled == 0 && length > 0 ? -1 : filled;
  }

  @Override
  public int read() {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
  }

  private void nextPiece() {
    int first = chosen[next];
    numberSent = numbered && !numberSent;
    if (numberSent) {
      number.clear();
      number.putDigits(first, 1);
      number.put(',');
      take(number.array(), 0, number.size());
      return;
    }
    int last = chosen[next++];
    // Rows rise, so if the last one is this far on, all between them are chosen too.
    if (!numbered && !escaped && chosen[chosen.length - 1] - first == chosen.length - next) {
      last = chosen[chosen.length - 1];
      next = chosen.length;
    }
    takeRows(first, last);
  }

  private void takeRows(int first, int last) {
    take(rows.buffer.array(), rows.start(first), rows.start(last + 1));
    if (escaped) {
      byte[] doubled =
          new String(piece, position, end - position, ISO_8859_1)
              .replace("\\", "\\\\")
              .getBytes(ISO_8859_1);
      take(doubled, 0, doubled.length);
    }
  }

  private void take(byte[] bytes, int from, int to) {
    piece = bytes;
    position = from;
    end = to;
  }
}
