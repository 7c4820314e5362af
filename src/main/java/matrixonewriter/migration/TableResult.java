package matrixonewriter.migration;

import java.time.Instant;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What has happened to one table so far. */
final class TableResult {
  /** Stands for the instant of an earlier run or pass. */
  static final Instant EARLIER = Instant.EPOCH;

  final String table;
  final LongAdder read = new LongAdder();

  /** The rows that a later pass need not read again. */
  final LongAdder kept = new LongAdder();

  /** The instants at which its rows were read. */
  final Set<Instant> instants = ConcurrentHashMap.newKeySet();

  volatile long rejected;
  volatile long deleted;

  /** How many rows the source has, as far as that is known. */
  volatile long expected;

  volatile boolean failed;
  volatile @Nullable String outcome;
  double seconds;

  TableResult(String table, long expected) {
    this.expected = expected;
    this.table = table;
  }

  /** Whether it is neither done nor has failed. */
  boolean isOpen() {
    return outcome == null;
  }

  synchronized void add(long rowsRead, long rowsDeleted) {
    read.add(rowsRead);
    deleted += rowsDeleted;
  }
}
