package matrixonewriter.write;

import java.util.BitSet;
import matrixonewriter.conflict.BatchPlan;
import matrixonewriter.send.Rows;

/** Counts of rows and batches. */
public final class RowCounts {
  public static final RowCounts ZERO = new RowCounts(0, 0, 0, 0, 0, 0, 0);

  public final long written;
  public final long skipped;
  public final long rejected;
  public final long deleted;
  public final long bytes;
  public final long batches;

  /**
   * How many rows the table gained. Where the server resolves conflicts itself, it may be fewer.
   */
  public final long gained;

  private RowCounts(
      long written,
      long skipped,
      long rejected,
      long deleted,
      long bytes,
      long batches,
      long gained) {
    this.written = written;
    this.skipped = skipped;
    this.rejected = rejected;
    this.deleted = deleted;
    this.bytes = bytes;
    this.batches = batches;
    this.gained = gained;
  }

  static RowCounts unwritten(long skipped, long rejected) {
    return new RowCounts(0, skipped, rejected, 0, 0, 0, 0);
  }

  /** The change to a job's counts when staged rows, counted as written, are skipped or delete. */
  public static RowCounts reclassified(long skipped, long deleted) {
    return new RowCounts(-skipped - deleted, skipped, 0, deleted, 0, 0, 0);
  }

  /** What one transaction did. */
  static RowCounts of(BatchPlan plan, Rows rows) {
    BitSet unwritten = (BitSet) plan.skipped.clone();
    unwritten.or(plan.deleted);
    plan.rejected.forEach(clash -> unwritten.set(clash.row));
    long bytes =
        rows.start(plan.to)
            - rows.start(plan.from)
            - unwritten.stream().mapToLong(rows::bytes).sum();
    return new RowCounts(
        plan.to - plan.from - unwritten.cardinality(),
        plan.skipped.cardinality(),
        plan.rejected.size(),
        plan.deleted.cardinality(),
        bytes,
        1,
        plan.gained());
  }

  public RowCounts plus(RowCounts other) {
    return new RowCounts(
        written + other.written,
        skipped + other.skipped,
        rejected + other.rejected,
        deleted + other.deleted,
        bytes + other.bytes,
        batches + other.batches,
        gained + other.gained);
  }

  long rows() {
    return written + skipped + rejected + deleted;
  }
}
