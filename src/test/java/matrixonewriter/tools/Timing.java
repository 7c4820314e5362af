package matrixonewriter.tools;

import java.util.Comparator;
import java.util.List;

/** What one run achieved. */
final class Timing {
  /** The run failed, or left other rows than it should. */
  static final Timing FAILED = new Timing(0, 1, "");

  final long rows;
  final double seconds;

  /** Anything else that was measured, in words. */
  final String note;

  Timing(long rows, double seconds, String note) {
    this.rows = rows;
    this.seconds = seconds;
    this.note = note;
  }

  static double secondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }

  /** The run with the median rate, or the slower of the middle two. One failure fails them all. */
  static Timing median(List<Timing> runs) {
    runs.sort(Comparator.comparingDouble(Timing::rate));
    return runs.get(0).rows == 0 ? FAILED : runs.get((runs.size() - 1) / 2);
  }

  double rate() {
    return rows / seconds;
  }

  /** A run that was no longer than its start-up tells nothing of a rate. */
  Timing without(Timing startUp) {
    return seconds > startUp.seconds ? new Timing(rows, seconds - startUp.seconds, note) : FAILED;
  }
}
