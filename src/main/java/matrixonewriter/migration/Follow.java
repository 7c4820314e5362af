package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.Collections.singleton;

import java.sql.SQLException;
import java.util.HashSet;
import java.util.Set;
import matrixonewriter.config.WriterException;
import matrixonewriter.send.KeyList;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Threads;
import matrixonewriter.source.ChangeLog;
import matrixonewriter.source.ChangedKeys;
import matrixonewriter.source.Choices;
import matrixonewriter.source.LockedSourceException;
import matrixonewriter.source.Source;
import matrixonewriter.source.StaleSnapshotException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a copy in step with its source's log, in one session after another, and cuts over when it
 * is asked to.
 */
public final class Follow {
  /** When the run ends by itself. */
  public enum Goal {
    NONE,
    CAUGHT_UP,
    CUTOVER
  }

  /**
   * Between the starts of two rounds. Fewer commits keep the server quick, and more would cut the
   * lag.
   */
  private static final long ROUND_MILLIS = 500;

  /** For so long no chosen table may change, before the copy is sealed. */
  private static final long STILL_MILLIS = 1000;

  private static final long SHRINK_MILLIS = 60_000;
  private static final long LONGEST_PAUSE_MILLIS = 5000;

  private final Source source;
  private final TargetDatabase target;
  private final Choices choices;
  private final RunSettings settings;
  private final Report report;
  private final Goal goal;
  private final boolean allowEmpty;
  private final FollowState state;
  private final Set<String> said = new HashSet<>();
  private @Nullable Heartbeat heartbeat;
  private long failingSince;
  private long shrunkAt;
  private int failures;
  private boolean hasFailed;

  /** Whether a failure may have come from a copy that is not what its position says. */
  private boolean doubts;

  public Follow(
      Source source,
      TargetDatabase target,
      Choices choices,
      RunSettings settings,
      Report report,
      Goal goal,
      boolean allowEmpty) {
    this.source = source;
    this.target = target;
    this.choices = choices;
    this.settings = settings;
    this.report = report;
    this.goal = goal;
    this.allowEmpty = allowEmpty;
    state = new FollowState(target);
  }

  /**
   * Checks the source's log, and prints the DDL as a script. Gives whether every table could be
   * followed.
   */
  public boolean printDdl() {
    try (CopyRun run = new CopyRun(source, target, choices, settings, report);
        ChangeLog log = ChangeLog.of(source)) {
      log.check(run.plan().tables);
      return run.printDdl(table -> true);
    }
  }

  /** Gives whether it reached its goal. It throws if it could not start. */
  public boolean run() {
    try {
      while (true) {
        try {
          if (session()) {
            break;
          }
        } catch (WriterException e) {
          pauseAfter(e);
        }
      }
      return report.summary().succeeded();
    } catch (WriterException e) {
      if (heartbeat == null) {
        throw e;
      }
      report.problem(settings.command, e);
      report.warn("error", e);
      return false;
    } finally {
      if (heartbeat != null) {
        heartbeat.stop(report.summary().errors().stream().findFirst().orElse(null));
        heartbeat.close();
      }
    }
  }

  /** A lasting fault gets one more session, whose plan may have wider columns. */
  private void pauseAfter(WriterException failure) {
    Throwable cause = WriterException.causeOfKind(failure, SQLException.class);
    Fault fault = cause == null ? Fault.FATAL : Fault.of((SQLException) cause);
    boolean stale = failure instanceof StaleSnapshotException;
    // An ALTER may lock a table for hours, and a run that has no end outlasts it.
    boolean locked =
        goal == Goal.NONE
            && (failure instanceof LockedSourceException
                || WriterException.causeOfKind(failure, LockedSourceException.class) != null);
    boolean passing = stale || locked || fault == Fault.TRANSIENT;
    failingSince = failures == 0 || locked ? System.currentTimeMillis() : failingSince;
    boolean outlasted =
        failures > 1
            && System.currentTimeMillis() - failingSince > TargetDatabase.PATIENCE.toMillis();
    if ((heartbeat == null && !stale)
        || failure instanceof FollowState.Replaced
        || (passing ? outlasted : hasFailed)) {
      throw failure;
    }
    hasFailed |= !passing;
    doubts |= fault == Fault.DUPLICATE_KEY || failure instanceof KeyList.UnfitKey;
    report.warn("Going on from the stored position", failure);
    Threads.sleep(Math.min(LONGEST_PAUSE_MILLIS, ROUND_MILLIS * failures++));
  }

