package matrixonewriter.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import matrixonewriter.migration.Migration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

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

  @Option(
      names = "--write-jobs",
      paramLabel = "DIR",
      description = "Also leave a DataX job file for each table, which reloads it whole.")
  private @Nullable Path jobs;

  @Override
  public Integer call() {
    return options.run(
        "migrate",
        false,
        run -> {
          Migration migration = new Migration(run);
          if (jobs != null) {
            migration.writeJobs(jobs);
          }
          return options.dryRun ? migration.printDdl() : migration.run();
        });
  }
}
