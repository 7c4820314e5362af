package matrixonewriter.source;

import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;
import matrixonewriter.config.Lists;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.CatalogQuery;
import org.jspecify.annotations.Nullable;

/** A source as it was at one instant. It lends the connections that see that instant. */
public final class Snapshot implements AutoCloseable {
  /** Something to read on a connection. */
  public interface Work<T> {
    T on(SourceConnection connection) throws SQLException;
  }

  /** Going back to it gives up the locks of a read, so that the source's DDL is not held up. */
  private static final String SAVEPOINT = "SAVEPOINT before_reading";

  public final Source source;

  /** How many reads can run at once. */
  public final int connections;

  private final @Nullable String shared;
  private final Semaphore turns;
  private final Queue<WatchedConnection> idle = new ConcurrentLinkedQueue<>();

  private final Set<TableName> hadRows = ConcurrentHashMap.newKeySet();

  private volatile Instant takenAt = Instant.now();
  private boolean pinnedForGood;

  /** Why nothing more can be read. */
  private volatile @Nullable WriterException ended;

  private Snapshot(Source source, int most) throws SQLException {
    this.source = source;

    WatchedConnection first = new WatchedConnection(source);
    try {
      begin(first, null);
      shared = most > 1 ? source.engine.shareSnapshot(first.connection) : null;
      first.connection.execute(SAVEPOINT);
    } catch (SQLException e) {
      first.close();
      throw e;
    }
    idle.add(first);
    connections = shared == null ? 1 : most;
    turns = new Semaphore(connections, true);
  }

  /**
   * With at most so many connections: one where the engine cannot share an instant. A login that
   * fails for a passing reason is tried again.
   */
  public static Snapshot take(Source source, int connections) {
    return source.login(() -> new Snapshot(source, connections));
  }

  /**
   * Ends the transaction of a snapshot that has one connection. It is of no use until {@link
   * #renew}.
   */
  public void pause() {
    onIdle(connection -> {
      // MariaDB would write a committed savepoint to its binlog. PostgreSQL undoes the settings
      // too.
      connection.execute("ROLLBACK");
      if (!pinnedForGood) {
        source.engine.pinSession(connection);
        pinnedForGood = true;
      }
      return true;
    });
  }

  /** Moves a paused snapshot to this instant. */
  public void renew() {
    takenAt = Instant.now();
    hadRows.clear();
    onIdle(connection -> {
      source.engine.beginSnapshot(connection, null);
      // PostgreSQL chooses the instant at the first query.
      connection.query("SELECT 1");
      connection.execute(SAVEPOINT);
      return true;
    });
  }

  private void onIdle(Work<Boolean> work) {
    try {
      work.on(idle.element().connection);
    } catch (SQLException | NoSuchElementException e) {
      throw new StaleSnapshotException("the source's connection was lost", e);
    }
  }

  private void begin(WatchedConnection watched, @Nullable String instant) throws SQLException {
    source.engine.beginSnapshot(watched.connection, instant);
    source.engine.pinSession(watched.connection);
    watched.learnSessionId();
  }

  public Instant takenAt() {
    return takenAt;
  }

  /** Of all tables and views in these schemas. */
  public Map<TableName, TableVersion> versions(List<String> schemas) {
    Map<TableName, TableVersion> all = new HashMap<>();
    schemas.forEach(schema -> all.putAll(use(connection -> connection.catalog().versions(schema))));
    return all;
  }

  /** Where a table's bare name is looked up. */
  public String homeSchema() {
    String schema = use(connection -> connection.catalog().currentSchema());
    if (schema.isEmpty()) {
      throw new WriterException("--from names no database, or no schema that exists");
    }
    return schema;
  }

  /** Describes tables of one schema. Each that cannot be described goes to {@code failed}. */
  public List<SourceTable> describe(
      List<TableName> names, BiConsumer<TableName, WriterException> failed) {
    if (use(connection -> connection.catalog().hidesTruncate())) {
      names.stream()
          .filter(name -> use(connection -> connection.catalog().hasRows(name)))
          .forEach(hadRows::add);
    }
    List<SourceTable> tables = new ArrayList<>();
    Lists.partition(names, CatalogQuery.MOST_TABLES)
        .forEach(some -> describe(some, tables, failed));
    return tables;
  }

  private void describe(
      List<TableName> names,
      List<SourceTable> tables,
      BiConsumer<TableName, WriterException> failed) {
    try {
      tables.addAll(use(connection -> connection.catalog().describeAll(names)));
    } catch (StaleSnapshotException e) {
      throw e;
    } catch (WriterException e) {
      if (names.size() == 1) {
        failed.accept(names.get(0), e);
      } else {
        // One at a time, to find the table at fault.
        names.forEach(name -> describe(singletonList(name), tables, failed));
      }
    }
  }

  /** Lends a connection on which the table is still what it was at the snapshot's instant. */
  <T> T read(SourceTable table, Work<T> work) {
    return use(connection -> {
      if (!connection.catalog().lockUnchanged(table) || wasTruncated(connection, table)) {
        throw new StaleSnapshotException(
            "the source's table was altered or emptied while it was read");
      }
      return work.on(connection);
    });
  }

  private boolean wasTruncated(SourceConnection connection, SourceTable table) throws SQLException {
    return table.hasSnapshots
        && hadRows.contains(table.table.name)
        && !connection.catalog().hasRows(table.table.name);
  }

  /** Lends a connection, in turn with the other threads. */
  public <T> T use(Work<T> work) {
    turns.acquireUninterruptibly();
    WatchedConnection watched = idle.poll();
    long steps = watched == null ? -1 : watched.connection.steps();
    try {
      WriterException end = ended;
      if (end != null) {
        throw end;
      }
      watched = watched == null ? join() : watched;
      return work.on(watched.connection);
    } catch (SQLException e) {
      WriterException failure = requireNonNull(watched).verdict();
      if (failure == null && !source.engine.isTransient(e)) {
        throw new WriterException("reading the source failed" + source.engine.advice(e), e);
      }
      failure =
          failure == null
              ? new StaleSnapshotException("reading the source was cut short", e)
              : failure;
      lose(watched, failure);
      watched = null;
      throw failure;
    } finally {
      giveBack(watched, steps);
      turns.release();
    }
  }

  private WatchedConnection join() {
    WatchedConnection watched = null;
    try {
      watched = new WatchedConnection(source);
      begin(watched, shared);
      watched.connection.execute(SAVEPOINT);
      return watched;
    } catch (SQLException e) {
      // The instant can be joined only while the first connection lives.
      WriterException failure =
          new StaleSnapshotException(
              "another connection to the source failed; a lower --parallel needs fewer", e);
      lose(watched, failure);
      throw failure;
    }
  }

  private void giveBack(@Nullable WatchedConnection watched, long stepsBefore) {
    if (watched != null) {
      try {
        if (watched.connection.steps() != stepsBefore) {
          watched.connection.execute("ROLLBACK TO " + SAVEPOINT);
        }
        idle.add(watched);
      } catch (SQLException e) {
        lose(watched, new StaleSnapshotException("the source's connection was lost", e));
      }
    }
  }

  private void lose(@Nullable WatchedConnection watched, WriterException why) {
    if (watched != null) {
      watched.close();
    }
    if (ended == null) {
      ended = why;
    }
  }

  @Override
  public void close() {
    for (WatchedConnection watched = idle.poll(); watched != null; watched = idle.poll()) {
      watched.close();
    }
  }
}
