package matrixonewriter.verify;

import java.sql.SQLException;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/**
 * Tells whether a copy's columns hold much the same as a source's, as they do after a rename. Each
 * side keeps its least hashes, which is the same sample on both.
 */
public final class Resemblance {
  private static final int SAMPLE = 1000;

  private final NavigableSet<Long> rows = new TreeSet<>();

  /** Of the last column alone. Two columns that are mostly NULL agree in most rows. */
  private final NavigableSet<Long> values = new TreeSet<>();

  private Resemblance() {}

  /** Whether the source still has two thirds of the copy's rows, and of its distinct values. */
  public static boolean holds(TablePair pair) throws SQLException {
    Resemblance source = new Resemblance();
    Resemblance copy = new Resemblance();
    pair.scanWholeSource(Long.MAX_VALUE, source::add);
    pair.scanTarget(copy::add);
    return mostlyIn(copy.rows, source.rows) && mostlyIn(copy.values, source.values);
  }

  private void add(Row row) {
    add(rows, row.hash);
    add(values, row.valueHashes[row.valueHashes.length - 1]);
  }

  private static void add(NavigableSet<Long> sample, long hash) {
    if ((sample.size() < SAMPLE || hash < sample.last())
        && sample.add(hash)
        && sample.size() > SAMPLE) {
      sample.pollLast();
    }
  }

  private static boolean mostlyIn(NavigableSet<Long> copy, NavigableSet<Long> source) {
    Set<Long> comparable = source.size() < SAMPLE ? copy : copy.headSet(source.last(), true);
    long shared = comparable.stream().filter(source::contains).count();
    return copy.isEmpty() || (shared > 0 && 3 * shared >= 2L * comparable.size());
  }
}
