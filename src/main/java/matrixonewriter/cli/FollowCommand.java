package matrixonewriter.cli;

import java.util.concurrent.Callable;
import matrixonewriter.migration.CopyRun;
import matrixonewriter.migration.Follow;
import matrixonewriter.migration.Migration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "follow",
    sortOptions = false,
    description =
        "Makes the first copy if there is none, and then applies the source's change log until it is stopped.",
    footer = "%nExit status: 0 caught up or cut over, 1 it could not go on, 2 could not start.")
final class FollowCommand implements Callable<Integer> {
  @Mixin private final CopyOptions options = new CopyOptions();

  @Option(
      names = "--until-caught-up",
      description = "End once the copy has all that was committed when the run began.")
  private boolean untilCaughtUp;

  @Mixin private final RemovalOptions removals = new RemovalOptions();

  @Mixin private final JobOptions jobs = new JobOptions();

  @Override
  public Integer call() {
    return options.open(
        "follow",
        removals.dropRemoved,
        (source, target, choices, settings, report) -> {
          if (jobs.folder != null) {
            try (CopyRun run = new CopyRun(source, target, choices, settings, report.sibling())) {
              new Migration(run).writeJobs(jobs.folder);
            }
          }
          Follow follow =
              new Follow(
                  source,
                  target,
                  choices,
                  settings,
                  report,
                  untilCaughtUp ? Follow.Goal.CAUGHT_UP : Follow.Goal.NONE,
                  removals.allowEmpty);
          return options.dryRun ? follow.printDdl() : follow.run();
        });
  }
}
