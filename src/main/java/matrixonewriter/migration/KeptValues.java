package matrixonewriter.migration;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import matrixonewriter.schema.Column;
import matrixonewriter.send.KeyList;
import matrixonewriter.server.RowHandler;
import matrixonewriter.server.Sql;
import matrixonewriter.source.RowValues;
import matrixonewriter.source.Selection;
import matrixonewriter.source.SourceSql;
import matrixonewriter.verify.ColumnPair;
import org.jspecify.annotations.Nullable;

/**
 * Turns the source's rows into the sink's, with the values that the rows they replace have in
 * {@link KeptColumns}. Those are read outside the transaction, which has deleted them by then.
 */
final class KeptValues implements RowHandler {
  private static final int MOST_BYTES = 4 << 20;

  private final FollowedTable table;
  private final Consumer<@Nullable Object[]> sink;
  private final RowValues values;
  private final List<Column> kept;
  private final List<String> key;
  private final int[] keyPlaces;
  private final List<byte[] @Nullable []> waiting = new ArrayList<>();
  private long bytes;

  /** Adds the table's columns to the selection. */
  KeptValues(
      FollowedTable table,
      KeptColumns columns,
      Selection selection,
      SourceSql sql,
      Consumer<@Nullable Object[]> sink) {
    this.table = table;
    this.sink = sink;
    values = table.reader.selectValues(selection);
    kept = columns.carried().stream().map(table.copy()::column).collect(toList());
    key = columns.key();
    keyPlaces =
        key.stream()
            .map(table.source.table::column)
            .mapToInt(column -> selection.add(sql.value(column), column.type.isBinary()))
            .toArray();
  }

  @Override
  public void take(byte[] @Nullable [] row) {
    if (kept.isEmpty()) {
      sink.accept(values.of(row));
      return;
    }
    waiting.add(row.clone());
    bytes += Arrays.stream(row).mapToInt(value -> value == null ? 0 : value.length).sum();
    if (waiting.size() == KeyList.MOST_LISTED || bytes > MOST_BYTES) {
      flush();
    }
  }

  void flush() {
    if (waiting.isEmpty()) {
      return;
    }
    KeyList list = table.keyList(key);
    Function<byte[] @Nullable [], String> identity = list.identity();
    List<byte[][]> keys = waiting.stream().map(row -> whole(row, keyPlaces)).collect(toList());
    Selection selection = new Selection();
    int[] storedKey =
        key.stream().mapToInt(column -> selection.add(Sql.name(column), false)).toArray();
    RowValues stored =
        new RowValues(
            kept,
            kept.stream()
                .mapToInt(column -> selection.add(ColumnPair.select(column), false))
                .toArray());
    Map<String, @Nullable Object[]> found = new HashMap<>();
    table.scanCopy(
        selection,
        list.condition(keys),
        row -> found.put(identity.apply(whole(row, storedKey)), stored.of(row).clone()));
    @Nullable Object[] defaults = kept.stream().map(column -> column.defaultValue).toArray();
    for (int index = 0; index < keys.size(); index++) {
      @Nullable Object[] own = values.of(waiting.get(index));
      @Nullable Object[] all = Arrays.copyOf(own, own.length + kept.size());
      System.arraycopy(
          found.getOrDefault(identity.apply(keys.get(index)), defaults),
          0,
          all,
          own.length,
          kept.size());
      sink.accept(all);
    }
    waiting.clear();
    bytes = 0;
  }

  private static byte[][] whole(byte[] @Nullable [] row, int[] places) {
    return Arrays.stream(places)
        .mapToObj(place -> requireNonNull(row[place]))
        .toArray(byte[][]::new);
  }
}
