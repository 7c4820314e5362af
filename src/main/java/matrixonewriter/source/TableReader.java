package matrixonewriter.source;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.server.RowHandler;
import org.jspecify.annotations.Nullable;

/** Reads one table of a snapshot. */
public final class TableReader {
  /** Takes a row's values, in an array that is reused, and its position if the table has a key. */
  public interface RowConsumer {
    void accept(@Nullable Object[] values, @Nullable Supplier<String> position);
  }

  /** The condition for every row. */
  public static final String ALL = "1 = 1";

  /** Between two pages the connection serves other tables, and the source's DDL can run. */
  private static final long FIRST_PAGE_ROWS = 100_000;

  /** Fewer rows than this are not worth a connection of their own. */
  private static final long LEAST_RANGE_ROWS = 100_000;

  private final Snapshot snapshot;
  private final SourceTable source;
  private final SourceSql sql;
  private final List<Column> key;
  private final String from;

  public TableReader(Snapshot snapshot, SourceTable source) {
    this.snapshot = snapshot;
    this.source = source;
    sql = snapshot.source.engine.sql();
    key = source.table.rowKey();
    from = source.fromWhere();
  }

  /** Counts the rows, and refuses them if the source would change a value on the way out. */
  public long count(String condition) {
    return snapshot.read(source, connection -> count(connection, condition));
  }

  private long count(SourceConnection connection, String condition) throws SQLException {
    List<Column> checked = new ArrayList<>();
    StringJoiner counts = new StringJoiner(", ", "SELECT ", from + condition).add("COUNT(*)");
    for (Column column : source.table.columns) {
      String unreadable = sql.unreadable(column);
      if (unreadable != null) {
        checked.add(column);
        counts.add("COUNT(CASE WHEN " + unreadable + " THEN 1 END)");
      }
    }
    List<String> row = connection.query(counts.toString()).get(0);
    for (int index = 0; index < checked.size(); index++) {
      if (!row.get(index + 1).equals("0")) {
        Column column = checked.get(index);
        throw new WriterException(
            "column "
                + column.name
                + " holds characters that the source cannot convert to Unicode; mend the rows ("
                + row.get(index + 1)
                + ") WHERE "
                + sql.unreadable(column));
      }
    }
    return Long.parseLong(row.get(0));
  }

  /** Fails unless a read gave as many rows as a separate count did. */
  public void requireWhole(long counted, long read) {
    if (read != counted) {
      throw new WriterException(
          "the source counts "
              + counted
              + " rows but gave "
              + read
              + (source.hasSnapshots
                  ? "; check that its key is unique and its index sound"
                  : "; its storage engine keeps no snapshots, so stop the writes to it and run again"));
    }
  }

  /** At most {@code most} ranges of about equal size, which between them hold each row once. */
  public List<KeyRange> split(long rows, int most) {
    long count = key.isEmpty() ? 1 : Math.max(1, Math.min(most, rows / LEAST_RANGE_ROWS));
    Selection selection = new Selection();
    int[] places = selectKey(selection);
    List<KeyRange> ranges = new ArrayList<>();
    String after = null;
    for (long left = count; left > 1; left--) {
      String rest =
          from
              + condition(new KeyRange(after, null))
              + order()
              + " LIMIT 1 OFFSET "
              + (rows / count - 1);
      List<String> found = new ArrayList<>();
      snapshot.read(
          source,
          connection ->
              connection.stream(
                  selection, rest, row -> found.add(KeyRange.position(pick(row, places)))));
      if (!found.isEmpty()) {
        ranges.add(new KeyRange(after, found.get(0)));
        after = found.get(0);
      }
    }
    ranges.add(new KeyRange(after, null));
    return ranges;
  }

  public String condition(KeyRange range) {
    StringJoiner bounds = new StringJoiner(" AND ").setEmptyValue(ALL);
    if (range.after != null) {
      bounds.add(sql.compareKey(key, KeyRange.key(range.after), true));
    }
    if (range.last != null) {
      bounds.add(sql.compareKey(key, KeyRange.key(range.last), false));
    }
    return bounds.toString();
  }

