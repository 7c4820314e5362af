package matrixonewriter.cli;

import java.util.concurrent.Callable;
import matrixonewriter.migration.Migration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "migrate",
    sortOptions = false,
    description = "Creates the source's tables in the target and copies their rows.",
    footer = {
      "%nRun it again after a failure: it goes on where it stopped.",
      "Exit status: 0 all copied, 1 some table failed, 2 could not start."
    })
final class MigrateCommand implements Callable<Integer> {
  @Mixin private final CopyOptions options = new CopyOptions();

  @Mixin private final JobOptions jobs = new JobOptions();

  @Override
  public Integer call() {
    return options.run(
        "migrate",
        false,
        run -> {
          Migration migration = new Migration(run);
          if (jobs.folder != null) {
            migration.writeJobs(jobs.folder);
          }
          return options.dryRun ? migration.printDdl() : migration.run();
        });
  }
}
