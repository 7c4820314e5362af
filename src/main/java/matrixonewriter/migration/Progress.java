package matrixonewriter.migration;

import java.time.Instant;
import java.util.List;

/** What one round of follow has done. */
final class Progress {
  final String position;

  /** The copy is the source as of this instant. */
  final Instant asOf;

  final long rows;
  final List<String> changedTables;

  Progress(String position, Instant asOf, long rows, List<String> changedTables) {
    this.position = position;
    this.asOf = asOf;
    this.rows = rows;
    this.changedTables = changedTables;
  }
}
