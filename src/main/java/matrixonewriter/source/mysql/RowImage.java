package matrixonewriter.source.mysql;

import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.ColumnType;
import java.util.Arrays;
import java.util.BitSet;
import matrixonewriter.schema.Column;
import org.jspecify.annotations.Nullable;

/**
 * One row of a binlog event, as the places of its values. The library would make an object of each
 * value, which takes most of the time of reading a log, and its dates lose zeros and microseconds.
 */
final class RowImage {
  private static final int[] DECIMAL_BYTES = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};
  private static final int WORD_DIGITS = 9;
  private static final int LONG_STRING = 256;

  /** The bits of a CHAR's type that hold, inverted, the top of its length. */
  private static final int LENGTH_BITS = 0x3000;

  private final byte[] event;
  private final TableMapEventData map;
  private final BitSet present;
  private final int[] columns;

  /** For each column that is present: its bytes, or minus those of the length that precedes it. */
  private final int[] sizes;

  /** By column. A NULL starts at -1. */
  private final int[] starts;

  private final int[] ends;

  /** A minimal image leaves out what has not changed. */
  RowImage(byte[] event, TableMapEventData map, BitSet present) {
    this.event = event;
    this.map = map;
    this.present = present;
    columns = present.stream().toArray();
    sizes =
        Arrays.stream(columns)
            .map(column -> size(type(column), map.getColumnMetadata()[column]))
            .toArray();
    starts = new int[map.getColumnTypes().length];
    ends = new int[starts.length];
  }

  private ColumnType type(int column) {
    return ColumnType.byCode(Byte.toUnsignedInt(map.getColumnTypes()[column]));
  }

  private static int size(ColumnType type, int meta) {
    switch (type) {
      case TINY:
      case YEAR:
        return 1;
      case SHORT:
        return 2;
      case INT24:
      case DATE:
        return 3;
      case LONG:
      case FLOAT:
        return 4;
      case LONGLONG:
      case DOUBLE:
        return 8;
      case TIME_V2:
        return 3 + (meta + 1) / 2;
      case TIMESTAMP_V2:
        return 4 + (meta + 1) / 2;
      case DATETIME_V2:
        return 5 + (meta + 1) / 2;
      case BIT:
        return (meta >> Byte.SIZE) + Integer.signum(meta & 0xFF);
      case NEWDECIMAL:
        return decimalBytes((meta & 0xFF) - (meta >> Byte.SIZE)) + decimalBytes(meta >> Byte.SIZE);
      case VARCHAR:
        return meta < LONG_STRING ? -1 : -2;
      case STRING:
        boolean labels =
            (meta >> Byte.SIZE) == ColumnType.ENUM.getCode()
                || (meta >> Byte.SIZE) == ColumnType.SET.getCode();
        return labels ? meta & 0xFF : (meta & LENGTH_BITS) == LENGTH_BITS ? -1 : -2;
      case BLOB:
      case JSON:
      case GEOMETRY:
      case VECTOR:
        return -meta;
      default:
        throw new IllegalArgumentException("the size of a " + type + " is not in the log");
    }
  }

  private static int decimalBytes(int digits) {
    return digits / WORD_DIGITS * Integer.BYTES + DECIMAL_BYTES[digits % WORD_DIGITS];
  }

  /** Moves to the row at this place, and gives the place after it. */
  int read(int nulls) {
    int at = nulls + (columns.length + Byte.SIZE - 1) / Byte.SIZE;
    for (int index = 0; index < columns.length; index++) {
      int size = sizes[index];
      if ((event[nulls + index / Byte.SIZE] & (1 << (index % Byte.SIZE))) != 0) {
        starts[columns[index]] = -1;
      } else {
        starts[columns[index]] = size < 0 ? at - size : at;
        at += size < 0 ? (int) LoggedValues.littleEndian(event, at, at - size) - size : size;
        ends[columns[index]] = at;
      }
    }
    return at;
  }

  boolean has(int column) {
    return present.get(column);
  }

  /** Null for NULL. */
  byte @Nullable [] bytes(int column) {
    return starts[column] < 0 ? null : Arrays.copyOfRange(event, starts[column], ends[column]);
  }

  /** See {@link LoggedValues#spell}. */
  byte @Nullable [] spell(int place, Column column) {
    byte[] value = bytes(place);
    return value == null ? null : LoggedValues.spell(column, map.getColumnMetadata()[place], value);
  }
}