  /** Gives whether the run is over. */
  private boolean session() {
    boolean logged = goal != Goal.CUTOVER || !state.find().position.isEmpty();
    try (CopyRun run = new CopyRun(source, target, choices, settings.serial(), report.sibling());
        ChangeLog log = logged ? ChangeLog.of(source) : null) {
      run.plan()
          .troubles
          .forEach((table, why) -> {
            throw WriterException.causeOfKind(why, LockedSourceException.class) != null
                ? why
                : new WriterException(
                    why.getMessage() + "; to go on without " + table + ", give --exclude");
          });
      if (log != null) {
        log.check(run.plan().tables);
      }
      run.enter();
      FollowState.Status status = state.claim(run.plan().sourceIdentity, heartbeat != null);
      Heartbeat beats = heartbeat == null ? new Heartbeat(state, report) : heartbeat;
      heartbeat = beats;
      beats.setFarewell(log == null ? "" : log.retained(status.logName));
      if (log != null
          && status.rounds == 0
          && run.plan().tables.stream()
              .anyMatch(table -> run.plan().wholeCopy(table.name) == null)) {
        run.close();
        return !copyFirst(log, status);
      }
      RunHistory history = run.begin();
      try {
        FollowSession session = new FollowSession(run, state, log, report);
        session.open(status, doubts, allowEmpty);
        follow(session, run, beats);
      } catch (StaleSnapshotException e) {
        history.end(run.report.summary());
        throw e;
      } catch (WriterException e) {
        run.report.problem(settings.command, e);
        history.end(run.report.summary());
        throw e;
      }
      history.end(report.summary());
      if (log != null && state.read().state.equals(FollowState.SEALED)) {
        log.release(status.logName);
      }
      return true;
    }
  }

  /**
   * The position comes first, so the log has all that the copy's snapshot lacks. Gives whether all
   * was copied.
   */
  private boolean copyFirst(ChangeLog log, FollowState.Status status) {
    if (log.open(status.logName, status.position, emptyList()) != null) {
      state.restart(log.settle(new ChangedKeys(0)));
    }
    log.close();
    try (CopyRun run = new CopyRun(source, target, choices, settings, report)) {
      if (!new Migration(run).run()) {
        return false;
      }
      said.addAll(report.findings.lines());
      // Rows of an earlier run may be older than the position, and are compared.
      if (run.plan().tables.stream()
          .allMatch(
              table -> report.instants(table.name).equals(singleton(run.snapshot().takenAt())))) {
        target.transact(
            "Recording the copy",
            connection -> FollowSession.markFollowed(connection, run, run.plan().tables.stream()));
      }
      return true;
    }
  }

  private void follow(FollowSession session, CopyRun run, Heartbeat beats) {
    while (true) {
      long start = System.currentTimeMillis();
      FollowState.Status status = state.read();
      if (!state.isOwn(status)) {
        throw new FollowState.Replaced();
      }
      session.requireUntouched(status.revisions);
      beats.note(session.round(goal != Goal.NONE));
      if ((goal == Goal.CUTOVER || status.cutoverAsked) && cutOver(session, run, beats)) {
        return;
      }
      failures = 0;
      hasFailed = false;
      doubts = false;
      sayFindings(run);
      if (goal != Goal.NONE) {
        return;
      }
      shrinkHeap();
      Threads.sleep(start + ROUND_MILLIS - System.currentTimeMillis());
    }
  }

  /**
   * Between rounds little is alive. Java would let its heap fill with garbage for as long as the
   * machine has room.
   */
  private void shrinkHeap() {
    if (System.currentTimeMillis() - shrunkAt > SHRINK_MILLIS) {
      System.gc();
      shrunkAt = System.currentTimeMillis();
    }
  }

  private void sayFindings(CopyRun run) {
    report.findings.addAll(run.report.findings);
    run.report.findings.lines().stream().filter(said::add).forEach(report::say);
  }

  /** Follows a round. Gives whether the copy is sealed. */
  private boolean cutOver(FollowSession session, CopyRun run, Heartbeat beats) {
    long start = System.currentTimeMillis();
    session.raiseCounters();
    sayFindings(run);
    Threads.sleep(start + STILL_MILLIS - System.currentTimeMillis());
    Progress last = session.round(true);
    beats.note(last);
    if (!last.changedTables.isEmpty()) {
      WriterException busy =
          new WriterException(
              "the source is still being written to ("
                  + Summary.some(last.changedTables)
                  + "), so the copy is not sealed; stop the application and run cutover again");
      state.refuseCutover(WriterException.describe(busy));
      report.warn(goal == Goal.CUTOVER ? "error" : "No cutover", busy);
      if (goal == Goal.CUTOVER) {
        report.problem(settings.command, busy);
      }
      return false;
    }
    state.seal();
    report.say(Cutover.DONE);
    return true;
  }
}
