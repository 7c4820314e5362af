package matrixonewriter.send;

import java.io.Serializable;
import java.util.HashSet;
import java.util.Set;

/** What the server and this user's privileges were found to allow for one table. */
public final class RouteChoice implements Serializable {
  /** How a transaction locks the whole table. See {@link TableLock}. */
  public enum Locking {
    NONE,
    BY_LOAD,
    TABLE_FIRST
  }

  private static final long serialVersionUID = 1L;

  /** For the log. */
  public final String description;

  final Route first;
  final Locking locking;
  final boolean reinserts;

  /** The changes to stored rows that may go through a scratch table. */
  final Set<Action.Kind> scratchChanges;

  public RouteChoice(
      String description,
      Route first,
      Locking locking,
      boolean reinserts,
      Set<Action.Kind> scratchChanges) {
    this.description = description;
    this.first = first;
    this.locking = locking;
    this.reinserts = reinserts;
    this.scratchChanges = new HashSet<>(scratchChanges);
  }
}
