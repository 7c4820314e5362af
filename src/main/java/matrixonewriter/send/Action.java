package matrixonewriter.send;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import matrixonewriter.server.Fault;
import org.jspecify.annotations.Nullable;

/** One thing to do to the table with some rows of a batch. */
public final class Action {
  /** What is done. */
  public enum Kind {
    INSERT,
    /** Assigns fields in the stored rows that share the key. */
    UPDATE,
    /** An update that also gives the columns that are not sent their defaults. */
    RESET,
    /** Removes the stored rows that share the key. */
    DELETE,
    /** The server's own ON DUPLICATE KEY UPDATE. */
    UPSERT,
    /** The server's own REPLACE. */
    REPLACE;

    boolean updates() {
      return this == UPDATE || this == RESET;
    }
  }

  public final Kind kind;

  /** In rising order. */
  public final int[] rows;

  public final int[] assigned;
  private final @Nullable Key key;

  public Action(Kind kind, int[] rows, @Nullable Key key, int... assigned) {
    this.kind = kind;
    this.rows = rows;
    this.key = key;
    this.assigned = assigned;
  }

  public static Action insert(int[] rows) {
    return new Action(Kind.INSERT, rows, null);
  }

  /** For an action that is only tried, or whose rows a condition picks from a table. */
  public static Action withoutRows(Kind kind, @Nullable Key key, int... assigned) {
    return new Action(kind, new int[0], key, assigned);
  }

  Action forRows(int[] others) {
    return new Action(kind, others, key, assigned);
  }

  /** The action in pieces of at most so many rows. */
  List<Action> chunks(int size) {
    List<Action> chunks = new ArrayList<>();
    for (int from = 0; from < rows.length; from += size) {
      chunks.add(forRows(Arrays.copyOfRange(rows, from, Math.min(rows.length, from + size))));
    }
    return chunks;
  }

  /** The key that finds the stored rows. */
  public Key key() {
    return requireNonNull(key);
  }

  /** A plan comes from a look-up, so it is made again if the server found other rows. */
  void requireFound(long found) throws SQLException {
    if (found < rows.length) {
      throw new SQLException(
          "another session changed a row that this batch had looked up", Fault.TRY_AGAIN);
    }
  }
}
