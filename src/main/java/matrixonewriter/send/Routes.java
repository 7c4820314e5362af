package matrixonewriter.send;

import java.util.Set;
import java.util.function.BooleanSupplier;
import matrixonewriter.config.LoadMethod;
import matrixonewriter.config.WriteOptions;
import matrixonewriter.server.ServerInfo;
import org.jspecify.annotations.Nullable;

/** The ways into one table, ready for use. */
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

  private final Set<Action.Kind> scratchChanges;
  private final BooleanSupplier scratchInserts;

  /**
   * {@code scratchInserts} is asked only once such inserts are wanted, since it may ask the server.
   */
  public Routes(
      Layout layout,
      RouteChoice choice,
      BooleanSupplier scratchInserts,
      WriteOptions options,
      ServerInfo server) {
    this.layout = layout;
    this.scratchInserts = scratchInserts;
    first = choice.first;
    lock = TableLock.of(layout, choice.locking);
    reinserts = choice.reinserts;
    scratchChanges = choice.scratchChanges;
    statementRows = options.statementRows;
    alwaysBulk = options.loadMethod == LoadMethod.LOAD;
    maxPacketBytes = server.maxPacketBytes;
  }

  /** Whether each batch holds the table's lock, where an INSERT would lock only its rows. */
  public boolean locksTable() {
    return lock != null && first != Route.INSERT;
  }

  public boolean allowsScratch(Action.Kind kind) {
    return kind == Action.Kind.INSERT
        ? scratchInserts.getAsBoolean()
        : scratchChanges.contains(kind);
  }
}
