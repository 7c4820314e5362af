package matrixonewriter.verify;

import java.util.BitSet;

/**
 * One side of a table in a fixed amount of memory. A row's key chooses its bucket, and each bucket
 * sums its rows' hashes. A sum does not depend on the order of the rows, and counts a repeat.
 */
final class Checksums {
  private static final int BUCKETS = 1 << 16;

  private final long[] sums = new long[BUCKETS];
  private final long[] counts = new long[BUCKETS];
  private long rows;
  private long sum;

  static int bucket(Row row) {
    return (int) row.keyHash & (BUCKETS - 1);
  }

  void add(Row row) {
    sums[bucket(row)] += row.hash;
    counts[bucket(row)]++;
    rows++;
    sum += row.hash;
  }

  long rows() {
    return rows;
  }

  boolean isLike(Checksums other) {
    return rows == other.rows && sum == other.sum;
  }

  BitSet bucketsUnlike(Checksums other) {
    BitSet unlike = new BitSet();
    for (int bucket = 0; bucket < BUCKETS; bucket++) {
      if (sums[bucket] != other.sums[bucket] || counts[bucket] != other.counts[bucket]) {
        unlike.set(bucket);
      }
    }
    return unlike;
  }

  /** As many of these buckets as hold about {@code rows} rows on both sides, and at least one. */
  BitSet sample(BitSet buckets, Checksums other, long rows) {
    int end = 0;
    for (long taken = 0; end < BUCKETS && taken <= rows; end++) {
      taken += buckets.get(end) ? counts[end] + other.counts[end] : 0;
    }
    return buckets.get(0, end);
  }
}
