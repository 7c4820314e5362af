package matrixonewriter.conflict;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import matrixonewriter.send.Action;
import matrixonewriter.send.Key;
import matrixonewriter.send.Rows;

/** What one transaction does for a run of a batch's rows, and what becomes of each. */
public final class BatchPlan {
  /** A row that is not sent because of one key. */
  public static final class Clash {
    public final int row;
    public final Key key;

    Clash(int row, Key key) {
      this.row = row;
      this.key = key;
    }
  }

  public final int from;

  /** The row after the last one planned. A plan may end early; the rest needs a new look-up. */
  public int to;

  /** In the order in which they must run. */
  public final List<Action> actions = new ArrayList<>();

  public final List<Clash> rejected = new ArrayList<>();
  public final BitSet skipped = new BitSet();

  /** The rows that asked for a delete, and found a row to delete. */
  public final BitSet deleted = new BitSet();

  /** Whether an updated row had other key values than the row that it matched. */
  boolean keysDiffer;

  public BatchPlan(int from, int to) {
    this.from = from;
    this.to = to;
  }

  /** The plan for rows that share no key, with each other or with a stored row. */
  public static BatchPlan insertAll(int from, int to) {
    BatchPlan plan = new BatchPlan(from, to);
    if (to > from) {
      plan.actions.add(Action.insert(Rows.range(from, to)));
    }
    return plan;
  }

  void reject(int row, Key key) {
    rejected.add(new Clash(row, key));
  }

  public boolean deletesRows() {
    return actions.stream()
        .anyMatch(
            action -> action.kind == Action.Kind.DELETE || action.kind == Action.Kind.REPLACE);
  }

  /** Rows inserted less rows deleted. The server's own upserts count as inserts. */
  public long gained() {
    long gained = 0;
    for (Action action : actions) {
      if (action.kind == Action.Kind.DELETE) {
        gained -= action.rows.length;
      } else if (action.kind != Action.Kind.UPDATE && action.kind != Action.Kind.RESET) {
        gained += action.rows.length;
      }
    }
    return gained;
  }
}
