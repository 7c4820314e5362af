package matrixonewriter.verify;

import static java.util.stream.Collectors.toSet;

import java.sql.SQLException;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/**
 * Tells real differences from the lag of a copy that is being followed. It reads both sides again,
 * each time after the copy has caught up. A row is proved once any reading finds it equal. One that
 * keeps differing is wrong, unless the copy's row keeps being replaced too.
 */
final class MovingRows {
  /** A row that flips between two values may look the same a few times by chance. */
  private static final int STILL_READINGS = 4;

  private static final int MOST_ROWS = 200_000;

  private final TablePair pair;

  /**
   * The buckets that no reading has found equal, and whose rows have not been looked at one by one.
   */
  private final BitSet unproved;

  private final Checksums source;
  private final Checksums target;

  /**
   * For each key that no reading has found equal: its hashes in the source and in the copy, when
   * last read.
   */
  private final Map<Long, long[]> unequal = new ConcurrentHashMap<>();

  /** Those of them whose row in the copy has changed between two readings. */
  private final Set<Long> replaced = new HashSet<>();

  /** From the first reading. */
  MovingRows(TablePair pair, BitSet unlike, Checksums source, Checksums target) {
    this.pair = pair;
    this.source = source;
    this.target = target;
    unproved = (BitSet) unlike.clone();
  }

  /**
   * {@code nextRound} waits until the copy has passed this instant, and moves the pair's snapshot
   * on. It gives false, and so does this, if nothing follows the source.
   */
  boolean settle(BooleanSupplier nextRound) throws SQLException {
    for (int still = 0; !(unproved.isEmpty() && unequal.isEmpty()) && still < STILL_READINGS; ) {
      if (!nextRound.getAsBoolean()) {
        return false;
      }
      Set<Long> before = stuck();
      boolean addsRows = read(unequal.size() < MOST_ROWS || before.isEmpty());
      // So many rows may be wrong that the rest need not be looked at.
      boolean wrong = !before.isEmpty() && stuck().size() > MOST_ROWS / 2;
      if (unproved.isEmpty() && !addsRows && before.isEmpty()) {
        break;
      }
      still = wrong || (!addsRows && stuck().equals(before)) ? still + 1 : 0;
    }
    return true;
  }

  /** Tells whether it took up further buckets. */
  private boolean read(boolean takesMore) throws SQLException {
    BitSet taken = takesMore ? source.sample(unproved, target, 2 * MOST_ROWS) : new BitSet();
    Checksums[] sums = {new Checksums(), new Checksums()};
    Map<Long, long[]> now = new ConcurrentHashMap<>();
    IntFunction<Consumer<Row>> side =
        index ->
            row -> {
              sums[index].add(row);
              if (taken.get(Checksums.bucket(row)) || unequal.containsKey(row.keyHash)) {
                now.computeIfAbsent(row.keyHash, key -> new long[2])[index] += row.hash;
              }
            };
    pair.scanBoth(side.apply(0), side.apply(1));
    unproved.and(sums[0].bucketsUnlike(sums[1]));
    unproved.andNot(taken);
    now.values().removeIf(hashes -> hashes[0] == hashes[1]);
    now.forEach((key, hashes) -> {
      long[] earlier = unequal.get(key);
      if (earlier != null && earlier[1] != hashes[1]) {
        replaced.add(key);
      }
    });
    unequal.clear();
    unequal.putAll(now);
    return !taken.isEmpty();
  }

  /** The keys of the rows that differ, and that the copy has left as they are. */
  Set<Long> stuck() {
    return unequal.keySet().stream().filter(key -> !replaced.contains(key)).collect(toSet());
  }

  /** How many rows never stood still for long enough. */
  long busy() {
    return unequal.keySet().stream().filter(replaced::contains).count();
  }
}
