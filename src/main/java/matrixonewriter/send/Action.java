package matrixonewriter.send;

import static java.util.Objects.requireNonNull;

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

  Key key() {
    return requireNonNull(key);
  }
}
