package matrixonewriter.send;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One thing to do to the table with some rows of a batch. */
public final class Action {
  /** What is done. */
  public enum Kind {
    INSERT,
    /** Assigns fields in the stored rows that share the key. */
    UPDATE,
    /** Removes the stored rows that share the key. */
    DELETE,
    /** The server's own ON DUPLICATE KEY UPDATE. */
    UPSERT,
    /** The server's own REPLACE. */
    REPLACE
  }

  /** For an action that is only tried, or whose rows are in a table. */
  @SuppressWarnings("MutablePublicArray")
  public static final int[] NO_ROWS = {};

  public final Kind kind;
  public final int[] rows;
  final int[] assigned;
  private final @Nullable Key key;

  public Action(Kind kind, int[] rows, @Nullable Key key, int... assigned) {
    this.kind = kind;
    this.rows = rows;
    this.key = key;
    this.assigned = assigned;
  }

  /**
   * An update of the rows that {@code key} finds, as an upsert where that is the same, for it is
   * much quicker.
   */
  public static Action update(Layout layout, int[] rows, Key key, int[] assigned) {
    // MatrixOne's upsert finds a row by its primary key only, assigns no key column, and checks the
    // whole row.
    boolean alike =
        key.isPrimary()
            && Arrays.stream(assigned).noneMatch(field -> layout.fields.get(field).inKey)
            && (layout.fields.stream().allMatch(field -> field.updatable)
                || (layout.keys.size() == 1 && !layout.serverJudges));
    return new Action(alike ? Kind.UPSERT : Kind.UPDATE, rows, key, assigned);
  }

  Action forRows(int[] others) {
    return new Action(kind, others, key, assigned);
  }

  Key key() {
    return requireNonNull(key);
  }
}
