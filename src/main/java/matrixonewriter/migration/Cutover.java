package matrixonewriter.migration;

import matrixonewriter.config.WriterException;
import matrixonewriter.source.ChangeLog;
import matrixonewriter.source.Source;

/** The commands that end a migration, or take that back. */
public final class Cutover {
  static final String DONE =
      "The copy has the source's last changes and next ids, and is sealed. Point the application at it";

  private final TargetDatabase target;
  private final FollowState state;
  private final Report report;

  public Cutover(TargetDatabase target, Report report) {
    this.target = target;
    this.report = report;
    state = new FollowState(target);
  }

  /**
   * A follow that runs has its plan ready, so it is asked to do the work. Otherwise {@code own}
   * does it. Gives whether the copy is sealed.
   */
  public boolean run(Source source, Follow own) {
    FollowState.Status status = find(source);
    if (status.mayBeRunning()) {
      report.say("Asking the follow that runs to cut over");
      state.askForCutover();
      status = state.await(later -> !later.cutoverAsked);
      if (!status.error.isEmpty()) {
        WriterException refused = new WriterException(status.error);
        report.problem("cutover", refused);
        report.warn("error", refused);
        return false;
      }
    }
    if (!status.state.equals(FollowState.SEALED)) {
      return own.run();
    }
    releaseLog(source, status);
    report.say(DONE);
    return true;
  }

  /** Stops any follow, and lets the source drop the log that it keeps for this copy. */
  public void release(Source source) {
    FollowState.Status status = find(source);
    if (!status.state.isEmpty()) {
      releaseLog(
          source,
          status,
          () ->
              state.forget(
                  status.state.equals(FollowState.SEALED) ? status.state : FollowState.STOPPED));
    }
    report.say("The source keeps nothing for this copy. A later follow starts by comparing");
  }

  private static void releaseLog(Source source, FollowState.Status status) {
    if (!status.position.isEmpty()) {
      releaseLog(source, status, () -> {});
    }
  }

  /** {@code before} runs once the source has let the user in. */
  private static void releaseLog(Source source, FollowState.Status status, Runnable before) {
    try (ChangeLog log = ChangeLog.of(source)) {
      before.run();
      log.release(status.logName);
    }
  }

  /** The application may have written to the copy, so its position no longer counts. */
  public void unseal(Source source) {
    if (!find(source).state.equals(FollowState.SEALED)) {
      report.say("The copy is not sealed");
      return;
    }
    state.forget(FollowState.STOPPED);
    report.say(
        "The copy is unsealed. The next sync or follow overwrites what the application has written to it");
  }

  private FollowState.Status find(Source source) {
    if (target.readCheckpoints().isEmpty() && state.find().state.isEmpty()) {
      throw new WriterException(
          target.login.database + " holds no copy; check --to, or run follow or migrate first");
    }
    target.enter();
    FollowState.Status status = state.find();
    String address = source.identity("").replaceFirst("[?].*", "");
    if (!status.source.isEmpty() && !status.source.replaceFirst("[?].*", "").equals(address)) {
      throw new WriterException(
          "the copy follows "
              + status.source
              + ", not "
              + source
              + "; check --from and --to, or if the source has moved, update it in "
              + FollowState.TABLE);
    }
    return status;
  }
}
