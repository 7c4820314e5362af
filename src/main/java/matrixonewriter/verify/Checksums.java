package matrixonewriter.verify;

import java.util.BitSet;

/**
 * One side of a table in a fixed amount of memory. A row's key chooses its bucket, and each bucket
 * sums its rows' hashes. A sum does not depend on the order of the rows, and counts a repeat.
 */
final class Checksums {
  private static final int BUCKETS = 1 << 16;

  /** Each bucket's sum, and then its count, so that a row touches one line of the CPU's cache. */
  private final long[] cells = new long[2 * BUCKETS];

  private long rows;
  private long sum;

  static int bucket(Row row) {
    return (int) row.keyHash & (BUCKETS - 1);
  }

  void add(Row row) {
    cells[2 * bucket(row)] += row.hash;
    cells[2 * bucket(row) + 1]++;
    rows++;
    sum += row.hash;
  }

  long rows() {
    return rows;
  }

  private long count(int bucket) {
    return cells[2 * bucket + 1];
  }

  boolean isLike(Checksums other) {
    return rows == other.rows && sum == other.sum;
  }

  BitSet bucketsUnlike(Checksums other) {
    BitSet unlike = new BitSet();
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      if (cells[2 * bucket] != other.cells[2 * bucket] || count(bucket) != other.count(bucket)) {
        unlike.set(bucket);
      }
    }
    return unlike;
  }

  /** As many of these buckets as hold about {@code rows} rows on both sides, and at least one. */
  BitSet sample(BitSet buckets, Checksums other, long rows) {
    int end = 0;
    for (long taken = 0; end < BUCKETS && taken <= rows; end++) {
      taken += buckets.get(end) ? count(end) + other.count(end) : 0;
    }
    return buckets.get(0, end);
  }
}
