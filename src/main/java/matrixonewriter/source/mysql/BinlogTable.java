package matrixonewriter.source.mysql;

import static java.util.Collections.singletonMap;

import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import matrixonewriter.source.ChangedKeys;
import matrixonewriter.source.LoggedTable;
import org.jspecify.annotations.Nullable;

/**
 * Takes one table's keys from its row events, which give columns by their places. An event from
 * before an ALTER may be misread, which does no harm: the ALTER follows it, and has the whole table
 * compared.
 */
final class BinlogTable {
  final LoggedTable table;
  private final int[] locator;
  private final int[] cascading;

  /** {@code places} has each column's place, by its name in lower case. */
  BinlogTable(LoggedTable table, Map<String, Integer> places) {
    this.table = table;
    ToIntFunction<String> place =
        name -> places.getOrDefault(name.toLowerCase(Locale.ROOT), Integer.MAX_VALUE - 1);
    locator = table.locator.stream().map(column -> column.name).mapToInt(place).toArray();
    cascading = table.cascading.stream().mapToInt(place).toArray();
  }

  /** {@code event} stands at the number of columns. */
  void take(EventType type, TableMapEventData map, ByteArrayInputStream event, ChangedKeys into)
      throws IOException {
    RowImages images = new RowImages(singletonMap(map.getTableId(), map));
    int width = event.readPackedInteger();
    BitSet first = event.readBitSet(width, true);
    BitSet second = EventType.isUpdate(type) ? event.readBitSet(width, true) : null;
    int[] firstKey = cells(locator, first);
    int[] secondKey = second == null ? firstKey : cells(locator, second);
    int[] firstCascading = cells(cascading, first);
    int[] secondCascading = second == null ? firstCascading : cells(cascading, second);
    while (event.available() > 0 && !into.isAnywhere(table)) {
      @Nullable Serializable[] row = images.row(map.getTableId(), first, event);
      byte[] @Nullable [] key = key(map, row, firstKey, new byte[locator.length][]);
      if (second == null) {
        into.add(table, key, EventType.isWrite(type) ? ChangedKeys.ADDED : ChangedKeys.DELETED);
        continue;
      }
      @Nullable Serializable[] after = images.row(map.getTableId(), second, event);
      // A row that has moved to another parent may have gone with that one since.
      int events =
          mayDiffer(row, firstCascading, after, secondCascading)
              ? ChangedKeys.REKEYED | ChangedKeys.DELETED
              : 0;
      into.add(table, key, events);
      if (mayDiffer(row, firstKey, after, secondKey)) {
        into.add(table, key(map, after, secondKey, key), events | ChangedKeys.ADDED);
      }
    }
  }

  /** Where an image has each column, or -1. A minimal one leaves out what has not changed. */
  private static int[] cells(int[] columns, BitSet present) {
    return Arrays.stream(columns)
        .map(column -> present.get(column) ? present.get(0, column).cardinality() : -1)
        .toArray();
  }

  private byte[] @Nullable [] key(
      TableMapEventData map, @Nullable Serializable[] row, int[] cells, byte[] @Nullable [] key) {
    for (int part = 0; part < cells.length; part++) {
      if (cells[part] >= 0) {
        key[part] =
            RowImages.spell(
                table.locator.get(part), map.getColumnMetadata()[locator[part]], row[cells[part]]);
      }
    }
    return key;
  }

  private static boolean mayDiffer(
      @Nullable Serializable[] before,
      int[] oldCells,
      @Nullable Serializable[] after,
      int[] newCells) {
    for (int part = 0; part < newCells.length; part++) {
      if (newCells[part] >= 0
          && (oldCells[part] < 0
              || !Objects.deepEquals(before[oldCells[part]], after[newCells[part]]))) {
        return true;
      }
    }
    return false;
  }
}
