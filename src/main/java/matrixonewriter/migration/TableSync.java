package matrixonewriter.migration;

import static java.util.Collections.singletonList;

import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import matrixonewriter.config.WriterException;
import matrixonewriter.migration.Checkpoints.Checkpoint;
import matrixonewriter.migration.Scratch.Loaded;
import matrixonewriter.reader.ReaderCasts;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;
import org.jspecify.annotations.Nullable;

/** One attempt to make one table equal to its source. All of its changes are one transaction. */
final class TableSync {
  /** From this size on, a scan of the source takes longer than setting up a scratch table. */
  private static final long LARGE_ROWS = 20_000;

  private final Session session;
  private final Sync.Options options;
  private final SourceTable source;
  private final Table target;
  private final String name;
  private final @Nullable Cursor cursor;
  private final Checkpoint checkpoint;
  private final Scratch scratch;
  private final TableResult result;
  private final Instant readAt = Instant.now();

  TableSync(
      Session session,
      Sync.Options options,
      SourceTable source,
      Table target,
      Checkpoint checkpoint,
      Scratch scratch,
      TableResult result) {
    this.session = session;
    this.options = options;
    this.source = source;
    this.target = target;
    this.checkpoint = checkpoint;
    this.scratch = scratch;
    this.result = result;
    name = session.name(source.name);
    cursor = Cursor.of(source, options.cursor);
  }

  /** Reads only the changed rows where that is enough, and gives the outcome. */
  String update() {
    Cursor by = cursor;
    String last = by == null || !checkpoint.complete ? "" : lastValue(by);
    if (by == null || last.isEmpty()) {
      return reload();
    }
    KeyList list = KeyList.of(source, target);
    CompletableFuture<Loaded> early =
        list.compact && isLarge() ? scratch.loadMeanwhile(list.columns, list.query) : null;
    // Counted first, so that rows which arrive meanwhile cannot look like rows that were missed.
    long atSource =
        Long.parseLong(
            ask(database -> database.values("SELECT COUNT(*) FROM " + source.sql)).get(0));
    String changed = ReaderCasts.select(source) + " WHERE " + by.since(last, options.overlap);
    Loaded changes = load(singletonList(changed));
    String replaced = name + " t JOIN " + changes.sql + " k ON " + KeyList.sameKey(source);
    long surplus =
        session.transactAtLength(
            "Counting rows",
            connection -> {
              changes.requireVisible(connection);
              long unchanged =
                  Session.count(connection, name) - Session.count(connection, replaced);
              return unchanged + changes.rows - atSource;
            });
    if (surplus < 0) {
      return reload() + ": the source has new rows below the cursor";
    }
    Loaded keys =
        early == null && surplus == 0
            ? null
            : Scratch.await(
                early == null ? scratch.loadMeanwhile(list.columns, list.query) : early);
    result.deleted =
        commit(
            changes,
            connection -> {
              long gone = keys == null ? 0 : deleteAllBut(connection, keys, list);
              deleteReplaced(connection, replaced);
              return gone;
            });
    return "updated from " + by.column.name + " " + last;
  }

  private boolean isLarge() {
    return session.read("Counting rows", connection -> Session.count(connection, name))
        >= LARGE_ROWS;
  }

  /** After migrate, which knows no cursor, the copied rows themselves give the value. */
  private String lastValue(Cursor by) {
    return checkpoint.cursorColumn.equals(by.column.name)
        ? checkpoint.cursorValue
        : session.transactAtLength(
            "Reading the cursor", connection -> by.greatest(connection, name, checkpoint.readAt));
  }

  /** Reads the whole table, and gives the outcome. */
  String reload() {
    Loaded all = load(ask(database -> KeyRanges.queries(database, source, options.parts)));
    result.deleted = commit(all, connection -> replaceAll(connection, all));
    return "reloaded";
  }

  /** Gives the number of rows that the table loses. */
  private long replaceAll(TargetConnection connection, Loaded all) throws SQLException {
    long removed = session.empty(connection, source.name);
    refuseEmptying(all, removed);
    return Math.max(0, removed - all.rows);
  }

  private Loaded load(List<String> queries) {
    return scratch.load(Scratch.columnsLike(target, source.columnNames()), queries, result);
  }

  private long deleteAllBut(TargetConnection connection, Loaded keys, KeyList list)
      throws SQLException {
    keys.requireVisible(connection);
    long removed = delete(connection, name + " t LEFT JOIN " + keys.sql + " k ON " + list.lacking);
    refuseEmptying(keys, removed);
    return removed;
  }

  /** Without a WHERE, MatrixOne 3.0 ignores the join and empties the table, so this counts too. */
  private void deleteReplaced(TargetConnection connection, String join) throws SQLException {
    long unchanged = Session.count(connection, name) - Session.count(connection, join);
    delete(connection, join + " WHERE 1 = 1");
    if (Session.count(connection, name) < unchanged) {
      throw new WriterException("rows vanished that have not changed at the source");
    }
  }

  /** Deletes the rows {@code t} of a join. MatrixOne may run EXISTS as a loop over both tables. */
  private long delete(TargetConnection connection, String join) throws SQLException {
    // MySQL looks for the alias in the current database.
    connection.execute("USE " + Sql.name(session.target.database));
    return connection.execute("DELETE t FROM " + join);
  }

  private void refuseEmptying(Loaded read, long removed) {
    if (read.rows == 0 && removed > 0 && !options.allowEmpty) {
      throw new WriterException(
          "the source's table is empty; to delete the target's "
              + removed
              + " rows, pass --allow-empty");
    }
  }

  /**
   * Deletes, inserts and moves the cursor. A changed row is deleted and inserted again, which lets
   * two rows trade a unique value. The session's foreign key checks are off, so no child follows.
   */
  private long commit(Loaded rows, TargetConnection.Work<Long> deletion) {
    String columns = Sql.names(source.columnNames());
    return session.transactAtLength(
        "Changing the table",
        connection -> {
          session.checkpoints.complete(connection, source.name, checkpoint.revision, readAt);
          rows.requireVisible(connection);
          long deleted = deletion.on(connection);
          connection.execute(
              "INSERT INTO " + name + " (" + columns + ") SELECT " + columns + " FROM " + rows.sql);
          LocalDateTime now = LocalDateTime.ofInstant(readAt, ZoneOffset.UTC);
          session.checkpoints.setCursor(
              connection,
              source.name,
              cursor == null ? "" : cursor.column.name,
              cursor == null ? "" : cursor.greatest(connection, name, now));
          return deleted;
        });
  }

  private interface Question<T> {
    T to(SourceConnection database) throws SQLException;
  }

  private <T> T ask(Question<T> question) {
    try (SourceConnection database = session.source.open()) {
      return question.to(database);
    } catch (SQLException e) {
      throw new WriterException("Reading the source failed", e);
    }
  }
}
