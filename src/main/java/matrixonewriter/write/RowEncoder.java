package matrixonewriter.write;

import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicLong;
import matrixonewriter.send.Field;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Rows;
import matrixonewriter.value.FieldBuffer;
import matrixonewriter.value.Refusal;
import matrixonewriter.value.Values;
import org.jspecify.annotations.Nullable;

/** Turns a record into a row of a batch, or into a rejection. */
final class RowEncoder {
  private final Layout layout;
  private final Field[] fields;
  private final Key[] keys;
  private final boolean emptyAsNull;
  private final boolean generatesOnZero;
  private final RowSize size;
  private final AtomicLong lastRowNumber;
  private final boolean exact;

  /** Whether the table keeps a delete as a row, to be applied when it is published. */
  private final boolean keepsDeletes;

  private final long[] roundedValues;

  /** For the row at hand: each key field's hash, or zero for NULL. */
  private final long[] hashes;

  private final BitSet rounded = new BitSet();

  /** For each place of the record at hand: whether its field holds the value unchanged. */
  private final boolean[] inField;

  private boolean generatesId;

  RowEncoder(TableSink table) {
    layout = table.layout;
    fields = layout.fields.toArray(new Field[0]);
    keys = layout.keys.unique.toArray(new Key[0]);
    emptyAsNull = table.options.emptyAsNull;
    generatesOnZero = table.plan.server.generatesOnZero();
    size = new RowSize(layout, table.plan.server, table.runtime.memory);
    lastRowNumber = table.lastRowNumber;
    exact = table.options.exactCopy;
    keepsDeletes = layout.table.columns.contains(Field.DELETE_FLAG);
    roundedValues = new long[fields.length];
    hashes = new long[fields.length];
    inField = new boolean[layout.mapping.listed.size()];
  }

  @Nullable Rejection checkSize(@Nullable Object[] values) {
    return size.check(values, fields);
  }

  /** Follows {@link #checkSize}. */
  boolean isLargeRow() {
    return size.isLarge();
  }

  /** Follows {@link #checkSize}. */
  int largeRowBytes(long recordNumber) {
    return size.largeRowBytes(recordNumber);
  }

  @Nullable Rejection add(long recordNumber, RowKind kind, @Nullable Object[] values, Batch batch) {
    Rows rows = batch.rows;
    boolean deletes = kind == RowKind.DELETE;
    Key deleteKey = deletes ? firstWholeKey(values) : null;
    if (deletes && deleteKey == null) {
      String reason = "the row is marked by deleteWhen, but every key of it holds a NULL";
      return new Rejection(values.clone(), reason, reason);
    }
    generatesId = false;
    rounded.clear();
    int index = 0;
    try {
      for (; index < fields.length; index++) {
        if (fields[index].source == Layout.NONE || deleteKey != null) {
          encodeSpecial(index, values, deleteKey, rows);
        } else {
          int place = fields[index].source;
          inField[place] = encode(index, values[place], rows);
        }
        rows.endField(index);
      }
    } catch (Refusal e) {
      rows.discardUnfinishedRow();
      return refusal(fields[index], values, e);
    }
    if (deletes) {
      Arrays.fill(inField, false);
    }
    batch.recordCopies.add(recordNumber, values, inField);
    endRow(batch, deletes);
    return null;
  }

  private void endRow(Batch batch, boolean deletes) {
    Rows rows = batch.rows;
    if (!RowSize.loads(rows.buffer.array(), rows.start(rows.count()), rows.buffer.size())) {
      rows.forbidLoad();
    }
    if (generatesId) {
      rows.generatedIds.set(rows.count());
    }
    if (deletes && !keepsDeletes) {
      rows.deletes.set(rows.count());
    }
    for (int field = rounded.nextSetBit(0); field >= 0; field = rounded.nextSetBit(field + 1)) {
      roundedValues[field]++;
    }
    noteKeys(batch);
    rows.endRow();
  }

  private static Rejection refusal(Field field, @Nullable Object[] values, Refusal refusal) {
    String column = "column " + field.column.name + " (" + field.column.type + "): ";
    return new Rejection(
        values.clone(),
        column + Values.show(field.valueIn(values)) + " " + refusal.getMessage(),
        column + "a value " + refusal.getMessage());
  }

  private @Nullable Key firstWholeKey(@Nullable Object[] values) {
    for (Key key : layout.identityKeys) {
      if (Arrays.stream(key.fields)
          .noneMatch(field -> isNull(fields[field], fields[field].valueIn(values)))) {
        return key;
      }
    }
    return null;
  }

  /** A field that the writer supplies, or one of a delete, in which only key and version count. */
  private void encodeSpecial(
      int index, @Nullable Object[] values, @Nullable Key deleteKey, Rows rows) throws Refusal {
    Field field = fields[index];
    if (field.column == Field.ROW_NUMBER) {
      rows.buffer.putDigits(lastRowNumber.incrementAndGet(), 1);
    } else if (field.column == Field.DELETE_FLAG) {
      rows.buffer.put(deleteKey == null ? '0' : '1');
    } else if (deleteKey == null
        || deleteKey.has(index)
        || (index == layout.version && !isNull(field, field.valueIn(values)))) {
      encode(index, field.valueIn(values), rows);
    } else {
      hashes[index] = 0;
      rows.buffer.putNull();
    }
  }

  private boolean isNull(Field field, @Nullable Object value) {
    return value == null || (emptyAsNull && field.blankIsNull && Values.isBlank(value));
  }

  /** Tells whether the field holds the value unchanged. */
  private boolean encode(int index, @Nullable Object value, Rows rows) throws Refusal {
    Field field = fields[index];
    FieldBuffer out = rows.buffer;
    int start = out.size();
    if (value != null && !isNull(field, value)) {
      boolean unchanged = field.codec.encode(value, out);
      if (out.takeRounded()) {
        if (exact) {
          throw new Refusal("would be rounded; widen the column");
        }
        rounded.set(index);
      }
      if (field.judgedByServer && field.carrierType == null && !field.codec.loads(value)) {
        rows.forbidLoad();
      }
      if (!field.column.autoIncrement
          || !generatesOnZero
          || out.size() > start + 1
          || out.array()[start] != '0') {
        hashes[index] = field.inKey ? KeyHashes.hash(out.array(), start, out.size()) : 0;
        return unchanged;
      }
      out.truncate(start);
    } else if (!field.column.nullable && !field.column.autoIncrement) {
      throw new Refusal("is not allowed: the column is NOT NULL");
    } else if (exact && field.column.autoIncrement) {
      throw new Refusal("would be given a number; take AUTO_INCREMENT off the column");
    }
    generatesId |= field.column.autoIncrement;
    hashes[index] = 0;
    out.putNull();
    return false;
  }

  private void noteKeys(Batch batch) {
    boolean keyed = false;
    for (int key = 0; key < keys.length; key++) {
      long hash = key;
      boolean whole = true;
      for (int field : keys[key].fields) {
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

  void reportRounding(WriterContext.Listener listener) {
    for (int index = 0; index < fields.length; index++) {
      if (roundedValues[index] > 0) {
        listener.rounded(
            fields[index].column.name + " (" + fields[index].column.type + ")",
            roundedValues[index]);
      }
    }
  }
}
