package matrixonewriter.write;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import matrixonewriter.send.Action;
import matrixonewriter.send.Key;
import matrixonewriter.send.Rows;

/** What one transaction does for a run of a batch's rows, and what becomes of each. */
final class Plan {
  /** A row that is not sent because of one key. */
  static final class Clash {
    final int row;
    final Key key;

    Clash(int row, Key key) {
      this.row = row;
      this.key = key;
    }
  }

  final int from;

  /** The row after the last one planned. */
  int to;

  final List<Action> actions = new ArrayList<>();
  final List<Clash> rejected = new ArrayList<>();
  final BitSet unwritten = new BitSet();

  /** Whether an updated row had other key values than the row that it matched. */
  boolean keysDiffer;

  /** Rows inserted less rows deleted. */
  long gained;

  Plan(int from, int to) {
    this.from = from;
    this.to = to;
  }

  void insert(Action action) {
    actions.add(action);
    gained += action.rows.length;
  }

  void reject(int row, Key key) {
    rejected.add(new Clash(row, key));
    unwritten.set(row);
  }

  Tally tally(Rows rows) {
    long bytes = 0;
    for (int row = from; row < to; row++) {
      bytes += unwritten.get(row) ? 0 : rows.bytes(row);
    }
    int left = unwritten.cardinality();
    return new Tally(to - from - left, left - rejected.size(), rejected.size(), bytes, 1, gained);
  }
}
