package matrixonewriter.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import matrixonewriter.config.WriteMode;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.Alteration;
import matrixonewriter.server.Sql;
import matrixonewriter.source.KeyRange;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.TableReader;
import matrixonewriter.write.ProgressStore;
import matrixonewriter.write.RunId;
import matrixonewriter.write.SinkPlan;
import matrixonewriter.write.SinkRuntime;
import matrixonewriter.write.TableSink;
import matrixonewriter.write.TargetTable;

/**
 * Copies one table straight into its place, batch by batch, going on where an earlier attempt
 * stopped.
 */
final class TableCopy {
  private final CopyRun run;
  private final TargetDatabase target;
  private final SourceTable source;
  private final String name;
  private final TableReader reader;
  private final TableResult result;
  private final String id = RunId.next();

  /** Rows that were read under another definition cannot be gone on from. */
  private final String definition;

  TableCopy(CopyRun run, SourceTable source) {
    this.run = run;
    this.source = source;
    target = run.target;
    name = source.name;
    reader = new TableReader(run.snapshot(), source);
    result = run.report.of(source);
    String parts =
        Stream.concat(source.table.columns.stream(), source.table.rowKey().stream())
            .map(column ->
                Sql.name(column.name) + column.declaredType() + Objects.toString(column.readAs, ""))
            .collect(joining());
    definition =
        UUID.nameUUIDFromBytes((source.from + source.filter + parts).getBytes(UTF_8)).toString();
  }

  /** Gives the outcome. */
  String copyUnlessComplete() {
    Checkpoints.Checkpoint whole = run.plan().wholeCopy(name);
    long stored = whole == null ? 0 : target.count(name);
    if (whole == null || stored == 0) {
      return copy();
    }
    CopyProgress.Range recorded = ranges().get(0);
    if (recorded.readAt == whole.readAt.getEpochSecond() && recorded.rows != stored) {
      throw new WriterException(
          "it holds "
              + stored
              + " rows, but "
              + recorded.rows
              + " were copied; run sync, empty it to copy it afresh, or leave it out with --exclude");
    }
    result.instants.add(TableResult.EARLIER);
    Alteration pending = run.plan().alteration(name);
    return "skipped: copied earlier"
        + (pending != null && pending.isPending()
            ? "; its definition or its options have changed since, so run sync"
            : "");
  }

  String copy() {
    target.transact(
        "Recording the start",
        connection -> {
          CopyProgress.requireOwn(
              target.checkpoints.reopen(connection, name, run.plan().sourceIdentity) ? 1 : 0);
          target.progress.takeOver(connection, name, id);
          return true;
        });
    run.changes.prepare(source);
    TargetTable table = run.plan().forCopy(source, WriteMode.INSERT, emptyList());
    TableSink sink =
        new TableSink(
            SinkPlan.check(table, target.server(), target.retry),
            target.server(),
            target.retry,
            SinkRuntime.ofThisJvm());
    List<CopyProgress.Range> ranges = ranges();
    long stored = target.count(name);
    // Generated columns are compared with the source, which takes rows of one instant.
    boolean sound =
        (stored == 0 || table.table.columns.stream().noneMatch(column -> column.generated))
            && stored == ranges.stream().mapToLong(range -> range.rows).sum()
            && ranges.stream()
                .allMatch(range ->
                    range.resumable && (range.rows == 0 || range.definition.equals(definition)));
    if (sound && stored > 0 && resume(sink, ranges, stored)) {
      result.instants.add(TableResult.EARLIER);
      return "copied, going on after " + stored + " rows that were read earlier";
    }
    long counted = reader.count(TableReader.ALL);
    result.expected = counted;
    List<KeyRange> split = reader.split(counted, run.snapshot().connections);
    if (!sound || stored > 0 || ranges.size() > 1 || split.size() > 1) {
      restart(split);
      ranges = ranges();
    }
    finish(load(sink, ranges), counted, 0);
    return split.size() == 1 ? "copied" : "copied in " + split.size() + " ranges";
  }

  /**
   * Tells whether it worked. A unique value may have moved since from a row that is stored to one
   * that is not.
   */
  private boolean resume(TableSink sink, List<CopyProgress.Range> ranges, long stored) {
    long counted =
        ranges.stream().mapToLong(range -> reader.count(reader.condition(range.left))).sum();
    TableLoad load = load(sink, ranges);
    if (load.hasRejected()) {
      load.forgetRejected();
      return false;
    }
    finish(load, counted, stored);
    return true;
  }

  private List<CopyProgress.Range> ranges() {
    return target.read(
        "Reading " + CopyProgress.TABLE, connection -> target.progress.of(connection, name));
  }

  private void restart(List<KeyRange> split) {
    new KeptColumns(run, source).archive();
    target.transactAtLength(
        "Removing the rows of an unfinished copy",
        connection -> {
          // Without the WHERE, MatrixOne would make a new table, which lacks the grants.
          connection.execute("DELETE FROM " + target.name(name) + " WHERE 1 = 1");
          target.progress.restart(connection, name, id, split);
          return true;
        });
  }

  private TableLoad load(TableSink sink, List<CopyProgress.Range> ranges) {
    TableLoad load = new TableLoad(run, source, sink);
    Map<ProgressStore, TableLoad.Feed> feeds = new LinkedHashMap<>();
    ranges.forEach(range ->
        feeds.put(
            target.progress.ofRange(name, range, id, definition), load.feed(reader, range.left)));
    try {
      load.run(feeds);
    } finally {
      result.kept.add(
          source.table.rowKey().isEmpty() || load.hasRejected() ? 0 : load.written().written);
    }
    return load;
  }

  private void finish(TableLoad load, long counted, long storedBefore) {
    load.failIfRejected();
    long rows = storedBefore + counted;
    Instant readAt = run.snapshot().takenAt();
    try {
      reader.requireWhole(counted, load.written().written);
      run.rules.compare(source);
    } catch (WriterException e) {
      // A rerun must not go on behind rows that were missed, or wrongly computed.
      restart(singletonList(KeyRange.ALL));
      throw e;
    }
    target.transactAtLength(
        "Recording the copy",
        connection -> {
          target.checkpoints.complete(connection, name, readAt, "", "");
          target.progress.complete(connection, name, id, rows, readAt);
          long stored = target.count(connection, name);
          if (stored != rows) {
            throw new WriterException(
                "it holds "
                    + stored
                    + " rows, but "
                    + rows
                    + " were read; keep other sessions from writing to it, and run again");
          }
          return true;
        });
    result.instants.add(readAt);
  }
}
