package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.server.Fault;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.ChangeLog;
import matrixonewriter.source.ChangedKeys;
import matrixonewriter.source.Snapshot;
import matrixonewriter.source.SourceNames;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.StaleSnapshotException;
import matrixonewriter.source.TableVersion;
import matrixonewriter.write.TransactionWriter;
import org.jspecify.annotations.Nullable;

/**
 * Follows the log under one plan of the tables. It ends with a {@link StaleSnapshotException} once
 * the plan is outdated or a connection is lost, and the next session starts from the stored
 * position.
 */
final class FollowSession {
  private static final int HEAP_SHARE = 3;

  private final CopyRun run;
  private final TargetDatabase target;
  private final FollowState state;
  private final Report totals;
  private final List<FollowedTable> tables = new ArrayList<>();
  private final Cascades cascades;

  /** Null for a copy that has no position, all of whose tables are compared in each round. */
  private final @Nullable ChangeLog log;

  /** The tables that no round has yet brought in step with the log. */
  private final Set<FollowedTable> unproved = new HashSet<>();

  /** Those of them that an empty source must not empty. */
  private final Set<FollowedTable> guarded = new HashSet<>();

  /** What was read past the settled position. The next snapshot may be the first to show it. */
  private ChangedKeys pending = newKeys();

  private long revisions;
  private boolean completed;
  private long committedAt;
  private long swapsAtSnapshot;

  /** Lets the copy's definitions follow the source's. */
  FollowSession(CopyRun run, FollowState state, @Nullable ChangeLog log, Report totals) {
    this.run = run;
    this.state = state;
    this.log = log;
    this.totals = totals;
    target = run.target;
    for (SourceTable table : run.plan().tables) {
      run.changes.alter(table, true);
      run.changes.prepare(table);
    }
    describeCopies();
    Predicate<Column> locates = log == null ? ChangeLog::isPlain : log::locatesBy;
    run.plan().tables.forEach(table -> tables.add(new FollowedTable(run, table, locates)));
    cascades = new Cascades(run, tables, locates);
    run.snapshot().pause();
  }

  private static ChangedKeys newKeys() {
    return new ChangedKeys(Runtime.getRuntime().maxMemory() / HEAP_SHARE);
  }

  private void describeCopies() {
    run.plan()
        .stored
        .describe(run.plan().tables.stream().map(table -> table.name).collect(toList()));
  }

  /**
   * Opens the log, and notes the tables that it cannot bring up to date. With {@code doubts}, that
   * is all of them.
   */
  void open(FollowState.Status status, boolean doubts, boolean allowEmpty) {
    Map<String, Checkpoints.Checkpoint> checkpoints = target.readCheckpoints();
    revisions = checkpoints.values().stream().mapToLong(checkpoint -> checkpoint.revision).sum();
    String lost =
        log == null ? "" : log.open(status.logName, status.position, cascades.logged.values());
    if (log != null && lost != null) {
      run.report.say("Comparing the copy with its source, since " + lost);
      state.restart(log.settle(pending));
    }
    List<String> names = tables.stream().map(table -> table.source.name).collect(toList());
    if (checkpoints.values().stream()
        .anyMatch(checkpoint -> checkpoint.isFollowed() && !names.contains(checkpoint.table))) {
      target.transact(
          "Recording the tables",
          connection -> target.checkpoints.unfollowAllBut(connection, names));
    }
    for (FollowedTable table : tables) {
      Checkpoints.Checkpoint checkpoint = requireNonNull(checkpoints.get(table.source.name));
      boolean followed =
          lost == null && checkpoint.isFollowed() && run.plan().exists(table.source.name);
      if (doubts || !followed || !checkpoint.cursorValue.equals(version(run, table.source))) {
        unproved.add(table);
      }
      if (!allowEmpty && (lost != null || (checkpoint.complete && !checkpoint.isFollowed()))) {
        guarded.add(table);
      }
    }
  }

  private static String version(CopyRun run, SourceTable table) {
    TableVersion version = run.versions().get(table.table.name);
    return version == null ? "" : version.rows;
  }

  /** Records that the tables are in step with the log, as of the run's snapshot. */
  static boolean markFollowed(TargetConnection connection, CopyRun run, Stream<SourceTable> tables)
      throws SQLException {
    Map<String, String> versions =
        tables.collect(toMap(table -> table.name, table -> version(run, table)));
    run.target.checkpoints.follow(connection, versions, run.snapshot().takenAt());
    run.target.progress.leave(connection, versions.keySet());
    return true;
  }

  /** Fails if another run has written to the copy. */
  void requireUntouched(long storedRevisions) {
    if (storedRevisions != revisions) {
      throw new StaleSnapshotException("another run has changed the copy");
    }
  }

