package matrixonewriter.verify;

import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import matrixonewriter.server.Threads;

/**
 * Compares one table with its copy. The first reading sums both sides. Only if the sums differ does
 * a second reading collect the rows of the buckets that differ, to name them.
 */
final class TableComparison {
  private static final int SHOWN_ROWS = 10;

  /** The second reading keeps about this many values, at some 150 bytes each. */
  private static final int SAMPLE_VALUES = 100_000;

  private final String table;
  private final TablePair pair;

  TableComparison(String table, TablePair pair) {
    this.table = table;
    this.pair = pair;
  }

  Verdict run() throws SQLException {
    Checksums source = new Checksums();
    Checksums target = new Checksums();

    scanBoth(source::add, target::add);

    if (source.isLike(target)) {
      return new Verdict(table, Verdict.Kind.EQUAL, "equal, " + rows(source));
    }

    BitSet unlike = source.bucketsUnlike(target);
    BitSet sample = source.sample(unlike, target, SAMPLE_VALUES / pair.names.size());
    Differences differences = new Differences(pair.names, pair.key);
    scanBoth(collector(sample, differences, 1), collector(sample, differences, -1));
    List<String> lines = differences.describe(SHOWN_ROWS + 1);
    if (lines.isEmpty()) {
      return new Verdict(
          table, Verdict.Kind.UNKNOWN, "could not tell: it changed while it was read");
    }
    if (lines.size() > SHOWN_ROWS || !sample.equals(unlike)) {
      lines.subList(Math.min(SHOWN_ROWS, lines.size()), lines.size()).clear();
      lines.add("and more");
    }
    String counts = rows(source) + " in the source, " + rows(target) + " in the target";
    return new Verdict(table, Verdict.Kind.DIFFERENT, "DIFFERENT, " + counts, lines);
  }

  private static Consumer<Row> collector(BitSet buckets, Differences differences, int sign) {
    return row -> {
      if (buckets.get(Checksums.bucket(row))) {
        differences.add(row, sign);
      }
    };
  }

  private void scanBoth(Consumer<Row> sourceRows, Consumer<Row> targetRows) throws SQLException {
    CompletableFuture<Long> source =
        Threads.inBackground(
            "verify-source", () -> pair.scanWholeSource(Long.MAX_VALUE, sourceRows));
    try {
      pair.scanTarget(targetRows);
    } finally {
      Threads.await(source);
    }
  }

  private static String rows(Checksums side) {
    return String.format(Locale.ROOT, "%,d row%s", side.rows(), side.rows() == 1 ? "" : "s");
  }
}
