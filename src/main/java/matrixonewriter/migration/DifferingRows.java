package matrixonewriter.migration;

import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.LongStream;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.source.ChangedKeys;
import matrixonewriter.source.Selection;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.TableReader;
import matrixonewriter.verify.Row;
import matrixonewriter.verify.TablePair;
import org.jspecify.annotations.Nullable;

/** Finds the rows in which a table and its copy differ, where the log cannot tell. */
final class DifferingRows {
  private static final int LEAST_ROOM = 2000;

  /** If more of a table differs, loading it anew is quicker. */
  private static final int ROWS_PER_DIFFERENCE = 4;

  private static final int HEAP_SHARE = 8;

  private final CopyRun run;
  private final FollowedTable table;
  private final SourceTable source;

  DifferingRows(CopyRun run, FollowedTable table) {
    this.run = run;
    this.table = table;
    source = table.source;
  }

  /**
   * Puts their keys in the place of the table's entry. It stays changed anywhere if it must be
   * loaded anew.
   */
  void narrow(ChangedKeys keys, boolean mayBeEmptied) {
    long stored = run.target.count(source.name);
    boolean empty = table.reader.scanWhole(selectOne(), 0, row -> {}) == 0;
    if (empty && stored > 0 && !mayBeEmptied) {
      throw new WriterException(
          source.name
              + ": the source's table is empty; to delete the target's "
              + stored
              + " rows, pass --allow-empty");
    }
    long[] differing =
        empty && stored == 0 ? new long[0] : empty || stored == 0 ? null : keyHashes(stored);
    if (differing != null && (differing.length == 0 || !table.logged.locator.isEmpty())) {
      keys.forget(table.logged);
      if (differing.length > 0) {
        addKeys(differing, keys);
      }
    }
  }

  private static Selection selectOne() {
    Selection selection = new Selection();
    selection.add("1", false);
    return selection;
  }

  /** Gives null if there are too many. */
  private long @Nullable [] keyHashes(long stored) {
    long mostBytes = Math.min(Integer.MAX_VALUE, Runtime.getRuntime().maxMemory() / HEAP_SHARE);
    int room =
        (int)
            Math.min(
                LEAST_ROOM + stored / ROWS_PER_DIFFERENCE,
                mostBytes / 2 / SetDifference.BYTES_PER_ITEM);
    TablePair pair = run.plan().pair(source, source.table.columns);
    return run.target
        .run(
            "Comparing " + source.name,
            () -> {
              SetDifference inSource = new SetDifference(room);
              SetDifference inCopy = new SetDifference(room);
              pair.scanBoth(
                  row -> inSource.add(row.keyHash, row.hash),
                  row -> inCopy.add(row.keyHash, row.hash));
              LongStream.Builder found = LongStream.builder();
              return inSource.compareWith(inCopy, (key, hash, side) -> found.add(key))
                  ? Optional.of(found.build().sorted().toArray())
                  : Optional.<long[]>empty();
            })
        .orElse(null);
  }

  private void addKeys(long[] hashes, ChangedKeys keys) {
    List<Column> key = source.table.rowKey();
    TablePair pair = run.plan().pair(source, key.isEmpty() ? source.table.columns : key);
    Function<int[], Consumer<Row>> collector =
        places ->
            row -> {
              if (Arrays.binarySearch(hashes, row.keyHash) >= 0) {
                keys.add(
                    table.logged, FollowedTable.pick(row.values(), places), ChangedKeys.UPDATED);
              }
            };
    Selection inSource = new Selection();
    pair.scanSource(inSource, TableReader.ALL, collector.apply(table.selectInSource(inSource)));
    run.target.run(
        "Comparing " + source.name,
        () -> {
          Selection inCopy = new Selection();
          pair.scanTarget(inCopy, collector.apply(table.selectInCopy(inCopy)));
          return true;
        });
  }
}
