package matrixonewriter.verify;

import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;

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

  /** {@code nextRound} is that of {@link MovingRows}. */
  Verdict run(BooleanSupplier nextRound) throws SQLException {
    Checksums source = new Checksums();
    Checksums target = new Checksums();
    pair.scanBoth(source::add, target::add);

    if (source.isLike(target)) {
      return new Verdict(table, Verdict.Kind.EQUAL, "equal, " + rows(source));
    }

    BitSet unlike = source.bucketsUnlike(target);
    BitSet sample = source.sample(unlike, target, SAMPLE_VALUES / pair.names.size());
    Predicate<Row> shown = row -> sample.get(Checksums.bucket(row));
    boolean more = !sample.equals(unlike);
    MovingRows moving = new MovingRows(pair, unlike, source, target);
    if (moving.settle(nextRound)) {
      Set<Long> stuck = moving.stuck().stream().limit(SHOWN_ROWS + 1).collect(toSet());
      if (stuck.isEmpty()) {
        long busy = moving.busy();
        return new Verdict(
            table,
            Verdict.Kind.EQUAL,
            "equal, "
                + rows(source)
                + (busy == 0
                    ? ""
                    : ", but for " + busy + " that changed on both sides between all readings"));
      }
      shown = row -> stuck.contains(row.keyHash);
      more = false;
    }
    Differences differences = new Differences(pair.names, pair.key);
    pair.scanBoth(collector(shown, differences, 1), collector(shown, differences, -1));
    List<String> lines = differences.describe(SHOWN_ROWS + 1);
    if (lines.isEmpty()) {
      return new Verdict(
          table, Verdict.Kind.UNKNOWN, "could not tell: it changed while it was read");
    }
    if (lines.size() > SHOWN_ROWS || more) {
      lines.subList(Math.min(SHOWN_ROWS, lines.size()), lines.size()).clear();
      lines.add("and more");
    }
    String counts = rows(source) + " in the source, " + rows(target) + " in the target";
    return new Verdict(table, Verdict.Kind.DIFFERENT, "DIFFERENT, " + counts, lines);
  }

  private static Consumer<Row> collector(Predicate<Row> shown, Differences differences, int sign) {
    return row -> {
      if (shown.test(row)) {
        differences.add(row, sign);
      }
    };
  }

  private static String rows(Checksums side) {
    return String.format(Locale.ROOT, "%,d row%s", side.rows(), side.rows() == 1 ? "" : "s");
  }
}
