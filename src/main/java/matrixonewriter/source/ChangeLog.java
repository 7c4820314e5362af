package matrixonewriter.source;

import static matrixonewriter.schema.TypeKind.BINARY;
import static matrixonewriter.schema.TypeKind.BLOB;
import static matrixonewriter.schema.TypeKind.BOOLEAN;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.VARBINARY;
import static matrixonewriter.schema.TypeKind.VARCHAR;
import static matrixonewriter.schema.TypeKind.YEAR;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.server.Threads;
import org.jspecify.annotations.Nullable;

/**
 * A source's log of committed changes, of which only the keys are taken. A position is text that
 * stands for a place between two commits. Each engine supplies the protocol.
 */
public abstract class ChangeLog implements AutoCloseable {
  /** An engine's work on the log. */
  private interface Step<T> {
    T run() throws SQLException;
  }

  /** A step that has no result. */
  private interface Task {
    void run() throws SQLException;
  }

  private static final long LOOK_MILLIS = 2;

  /** For queries, in autocommit. */
  protected final SourceConnection control;

  protected final long silenceMillis;

  /** Set by a logged change that may be one of the catalog. */
  protected boolean catalogMayDiffer;

  private final Source source;
  private final WatchedConnection watched;

  protected ChangeLog(Source source) throws SQLException {
    this.source = source;
    silenceMillis = source.silenceLimit.toMillis();
    watched = new WatchedConnection(source);
    control = watched.connection;
    try {
      source.engine.pinSession(control);
      watched.learnSessionId();
    } catch (SQLException e) {
      watched.close();
      throw e;
    }
  }

  /** Logs in. Nothing is read or kept yet. */
  public static ChangeLog of(Source source) {
    return source.login(() -> source.engine.changeLog(source));
  }

  /** Refuses a source whose log would not show every change of these tables. */
  public void check(List<SourceTable> tables) {
    List<String> obstacles = new ArrayList<>();
    tables.stream()
        .filter(table -> table.isView)
        .forEach(view ->
            obstacles.add("the view " + view.name + " has no log; leave it out with --exclude"));
    obstacles.addAll(step(() -> obstacles(tables)));
    if (!obstacles.isEmpty()) {
      throw new WriterException(
          "the source's log cannot be followed: " + String.join(". Also, ", obstacles));
    }
  }

  /**
   * Starts reading at the position. If that is empty or cannot be had, it starts at the log's end
   * and gives the reason. {@code name} tells this reader from the source's others.
   */
  public @Nullable String open(String name, String position, Collection<LoggedTable> tables) {
    return step(
            () -> {
              watch(tables);
              String lost =
                  position.isEmpty() ? "there is no position yet" : resume(name, position);
              if (lost != null) {
                startAtEnd(name);
              }
              return Optional.ofNullable(lost);
            })
        .orElse(null);
  }

  /** Reads past every commit that a snapshot which exists by now can see. */
  public void readToEnd(ChangedKeys into) {
    perform(() -> read(into));
  }

  /**
   * Gives the position that has been reached, once a new snapshot is sure to see every commit
   * before it. The commits that it has to read past that position go to {@code later}.
   */
  public String settle(ChangedKeys later) {
    String position = mark();
    long start = System.nanoTime();
    while (!step(() -> isMarkVisible(later))) {
      if (TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start) > silenceMillis) {
        throw new StaleSnapshotException(
            "a commit is in the source's log and does not show, as while it waits for a replica");
      }
      Threads.sleep(LOOK_MILLIS);
    }
    return position;
  }

  /** Whether the catalog may have changed since {@link #takeCatalogDoubt}. */
  public boolean hasCatalogDoubt() {
    return catalogMayDiffer;
  }

  /** Rises when a table may have been swapped for one that the catalog cannot tell from it. */
  public long swaps() {
    return 0;
  }

  /** Whether the catalog may have changed since the last call. */
  public boolean takeCatalogDoubt() {
    boolean doubt = catalogMayDiffer;
    catalogMayDiffer = false;
    return doubt;
  }

  /** Tells the source that the log before the settled position is no longer needed. */
  public void confirm() {
    perform(this::confirmMark);
  }

  /** Lets the source drop all that it keeps for the reader of this name. */
  public void release(String name) {
    perform(() -> drop(name));
  }

  /**
   * Whether the log gives this column's values in a spelling that finds their rows on both sides.
   */
  public boolean locatesBy(Column column) {
    return isPlain(column);
  }

  /** Whether every engine spells the column's values as the target does. */
  public static boolean isPlain(Column column) {
    return column.readAs == null
        && (column.type.isDated()
            || column.type.is(
                INTEGER, DECIMAL, YEAR, BOOLEAN, ENUM, CHAR, VARCHAR, TEXT, BINARY, VARBINARY,
                BLOB));
  }

  /** What the source keeps while no reader of this name runs, as a sentence. */
  public abstract String retained(String name);

  /** Each with the statement that cures it. */
  protected abstract List<String> obstacles(List<SourceTable> tables) throws SQLException;

  protected abstract void watch(Collection<LoggedTable> tables) throws SQLException;

  /** Gives null, or why the log no longer leads on from there. */
  protected abstract @Nullable String resume(String name, String position) throws SQLException;

  protected abstract void startAtEnd(String name) throws SQLException;

  protected abstract void read(ChangedKeys into) throws SQLException;

  /** Remembers the position that has been reached, and gives it. */
  protected abstract String mark();

  protected abstract boolean isMarkVisible(ChangedKeys later) throws SQLException;

  protected abstract void confirmMark() throws SQLException;

  protected abstract void drop(String name) throws SQLException;

  protected abstract void closeStream();

  /** Another connection, with more of the driver's options. */
  protected Connection connect(Properties more) throws SQLException {
    return source.connect(more);
  }

  /** Ends a connection without waiting for the rest of its stream. */
  protected static void abort(Connection connection) {
    WatchedConnection.abort(connection, Runnable::run);
  }

  private void perform(Task task) {
    step(() -> {
      task.run();
      return task;
    });
  }

  private <T> T step(Step<T> step) {
    try {
      return step.run();
    } catch (SQLException e) {
      WriterException verdict = watched.verdict();
      if (verdict != null) {
        throw verdict;
      }
      throw source.engine.isTransient(e)
          ? new StaleSnapshotException("reading the source's log was cut short", e)
          : new WriterException("reading the source's log failed", e);
    }
  }

  @Override
  public void close() {
    closeStream();
    watched.close();
  }
}
