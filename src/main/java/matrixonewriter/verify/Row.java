package matrixonewriter.verify;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The row at which a scan stands, with 64-bit hashes of its values. A scan reuses one of these. */
final class Row {
  /** New in each run, so that a difference which one run's hashes miss is not missed again. */
  private static final long SEED = new SplittableRandom().nextLong();

  private static final long ODD = 0x9E3779B97F4A7C15L;

  final long[] valueHashes;
  long hash;
  long bytes;

  /** Of the key's values, or of all values in a table without a key. */
  long keyHash;

  private final ColumnReading[] columns;
  private final int[] key;
  private final byte[] @Nullable [] values;

  Row(List<ColumnReading> columns, int[] key) {
    this.columns = columns.toArray(new ColumnReading[0]);
    this.key = key;
    values = new byte[columns.size()][];
    valueHashes = new long[columns.size()];
  }

  /** Both drivers give a value's bytes as the server sent them, which spares decoding them. */
  void read(ResultSet results) throws SQLException {
    hash = SEED;
    bytes = 0;
    for (int index = 0; index < columns.length; index++) {
      byte[] value = results.getBytes(index + 1);
      values[index] = value;
      bytes += value == null ? 0 : value.length;
      valueHashes[index] = value == null ? 0 : hash(columns[index].canonicalizer.apply(value));
      hash = mix(hash, valueHashes[index]);
    }
    keyHash = key.length == 0 ? hash : SEED;
    for (int index : key) {
      keyHash = mix(keyHash, valueHashes[index]);
    }
  }

  String show(int column) {
    return columns[column].show(values[column]);
  }

  private static long hash(byte[] value) {
    long hash = mix(SEED, value.length);
    long word = 0;
    for (int at = 0; at < value.length; at++) {
      word = (word << Byte.SIZE) | (value[at] & 0xFF);
      if (at % Long.BYTES == Long.BYTES - 1) {
        hash = mix(hash, word);
      }
    }
    return mix(hash, word);
  }

  /** Multiplying carries each bit upwards, and shifting brings it down again. */
  private static long mix(long hash, long word) {
    long mixed = (hash ^ word) * ODD;
    mixed = (mixed ^ (mixed >>> 32)) * ODD;
    return mixed ^ (mixed >>> 29);
  }
}
