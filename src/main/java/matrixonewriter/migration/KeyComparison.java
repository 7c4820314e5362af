package matrixonewriter.migration;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Threads;
import matrixonewriter.source.RowValues;
import matrixonewriter.source.Selection;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.TableReader;
import matrixonewriter.verify.TablePair;
import matrixonewriter.write.RowKind;
import matrixonewriter.write.SinkWriter;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a cursor cannot: the rows that were deleted, and those that came or changed below it.
 * It compares each row's key, its cursor, and the columns that the source's foreign keys change by
 * themselves.
 */
final class KeyComparison {
  /** What the source gives in place of a row's hash if the cursor will fetch that row anyway. */
  private static final long FETCHED = 0;

  /** Room for the rows that the cursor misses, whose number cannot be known beforehand. */
  private static final int LEAST_SPARE_ROWS = 5000;

  private static final int ROWS_PER_SPARE_ROW = 100;

  private final TargetDatabase target;
  private final SourceTable source;
  private final Table copy;
  private final TablePair pair;
  private final List<Column> columns;
  private final String changed;
  private long[] deleted = {};
  private long[] missed = {};

  /** {@code changed} is the source's condition for the rows that the cursor fetches. */
  KeyComparison(CopyRun run, SourceTable source, Table copy, Cursor cursor, String changed) {
    this.source = source;
    this.copy = copy;
    this.changed = changed;
    target = run.target;
    Set<Column> compared = new LinkedHashSet<>(source.table.rowKey());
    compared.add(cursor.column);
    source.table.visibleForeignKeys().stream()
        .filter(ForeignKey::changesChildren)
        .flatMap(key -> key.columns.stream())
        .forEach(column -> compared.add(source.table.column(column)));
    columns = new ArrayList<>(compared);
    pair = run.plan().pair(source, columns);
  }

  /**
   * Reads both sides. Gives false if more rows differ than {@code mostBytes} of memory can find.
   */
  boolean run(long sourceRows, long changedRows, long storedRows, long mostBytes) {
    // A changed row may differ on both sides, and a deleted one on one.
    long mostDeleted = Math.max(0, storedRows - (sourceRows - changedRows));
    long expected =
        changedRows + mostDeleted + 2 * Math.max(LEAST_SPARE_ROWS, sourceRows / ROWS_PER_SPARE_ROW);
    int room =
        (int)
            Math.min(
                expected,
                Math.min(mostBytes, Integer.MAX_VALUE) / (3 * SetDifference.BYTES_PER_ITEM));
    CompletableFuture<SetDifference> read =
        Threads.inBackground("keys", () -> readSource(room, sourceRows));
    SetDifference stored =
        target.run(
            "Reading the copy's keys",
            () -> {
              SetDifference keys = new SetDifference(room);
              pair.scanTarget(row -> keys.add(row.keyHash, row.hash));
              return keys;
            });
    LongStream.Builder onlySource = LongStream.builder();
    LongStream.Builder onlyStored = LongStream.builder();
    LongStream.Builder unfetched = LongStream.builder();
    boolean complete =
        Threads.await(read)
            .compareWith(
                stored,
                (key, hash, inSource) -> {
                  (inSource ? onlySource : onlyStored).add(key);
                  if (inSource && hash != FETCHED) {
                    unfetched.add(key);
                  }
                });
    long[] living = onlySource.build().sorted().toArray();
    deleted =
        onlyStored.build().filter(key -> Arrays.binarySearch(living, key) < 0).sorted().toArray();
    missed = unfetched.build().sorted().toArray();
    return complete;
  }

  private SetDifference readSource(int room, long sourceRows) {
    SetDifference keys = new SetDifference(room);
    Selection selection = new Selection();
    int fetched = selection.add("CASE WHEN " + changed + " THEN 1 END", false);
    long read =
        pair.scanSource(
            selection,
            TableReader.ALL,
            row -> keys.add(row.keyHash, row.values()[fetched] == null ? row.hash : FETCHED));
    pair.reader.requireWhole(sourceRows, read);
    return keys;
  }

  /** Asks for a delete of each stored row whose key the source lacks. */
  void pushDeletes(SinkWriter writer) {
    if (deleted.length == 0) {
      return;
    }
    List<Column> key = source.table.rowKey();
    List<Column> all = source.table.columns;
    // The key's columns come first among those compared.
    RowValues values =
        new RowValues(
            all.stream().map(column -> copy.column(column.name)).collect(toList()),
            all.stream().mapToInt(key::indexOf).toArray());
    BitSet pushed = new BitSet();
    target.run(
        "Reading the copy's keys",
        () -> {
          pair.scanTarget(row -> {
            int place = Arrays.binarySearch(deleted, row.keyHash);
            if (place >= 0 && !pushed.get(place)) {
              pushed.set(place);
              writer.write(RowKind.DELETE, values.of(row.values()), null);
            }
          });
          return true;
        });
  }

  int missedRows() {
    return missed.length;
  }

  /**
   * Hands over the rows that differ though the cursor does not fetch them. That reads the source's
   * whole table.
   */
  void readMissed(Consumer<@Nullable Object[]> rows) {
    if (missed.length > 0) {
      Selection selection = new Selection();
      RowValues values = pair.reader.selectValues(selection);
      pair.scanSource(
          selection,
          "NOT " + changed,
          row -> {
            if (Arrays.binarySearch(missed, row.keyHash) >= 0) {
              rows.accept(values.of(row.values()));
            }
          });
    }
  }
}