  /**
   * Brings the copy to this instant. An idle source's position is stored only now and then, unless
   * {@code always}.
   */
  Progress round(boolean always) {
    Instant asOf = Instant.now();
    ChangedKeys keys = pending;
    pending = newKeys();
    String position = "";
    if (log != null) {
      log.readToEnd(keys);
      position = log.settle(pending);
    }
    (log == null ? tables : unproved).forEach(table -> keys.addAnywhere(table.logged));
    boolean doubt = log == null || log.takeCatalogDoubt();
    if (!keys.isEmpty() || doubt || !completed) {
      return apply(keys, position, doubt);
    }
    if (always || System.currentTimeMillis() - committedAt > FollowState.BEAT_MILLIS / 2 * 3) {
      String idle = position;
      target.transact(
          "Recording the position", connection -> state.advance(connection, idle, asOf));
      confirm();
    }
    return new Progress(position, asOf, 0, emptyList());
  }

  private Progress apply(ChangedKeys keys, String position, boolean doubt) {
    Snapshot snapshot = run.snapshot();
    snapshot.renew();
    boolean doubtLater = false;
    if (log != null) {
      swapsAtSnapshot = log.swaps();
      log.readToEnd(pending);
      keys.addAll(pending);
      doubtLater = log.hasCatalogDoubt();
    }
    if (doubt || doubtLater) {
      requireSameCatalog();
    }
    cascades.spread(keys);
    Round round = new Round(run, tables, keys, table -> !guarded.contains(table));
    commit(round, position);
    unproved.clear();
    guarded.clear();
    confirm();
    round.compared.stream()
        .filter(round.changed::contains)
        .forEach(table -> unlessBroken(table, () -> run.rules.compare(table.source)));
    if (!completed) {
      complete();
    }
    snapshot.pause();
    return new Progress(
        position,
        snapshot.takenAt(),
        round.rows,
        round.changed.stream().map(table -> table.source.name).collect(toList()));
  }

  private void confirm() {
    committedAt = System.currentTimeMillis();
    if (log != null) {
      log.confirm();
    }
  }

  /** A table that is left out may change as it likes. */
  private void requireSameCatalog() {
    SourceNames names = run.plan().names;
    Map<TableName, TableVersion> now = run.snapshot().versions(names.schemas);
    Set<TableName> watched = new HashSet<>(now.keySet());
    watched.removeAll(run.versions().keySet());
    watched.addAll(cascades.logged.keySet());
    watched.addAll(names.views);
    for (TableName name : watched) {
      if (!Objects.equals(now.get(name), run.versions().get(name))) {
        throw new StaleSnapshotException(
            "the source's " + names.written(name) + " has been created, altered or dropped");
      }
    }
  }

  private void commit(Round round, String position) {
    try {
      round.commit(
          connection -> {
            if (!unproved.isEmpty()) {
              requireUntouched(target.checkpoints.lockAll(connection));
              markFollowed(connection, run, unproved.stream().map(table -> table.source));
            }
            return state.advance(connection, position, run.snapshot().takenAt());
          },
          this::mayHaveDdl,
          totals);
      revisions += unproved.size();
    } catch (TransactionWriter.TableFailure e) {
      FollowedTable table =
          tables.stream()
              .filter(each -> each.copy().name.equals(e.table))
              .findFirst()
              .orElseThrow(() -> e);
      unlessBroken(table, () -> mend(table, e));
      throw e;
    }
  }

  private boolean mayHaveDdl() {
    if (log == null) {
      return true;
    }
    try {
      log.readToEnd(pending);
    } catch (StaleSnapshotException e) {
      // The round may have taken hours, and can commit without the log.
      return true;
    }
    if (log.swaps() != swapsAtSnapshot) {
      throw new StaleSnapshotException("a table of the source was renamed while it was read");
    }
    return log.hasCatalogDoubt();
  }

  private void mend(FollowedTable table, TransactionWriter.TableFailure failure) {
    if (!(failure.getCause() instanceof SQLException)) {
      new TableCopy(run, table.source).copy();
      throw new StaleSnapshotException(
          table.source.name
              + " was reloaded in several transactions, since "
              + failure.getMessage());
    }
    if (Fault.of((SQLException) failure.getCause()) == Fault.BAD_VALUE) {
      run.rules.judge(table.source, (SQLException) failure.getCause(), table.copy().name);
    }
  }

  /** The next session reads the table again, without the rule. */
  private void unlessBroken(FollowedTable table, Runnable work) {
    try {
      work.run();
    } catch (BrokenRules.Broken e) {
      target.transact(
          "Recording wrong values",
          connection ->
              target.checkpoints.reopen(connection, table.source.name, run.plan().sourceIdentity));
      run.rules.remove(table.source);
      throw new StaleSnapshotException(WriterException.describe(e));
    }
  }

  /** Indexes, foreign keys and views need the rows of one instant. */
  private void complete() {
    for (FollowedTable table : tables) {
      run.report.of(table.source).instants.add(run.snapshot().takenAt());
      run.report.of(table.source).outcome = "followed";
      totals.of(table.source).outcome = "followed";
    }
    run.complete();
    List<String> errors = run.report.summary().errors();
    if (!errors.isEmpty()) {
      throw new WriterException(String.join("; ", errors));
    }
    describeCopies();
    tables.forEach(FollowedTable::forgetSink);
    completed = true;
  }

  void raiseCounters() {
    run.snapshot().renew();
    run.completion().raiseCountersAnew();
    run.snapshot().pause();
  }
}
