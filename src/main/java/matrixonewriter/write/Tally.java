package matrixonewriter.write;

/** Counts of rows and batches. */
public final class Tally {
  public static final Tally ZERO = new Tally(0, 0, 0, 0, 0, 0);

  public final long written;
  public final long skipped;
  public final long rejected;
  public final long bytes;
  public final long batches;

  /** How many rows the table gained. Where the server settles conflicts itself, it may be fewer. */
  public final long gained;

  Tally(long written, long skipped, long rejected, long bytes, long batches, long gained) {
    this.written = written;
    this.skipped = skipped;
    this.rejected = rejected;
    this.bytes = bytes;
    this.batches = batches;
    this.gained = gained;
  }

  static Tally unwritten(long skipped, long rejected) {
    return new Tally(0, skipped, rejected, 0, 0, 0);
  }

  public Tally plus(Tally other) {
    return new Tally(
        written + other.written,
        skipped + other.skipped,
        rejected + other.rejected,
        bytes + other.bytes,
        batches + other.batches,
        gained + other.gained);
  }

  long rows() {
    return written + skipped + rejected;
  }
}
