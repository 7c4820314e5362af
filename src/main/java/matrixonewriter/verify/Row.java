package matrixonewriter.verify;

import java.util.List;
import java.util.SplittableRandom;
import matrixonewriter.source.Selection;
import org.jspecify.annotations.Nullable;

/** The row at which a scan stands, with 64-bit hashes of its values. A scan reuses one of these. */
public final class Row {
  /** New in each run, so that a difference which one run's hashes miss is not missed again. */
  private static final long SEED = new SplittableRandom().nextLong();

  private static final long ODD = 0x9E3779B97F4A7C15L;

  final long[] valueHashes;
  public long hash;

  /** Of the key's values, or of all values in a table without a key. */
  public long keyHash;

  private final ColumnReading[] columns;
  private final int[] key;
  private final int[] places;
  private byte[] @Nullable [] values = {};

  /** Adds the columns to the selection, which may hold other expressions too. */
  Row(List<ColumnReading> columns, int[] key, Selection selection) {
    this.columns = columns.toArray(new ColumnReading[0]);
    this.key = key;
    places = columns.stream().mapToInt(column -> column.addTo(selection)).toArray();
    valueHashes = new long[columns.size()];
  }

  /** All that was selected, as the server sent it. */
  public byte[] @Nullable [] values() {
    return values;
  }

  void read(byte[] @Nullable [] selected) {
    values = selected;
    hash = SEED;
    for (int index = 0; index < columns.length; index++) {
      byte[] value = selected[places[index]];
      valueHashes[index] = value == null ? 0 : hash(columns[index].canonicalizer.apply(value));
      hash = mix(hash, valueHashes[index]);
    }
    keyHash = key.length == 0 ? hash : SEED;
    for (int index : key) {
      keyHash = mix(keyHash, valueHashes[index]);
    }
  }

  String show(int column) {
    return columns[column].show(values[places[column]]);
  }

  private static long hash(byte[] value) {
    long hash = mix(SEED, value.length);
    int at = 0;
    for (; at + Long.BYTES <= value.length; at += Long.BYTES) {
      hash =
          mix(
              hash,
              ((long) fourBytes(value, at) << Integer.SIZE)
                  ^ Integer.toUnsignedLong(fourBytes(value, at + Integer.BYTES)));
    }
    long rest = 0;
    for (; at < value.length; at++) {
      rest = (rest << Byte.SIZE) | (value[at] & 0xFF);
    }
    return mix(hash, rest);
  }

  private static int fourBytes(byte[] value, int at) {
    return (value[at] << 24)
        | ((value[at + 1] & 0xFF) << 16)
        | ((value[at + 2] & 0xFF) << 8)
        | (value[at + 3] & 0xFF);
  }

  /** Multiplying carries each bit upwards, and shifting brings it down again. */
  public static long mix(long hash, long word) {
    long mixed = (hash ^ word) * ODD;
    mixed = (mixed ^ (mixed >>> 32)) * ODD;
    return mixed ^ (mixed >>> 29);
  }
}
