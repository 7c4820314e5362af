package matrixonewriter.migration;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static matrixonewriter.schema.TypeKind.INTEGER;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import matrixonewriter.config.Lists;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.send.InPlaceUpdate;
import matrixonewriter.send.KeyList;
import matrixonewriter.send.Route;
import matrixonewriter.server.Fault;
import matrixonewriter.server.RowHandler;
import matrixonewriter.server.TableFlush;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.ChangedKeys;
import matrixonewriter.source.Selection;
import matrixonewriter.source.SourceSql;
import matrixonewriter.source.StaleSnapshotException;
import matrixonewriter.source.TableReader;
import matrixonewriter.write.RejectFile;
import matrixonewriter.write.Rejection;
import matrixonewriter.write.RunId;
import matrixonewriter.write.SinkRuntime;
import matrixonewriter.write.TransactionWriter;
import org.jspecify.annotations.Nullable;

/**
 * Makes the copy the source as of one snapshot, in one transaction. The rows of the changed keys
 * are deleted, and those that the snapshot has under them are inserted, so a key may come any
 * number of times.
 */
final class Round {
  /** Within what MySQL's optimizer takes for ranges of an index. */
  private static final int LISTED_KEYS = 2000;

  private static final int SCANNED_ROWS_PER_KEY = 8;
  private static final int MANY_ENTRIES = 200_000;

  /** One table's share of the transaction. */
  private final class Change {
    final FollowedTable table;
    final boolean whole;
    final List<byte[][]> sought;
    final Route route;

    /** For the keys whose rows were only updated, where they are many. */
    final @Nullable InPlaceUpdate inPlace;

    final List<byte[][]> deletedFirst;
    long inserted;
    long deleted;

    Change(FollowedTable table, boolean afterManyDeletes) {
      this.table = table;
      whole = keys.isAnywhere(table.logged);
      Map<String, Integer> events = keys.of(table.logged);
      int width = table.logged.locator.size();
      List<String> packed = new ArrayList<>(events.keySet());
      Collections.sort(packed);
      sought = FollowedTable.unpacked(packed, width);
      route = table.sink().routeFor(whole ? Integer.MAX_VALUE : sought.size(), afterManyDeletes);
      Map<Boolean, List<String>> byUpdate =
          packed.stream()
              .collect(
                  partitioningBy(key -> requireNonNull(events.get(key)) == ChangedKeys.UPDATED));
      List<byte[][]> updated = FollowedTable.unpacked(requireNonNull(byUpdate.get(true)), width);
      inPlace =
          updated.size() <= KeyList.MOST_LISTED
              ? null
              : InPlaceUpdate.of(
                  table.sink().routes, table.locator(), updated, table.indexedColumns());
      deletedFirst =
          inPlace == null
              ? sought
              : FollowedTable.unpacked(requireNonNull(byUpdate.get(false)), width);
    }

    /** Without the WHERE, MatrixOne would make a new table, which lacks the grants. */
    long delete(TargetConnection connection) throws SQLException {
      deleted =
          whole
              ? connection.execute("DELETE FROM " + target.name(table.source.name) + " WHERE 1 = 1")
              : table.locator().delete(connection, deletedFirst);
      return deleted;
    }
  }

  /** The tables that were compared, whatever that showed. */
  final List<FollowedTable> compared;

  final List<FollowedTable> changed = new ArrayList<>();
  long rows;

  private final CopyRun run;
  private final TargetDatabase target;
  private final ChangedKeys keys;

  /** Narrows each table that has changed anywhere to its rows that differ. */
  Round(
      CopyRun run,
      List<FollowedTable> tables,
      ChangedKeys keys,
      Predicate<FollowedTable> mayBeEmptied) {
    this.run = run;
    this.keys = keys;
    target = run.target;
    compared = tables.stream().filter(table -> keys.isAnywhere(table.logged)).collect(toList());
    compared.forEach(table -> new DifferingRows(run, table).narrow(keys, mayBeEmptied.test(table)));
    tables.stream()
        .filter(table -> keys.isAnywhere(table.logged) || !keys.of(table.logged).isEmpty())
        .forEach(changed::add);
  }

  /**
   * {@code mark} ends the transaction. It is tried once: the position tells later whether it
   * landed. {@code mayHaveDdl} is asked after the rows are read, since checking each table every
   * time would take a third of a round.
   */
  void commit(TargetConnection.Work<?> mark, BooleanSupplier mayHaveDdl, Report totals) {
    long entries = changed.stream().mapToLong(this::removedEntries).sum();
    List<Change> changes =
        changed.stream().map(table -> new Change(table, entries > MANY_ENTRIES)).collect(toList());
    boolean loadsDirectly =
        changes.stream()
            .anyMatch(
                change -> change.route == Route.DIRECT && change.table.sink().layout.isKeyed());
    flushIfNeeded(entries);
    try {
      target
          .server()
          .transact(connection -> {
            try (TransactionWriter writer =
                new TransactionWriter(
                    connection,
                    target.server().dialect(),
                    SinkRuntime.ofThisJvm(),
                    loadsDirectly)) {
              changes.forEach(change -> replaceRows(change, writer));
              if (mayHaveDdl.getAsBoolean()) {
                changed.forEach(table -> table.reader.requireUnchanged());
              }
              writer.await();
            } catch (WriterException e) {
              // The server must learn of a lost connection.
              if (!(e instanceof StaleSnapshotException)
                  && e.getCause() instanceof SQLException
                  && Fault.of((SQLException) e.getCause()) == Fault.TRANSIENT) {
                throw (SQLException) e.getCause();
              }
              throw e;
            }
            return mark.on(connection);
          });
    } catch (SQLException e) {
      throw new WriterException("Applying the changes failed", e);
    }
    for (Change change : changes) {
      rows += Math.max(change.inserted, change.deleted);
      totals
          .of(change.table.source)
          .add(change.inserted, Math.max(0, change.deleted - change.inserted));
    }
  }

