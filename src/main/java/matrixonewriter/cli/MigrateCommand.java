package matrixonewriter.cli;

import java.nio.file.Path;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import matrixonewriter.migration.Migration;
import matrixonewriter.migration.Report;
import matrixonewriter.migration.Session;
import matrixonewriter.source.SourceConnection;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "migrate",
    sortOptions = false,
    description = "Creates the source's tables in the target and copies their rows.",
    footer = {
      "%nRun it again after a failure: it skips the tables that are complete.",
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
  public Integer call() throws SQLException {
    Report report = options.report();
    try (Session session = options.session()) {
      Migration migration;
      try (SourceConnection source = options.endpoints.source().open()) {
        migration =
            new Migration(
                session, report, source, options.endpoints.tables(source), options.parallel);
      }
      if (jobs != null) {
        migration.writeJobs(jobs);
      }
      if (options.dryRun) {
        migration.printDdl();
        return 0;
      }
      return migration.run() ? 0 : 1;
    }
  }
}
