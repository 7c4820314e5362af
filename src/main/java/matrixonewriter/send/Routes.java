package matrixonewriter.send;

import java.util.function.Predicate;
import matrixonewriter.config.LoadMethod;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.server.ServerInfo;
import org.jspecify.annotations.Nullable;

/** What the server and this user's privileges allow for one table. */
public final class Routes {
  public final Layout layout;

  /** The route for a near server. */
  public final Route first;

  /** Null where the table cannot be locked as a whole. */
  public final @Nullable TableLock lock;

  /** Whether an update may go as a delete and an insert. */
  public final boolean reinserts;

  final int statementRows;
  final int maxPacketBytes;

  /** Whether even a few rows go through a scratch table, as loadMethod load asks. */
  final boolean alwaysBulk;

  private final Predicate<Action.Kind> scratch;

  /**
   * {@code scratch} tells whether an action may go through a scratch table, and may ask the server.
   */
  public Routes(
      Layout layout,
      Route first,
      @Nullable TableLock lock,
      boolean reinserts,
      Predicate<Action.Kind> scratch,
      WriterConfig config,
      ServerInfo server) {
    this.layout = layout;
    this.first = first;
    this.lock = lock;
    this.reinserts = reinserts;
    this.scratch = scratch;
    statementRows = config.statementRows;
    alwaysBulk = config.loadMethod == LoadMethod.LOAD;
    maxPacketBytes = server.maxPacketBytes;
  }

  public boolean allowsScratch(Action.Kind kind) {
    return scratch.test(kind);
  }
}
