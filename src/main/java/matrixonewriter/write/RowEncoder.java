package matrixonewriter.write;

import matrixonewriter.config.WriterException;
import matrixonewriter.send.Field;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Rows;
import matrixonewriter.server.ServerInfo;
import matrixonewriter.value.Binding;
import matrixonewriter.value.FieldBuffer;
import matrixonewriter.value.Refusal;
import matrixonewriter.value.Values;
import org.jspecify.annotations.Nullable;

/** Turns a record into a row of a batch, or into a rejection. */
final class RowEncoder {
  /** Room in a packet for the statement around a row. */
  private static final int STATEMENT_BYTES = 1024;

  private static final int NAME_BYTES = 256;

  /** MatrixOne's load refuses a field much longer than this, which an INSERT takes. */
  private static final int MAX_LOAD_ROW_BYTES = 10 << 20;

  private final Layout layout;
  private final Field[] fields;
  private final boolean emptyAsNull;
  private final boolean drawsOnZero;
  private final int packetBytes;
  private final long maxRowBytes;

  /** For the row at hand, each key field's hash, or zero for NULL. */
  private final long[] hashes;

  private boolean draws;

  RowEncoder(Layout layout, boolean emptyAsNull, ServerInfo server) {
    this.layout = layout;
    this.emptyAsNull = emptyAsNull;
    fields = layout.fields.toArray(new Field[0]);
    hashes = new long[fields.length];
    drawsOnZero = server.drawsOnZero();
    packetBytes = server.maxPacketBytes;
    maxRowBytes =
        Math.max(
            packetBytes / 2, packetBytes - STATEMENT_BYTES - (long) NAME_BYTES * fields.length);
  }

  @Nullable Rejection add(long recordNumber, @Nullable Object[] values, Batch batch) {
    if (values.length != layout.listed.size()) {
      throw new WriterException(
          "record "
              + recordNumber
              + " has "
              + values.length
              + " values, but column names "
              + layout.listed.size()
              + ": "
              + String.join(", ", layout.listed));
    }
    FieldBuffer out = batch.rows.buffer;
    int rowStart = out.size();
    draws = false;
    int index = 0;
    try {
      for (; index < fields.length; index++) {
        encode(index, fields[index].valueIn(values), batch.rows);
        out.put(index == fields.length - 1 ? FieldBuffer.ROW_END : ',');
      }
      if (2L * (out.size() - rowStart) > maxRowBytes
          && statementBytes(out, rowStart) > maxRowBytes) {
        String reason =
            "the row is too large for the server's max_allowed_packet of " + packetBytes + " bytes";
        return refuse(batch, new Rejection(values.clone(), reason, reason));
      }
      if (out.size() - rowStart > MAX_LOAD_ROW_BYTES) {
        batch.rows.forbidLoad();
      }
      batch.originals.add(recordNumber, values);
    } catch (Refusal e) {
      Field field = fields[index];
      String column =
          "column "
              + field.column.name
              + " ("
              + (field.column.labels.isEmpty() ? field.column.type : field.column.kind)
              + "): ";
      return refuse(
          batch,
          new Rejection(
              values.clone(),
              column + Values.show(field.valueIn(values)) + " " + e.getMessage(),
              column + "a value " + e.getMessage()));
    }
    if (draws) {
      batch.drawing.set(batch.rows.count());
    }
    noteKeys(batch);
    batch.rows.endRow();
    return null;
  }

  private static Rejection refuse(Batch batch, Rejection rejection) {
    batch.rows.discardUnfinishedRow();
    batch.refused++;
    return rejection;
  }

  private void encode(int index, @Nullable Object value, Rows rows) throws Refusal {
    Field field = fields[index];
    FieldBuffer out = rows.buffer;
    int start = out.size();
    if (value != null && !(emptyAsNull && field.codec.blankIsNull() && Values.isBlank(value))) {
      field.codec.encode(value, out);
      if (field.codec.leavesJudgingToServer() && !field.codec.loads(value)) {
        rows.forbidLoad();
      }
      if (!field.column.autoIncrement
          || !drawsOnZero
          || out.size() > start + 1
          || out.array()[start] != '0') {
        hashes[index] = field.inKey ? KeyHashes.hash(out.array(), start, out.size()) : 0;
        return;
      }
      out.truncate(start);
    } else if (!field.column.nullable && !field.column.autoIncrement) {
      throw new Refusal("is not allowed: the column is NOT NULL");
    }
    draws |= field.column.autoIncrement;
    hashes[index] = 0;
    out.putNull();
  }

  private void noteKeys(Batch batch) {
    boolean keyed = false;
    for (int key = 0; key < layout.keys.size(); key++) {
      long hash = key;
      boolean whole = true;
      for (int field : layout.keys.get(key).fields) {
        hash = KeyHashes.combine(hash, hashes[field]);
        whole &= hashes[field] != 0;
      }
      if (whole) {
        batch.keyHashes.add(hash);
        keyed = true;
      }
    }
    batch.hasKeylessRow |= !keyed;
  }

  /**
   * The row's size in an INSERT, the larger of its two forms, so that both ways of sending have one
   * limit.
   */
  private long statementBytes(FieldBuffer out, int rowStart) {
    long bytes = 0;
    int start = rowStart;
    for (Field field : fields) {
      int end = out.fieldEnd(start);
      for (int at = start; at < end; at++) {
        byte next = out.array()[at];
        bytes +=
            field.codec.binding == Binding.BYTES
                    || next == '\''
                    || next == '\\'
                    || (next >= 0 && next < ' ')
                ? 2
                : 1;
      }
      start = end + 1;
    }
    return bytes;
  }
}
