package matrixonewriter.source.mysql;

import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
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

  /** {@code event} starts at the number of columns. */
  void take(EventType type, TableMapEventData map, byte[] event, ChangedKeys into)
      throws IOException {
    ByteArrayInputStream head = new ByteArrayInputStream(event);
    int width = head.readPackedInteger();
    RowImage row = new RowImage(event, map, head.readBitSet(width, true));
    RowImage after =
        EventType.isUpdate(type) ? new RowImage(event, map, head.readBitSet(width, true)) : null;
    int at = event.length - head.available();
    while (at < event.length && !into.isAnywhere(table)) {
      at = row.read(at);
      byte[] @Nullable [] key = key(row, new byte[locator.length][]);
      if (after == null) {
        into.add(table, key, EventType.isWrite(type) ? ChangedKeys.ADDED : ChangedKeys.DELETED);
        continue;
      }
      at = after.read(at);
      // A row that has moved to another parent may have gone with that one since.
      int events =
          mayDiffer(cascading, row, after)
              ? ChangedKeys.REKEYED | ChangedKeys.DELETED
              : ChangedKeys.UPDATED;
      into.add(table, key, events);
      if (mayDiffer(locator, row, after)) {
        into.add(table, key(after, key), events | ChangedKeys.ADDED);
      }
    }
    if (at != event.length) {
      into.addAnywhere(table);
    }
  }

  private byte[] @Nullable [] key(RowImage row, byte[] @Nullable [] key) {
    for (int part = 0; part < locator.length; part++) {
      if (row.has(locator[part])) {
        key[part] = row.spell(locator[part], table.locator.get(part));
      }
    }
    return key;
  }

  private static boolean mayDiffer(int[] columns, RowImage before, RowImage after) {
    for (int column : columns) {
      if (after.has(column)
          && !(before.has(column) && Arrays.equals(before.bytes(column), after.bytes(column)))) {
        return true;
      }
    }
    return false;
  }
}