  /** Reads the range in the order of the key, and gives the number of rows. */
  public long read(KeyRange range, RowConsumer rows) {
    Selection selection = new Selection();
    RowValues values = selectValues(selection);
    if (key.isEmpty()) {
      return scan(selection, ALL, row -> rows.accept(values.of(row), null));
    }
    int[] places = selectKey(selection);
    byte[][][] lastKey = new byte[1][][];
    RowHandler handler =
        row -> {
          byte[][] own = pick(row, places);
          lastKey[0] = own;
          rows.accept(values.of(row), () -> KeyRange.position(own));
        };
    long read = 0;
    for (KeyRange left = range; ; left = new KeyRange(KeyRange.position(lastKey[0]), range.last)) {
      // Pages grow, so that a key whose index cannot give the order costs only a few sorts.
      long limit = Math.max(FIRST_PAGE_ROWS, read / 2);
      long page = scan(selection, condition(left) + order() + " LIMIT " + limit, handler);
      read += page;
      if (page < limit) {
        return read;
      }
    }
  }

  /** Reads what is selected of the rows that meet the condition, and gives their number. */
  public long scan(Selection selection, String condition, RowHandler handler) {
    return snapshot.read(
        source, connection -> connection.stream(selection, from + condition, handler));
  }

  /**
   * Reads the rows of several conditions, and refuses them as {@link #count} does. They count only
   * after {@link #requireUnchanged}.
   */
  public void scanEach(
      Selection selection,
      int count,
      IntFunction<String> conditions,
      IntFunction<RowHandler> handlers) {
    boolean mayBeUnreadable =
        source.table.columns.stream().anyMatch(column -> sql.unreadable(column) != null);
    snapshot.use(connection -> {
      for (int index = 0; index < count; index++) {
        String condition = conditions.apply(index);
        if (mayBeUnreadable) {
          count(connection, condition);
        }
        connection.stream(selection, from + condition, handlers.apply(index));
      }
      return true;
    });
  }

  /**
   * Reads all rows, and gives their number once a count has confirmed it. If there are more than
   * {@code most}, it reads none and gives a greater number.
   */
  public long scanWhole(Selection selection, long most, RowHandler handler) {
    return snapshot.read(
        source,
        connection -> {
          // A large table must not be counted only to learn that it is one.
          if (most < Long.MAX_VALUE
              && !connection.query("SELECT 1" + from + ALL + " LIMIT 1 OFFSET " + most).isEmpty()) {
            return Long.MAX_VALUE;
          }
          long counted = count(connection, ALL);
          requireWhole(counted, connection.stream(selection, from + ALL, handler));
          return counted;
        });
  }

  /** Fails if the table has been altered or emptied since the snapshot's instant. */
  public void requireUnchanged() {
    snapshot.read(source, connection -> true);
  }

  /** Adds every column's value to the selection. */
  public RowValues selectValues(Selection selection) {
    List<Column> columns = source.table.columns;
    return new RowValues(
        columns,
        columns.stream()
            .mapToInt(column -> selection.add(sql.value(column), column.type.isBinary()))
            .toArray());
  }

  private int[] selectKey(Selection selection) {
    return key.stream().mapToInt(column -> selection.add(sql.keyPart(column), false)).toArray();
  }

  /** With the alias, since a bare name would mean the selected text of that column. */
  private String order() {
    return key.stream()
        .map(column -> "t." + sql.quote(column.name))
        .collect(joining(", ", " ORDER BY ", ""));
  }

  private static byte[][] pick(byte[] @Nullable [] row, int[] places) {
    byte[][] picked = new byte[places.length][];
    for (int index = 0; index < places.length; index++) {
      picked[index] = requireNonNull(row[places[index]]);
    }
    return picked;
  }
}
