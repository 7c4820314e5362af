package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import matrixonewriter.config.Lists;
import matrixonewriter.config.WriteMode;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.RowValues;
import matrixonewriter.source.Selection;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.StaleSnapshotException;
import matrixonewriter.source.TableReader;
import matrixonewriter.verify.TablePair;
import matrixonewriter.write.MultiTableBatch;
import matrixonewriter.write.SinkRuntime;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Handles small tables in groups, since the statements around a table's rows would cost more than
 * the rows. A table with anything out of the ordinary stays open, for the code that takes one table
 * at a time.
 */
final class SmallTables {
  private static final Logger LOG = LoggerFactory.getLogger(SmallTables.class);
  private static final int MOST_ROWS = 10_000;
  private static final int MOST_BYTES = 4 << 20;
  private static final int GROUP_TABLES = 25;

  private final CopyRun run;
  private final TargetDatabase target;
  private final SchemaPlan plan;

  SmallTables(CopyRun run) {
    this.run = run;
    target = run.target;
    plan = run.plan();
  }

  /** Creates and fills those that no run has touched. A group's rows commit together. */
  void copyNew(List<SourceTable> tables) {
    inGroups(
        tables,
        table ->
            !plan.exists(table.name)
                && !plan.troubles.containsKey(table.name)
                && !plan.ddl(table).rules.hasExpressions()
                && plan.revision(table.name) == 0,
        this::copy);
  }

  /**
   * Records those whose whole copies equal them still, unless a killed run has left something to
   * drop.
   */
  void passUnchanged(List<SourceTable> tables) {
    List<String> leftovers =
        plan.stored.names().stream()
            .filter(name -> name.startsWith(TableChanges.STAGING))
            .collect(toList());
    inGroups(
        tables,
        table ->
            plan.wholeCopy(table.name) != null
                && leftovers.stream()
                    .noneMatch(name -> name.startsWith(TableChanges.stagingPrefix(table.name))),
        this::compare);
  }

  private void inGroups(
      List<SourceTable> tables, Predicate<SourceTable> wanted, Consumer<List<SourceTable>> work) {
    List<SourceTable> small =
        tables.stream().filter(table -> table.bytes <= MOST_BYTES).filter(wanted).collect(toList());
    int size = Math.min(GROUP_TABLES, small.size() / run.settings.parallel + 1);
    run.report.forEach(
        Lists.partition(small, size), group -> group, group -> tryTo(() -> work.accept(group)));
  }

  /** A failure comes again, and is reported, when its table is taken by itself. */
  private static void tryTo(Runnable work) {
    try {
      work.run();
    } catch (StaleSnapshotException e) {
      throw e;
    } catch (WriterException e) {
      LOG.debug("Some small tables will be taken one at a time");
    }
  }

  private void copy(List<SourceTable> group) {
    run.changes.create(group);
    Map<SourceTable, Long> rows = new LinkedHashMap<>();
    try (MultiTableBatch batch =
        new MultiTableBatch(target.server(), target.retry, SinkRuntime.ofThisJvm())) {
      for (SourceTable table : group) {
        tryTo(() -> {
          MultiTableBatch.Part part =
              batch.begin(plan.forCopy(table, WriteMode.INSERT, emptyList()));
          TableReader reader = new TableReader(run.snapshot(), table);
          Selection selection = new Selection();
          RowValues values = reader.selectValues(selection);
          long read = reader.scanWhole(selection, MOST_ROWS, row -> part.write(values.of(row)));
          if (read <= MOST_ROWS && part.keep()) {
            rows.put(table, read);
          }
        });
      }
      complete(
          rows,
          "copied",
          connection -> {
            batch.send(connection);
            return holdJust(connection, rows);
          });
    }
  }

  private boolean holdJust(TargetConnection connection, Map<SourceTable, Long> rows)
      throws SQLException {
    StringJoiner unlike = new StringJoiner(" UNION ALL ");
    rows.forEach((table, count) ->
        unlike.add("SELECT COUNT(*) - " + count + " FROM " + target.name(table.name)));
    return connection.values(unlike.toString()).equals(Collections.nCopies(rows.size(), "0"));
  }

  private void compare(List<SourceTable> group) {
    Map<SourceTable, Long> rows = new LinkedHashMap<>();
    for (SourceTable table : group) {
      tryTo(() -> {
        TablePair pair = plan.pair(table, table.table.columns);
        LongSummaryStatistics hashes = new LongSummaryStatistics();
        if (pair.scanWholeSource(MOST_ROWS, row -> hashes.accept(row.hash)) <= MOST_ROWS
            && target.run("Reading the copy", () -> pair.targetHolds(hashes))) {
          rows.put(table, hashes.getCount());
        }
      });
    }
    complete(rows, "unchanged", connection -> true);
  }

  /**
   * Commits the work with the tables' checkpoints, unless it gives false or another run has changed
   * one.
   */
  private void complete(
      Map<SourceTable, Long> rows, String outcome, TargetConnection.Work<Boolean> work) {
    if (rows.isEmpty()) {
      return;
    }
    Instant readAt = run.snapshot().takenAt();
    Map<String, Long> byName = new TreeMap<>();
    rows.forEach((table, count) -> byName.put(table.name, count));
    TargetConnection.Work<Boolean> transaction =
        connection -> {
          if (!work.on(connection)
              || !target.checkpoints.completeAll(
                  connection,
                  byName.keySet().stream().collect(groupingBy(plan::revision)),
                  plan.sourceIdentity,
                  readAt)) {
            throw new WriterException("another session changed some tables meanwhile");
          }
          target.progress.completeAll(connection, byName, readAt);
          return true;
        };
    try {
      // Only once: after a commit without a reply, the tables' own code finds out what they hold.
      target.server().transact(transaction);
    } catch (SQLException e) {
      throw new WriterException("Recording small tables failed", e);
    }
    rows.forEach((table, count) -> {
      TableResult result = run.report.of(table);
      result.read.add(count);
      result.instants.add(readAt);
      run.report.done(table, outcome);
    });
  }
}
