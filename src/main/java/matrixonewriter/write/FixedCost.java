package matrixonewriter.write;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Estimates the time that a batch takes however small it is, such as a look-up that reads the whole
 * table. It grows as commits pile up, and smaller batches cannot get below it.
 */
final class FixedCost {
  /** Two batches show the cost of a byte only if one is at least so many times the other. */
  private static final int CONTRAST = 2;

  /** So many of the latest batches are compared with each other. */
  private static final int WINDOW = 16;

  /** The median of so many batches counts, so that one stall changes nothing. */
  private static final int RECENT = 3;

  /** A busy spell of the server, as while it merges files, is over within so many batches. */
  private static final int BUSY_SPELL = 8;

  private static final class Sample {
    final double bytes;
    final double nanos;

    Sample(double bytes, double nanos) {
      this.bytes = bytes;
      this.nanos = nanos;
    }
  }

  /** The latest comes first. */
  private final Deque<Sample> samples = new ArrayDeque<>();

  private double nanosPerByte = Double.POSITIVE_INFINITY;

  void observe(long bytes, long nanos) {
    samples.addFirst(new Sample((double) bytes, (double) nanos));
    if (samples.size() > WINDOW) {
      samples.removeLast();
    }
    double[] slopes =
        samples.stream()
            .flatMapToDouble(small ->
                samples.stream()
                    .filter(large -> large.bytes >= CONTRAST * small.bytes)
                    .mapToDouble(
                        large -> (large.nanos - small.nanos) / (large.bytes - small.bytes)))
            .sorted()
            .toArray();
    if (slopes.length > 0) {
      // Noise can make the median too large, but a byte cannot cost more than in the best batch.
      double best =
          samples.stream().mapToDouble(sample -> sample.nanos / sample.bytes).min().orElse(0);
      nanosPerByte = Math.max(0, Math.min(slopes[slopes.length / 2], best));
    }
  }

  /** It is 0 until batches of two sizes have been seen. */
  double nanos() {
    double[] rest =
        samples.stream()
            .limit(RECENT)
            .mapToDouble(sample -> sample.nanos - sample.bytes * nanosPerByte)
            .sorted()
            .toArray();
    double quickest =
        samples.stream().limit(BUSY_SPELL).mapToDouble(sample -> sample.nanos).min().orElse(0);
    return rest.length == 0 ? 0 : Math.max(0, Math.min(quickest, rest[(rest.length - 1) / 2]));
  }
}