  /** Each deleted row counts once for the table, and once for each index. */
  private long removedEntries(FollowedTable table) {
    long removed =
        keys.isAnywhere(table.logged)
            ? target.count(table.source.name)
            : keys.of(table.logged).values().stream()
                .filter(events -> (events & ChangedKeys.ADDED) == 0)
                .count();
    return removed * (Math.max(1, table.copy().keys.size()) + table.source.indexes.size());
  }

  /**
   * A flush in every round would take longer than the round. With all indexes counted, half of the
   * usual margin will do.
   */
  private void flushIfNeeded(long entries) {
    if (TableFlush.isNeeded(entries / 2)) {
      List<TableFlush> flushes =
          changed.stream()
              .map(table ->
                  new TableFlush(target.server(), target.server().dialect(), table.copy(), true))
              .collect(toList());
      flushes.forEach(TableFlush::start);
      flushes.forEach(TableFlush::await);
    }
  }

  /** All of a table's deletes come first, since a unique value may have moved between its rows. */
  private void replaceRows(Change change, TransactionWriter writer) {
    FollowedTable table = change.table;
    InPlaceUpdate inPlace = change.inPlace;
    writer.run(table.copy().name, change::delete);
    TransactionWriter.Part part =
        inPlace == null
            ? writer.into(table.sink(), change.route)
            : writer.into(table.sink(), inPlace);
    Selection selection = new Selection();
    KeptValues values =
        new KeptValues(
            table,
            new KeptColumns(run, table.source),
            selection,
            run.snapshot().source.engine.sql(),
            row -> {
              change.inserted++;
              Rejection rejection = part.write(row);
              if (rejection != null) {
                throw rejected(table, rejection);
              }
            });
    if (change.whole) {
      table.reader.scanWhole(selection, Long.MAX_VALUE, values);
    } else if (isQuickerToScan(change)) {
      readByScan(table, selection, change.sought, values);
    } else {
      readOnce(table, selection, change.sought, values);
    }
    values.flush();
    part.flush();
    if (inPlace != null) {
      writer.run(table.copy().name, connection -> change.deleted += inPlace.finish(connection));
    }
  }

  /**
   * Two keys may find one row, as 'a' and 'A' do, so a later list leaves out what an earlier one
   * has found.
   */
  private void readOnce(
      FollowedTable table, Selection selection, List<byte[][]> sought, RowHandler handler) {
    List<Column> locator = table.logged.locator;
    boolean exact =
        sought.size() <= LISTED_KEYS
            || locator.stream().allMatch(column -> column.type.is(INTEGER));
    int[] places = table.selectInSource(selection);
    Map<@Nullable String, Integer> firstLists = new HashMap<>();
    SourceSql sql = run.snapshot().source.engine.sql();
    List<List<byte[][]>> lists = Lists.partition(sought, LISTED_KEYS);
    table.reader.scanEach(
        selection,
        lists.size(),
        list -> sql.among(locator, lists.get(list)),
        list ->
            exact
                ? handler
                : row -> {
                  if (firstLists.computeIfAbsent(
                          ChangedKeys.pack(FollowedTable.pick(row, places)), key -> list)
                      == list) {
                    handler.take(row);
                  }
                });
  }

  /**
   * A list of numbers is cheap. A search for any other key costs ten times as much as passing a row
   * does.
   */
  private boolean isQuickerToScan(Change change) {
    List<Column> locator = change.table.logged.locator;
    return change.sought.size() > LISTED_KEYS
        && (locator.size() > 1 || !locator.get(0).type.is(INTEGER))
        && target.count(change.table.source.name)
            < (long) SCANNED_ROWS_PER_KEY * change.sought.size();
  }

  /** Keys are matched as the delete matches them, whatever their spelling. */
  private static void readByScan(
      FollowedTable table, Selection selection, List<byte[][]> sought, RowHandler handler) {
    int[] places = table.selectInSource(selection);
    Function<byte[] @Nullable [], String> identity = table.locator().identity();
    Set<String> wanted = sought.stream().map(identity).collect(toSet());
    table.reader.scanEach(
        selection,
        1,
        list -> TableReader.ALL,
        list ->
            row -> {
              if (wanted.contains(identity.apply(FollowedTable.pick(row, places)))) {
                handler.take(row);
              }
            });
  }

  private WriterException rejected(FollowedTable table, Rejection rejection) {
    if (run.settings.rejectDir != null) {
      RejectFile file = new RejectFile(run.settings.rejectDir.toString(), RunId.next());
      file.add(table.copy().name, table.sink().layout.mapping.listed, rejection);
      file.close();
    }
    return new WriterException(
        table.source.name, TableLoad.rejected(table.source, rejection.reason));
  }
}
