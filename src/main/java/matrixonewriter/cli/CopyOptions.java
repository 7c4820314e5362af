package matrixonewriter.cli;

import java.nio.file.Path;
import java.util.function.ToIntFunction;
import matrixonewriter.config.WriterException;
import matrixonewriter.migration.CopyRun;
import matrixonewriter.migration.Report;
import matrixonewriter.migration.TargetDatabase;
import matrixonewriter.source.Source;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that migrate and sync share. */
final class CopyOptions {
  private static final int MOST_PARALLEL = 64;

  @Mixin final Endpoints endpoints = new Endpoints();

  @Option(names = "--dry-run", description = "Print the DDL, and change nothing.")
  boolean dryRun;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "How many tables, or ranges of a large one, move at once. Default: 4.")
  int parallel = 4;

  @Option(
      names = "--reject-dir",
      paramLabel = "DIR",
      description = "Keep rejected rows, with their reasons, in this folder.")
  private @Nullable Path rejectDir;

  /** Opens both ends for the work, and gives its exit status. */
  int run(ToIntFunction<CopyRun> work) {
    if (parallel < 1 || parallel > MOST_PARALLEL) {
      throw new WriterException(
          "--parallel is " + parallel + "; it must be from 1 to " + MOST_PARALLEL);
    }
    Source source = endpoints.source();
    Report report = new Report(System.out::println, Endpoints::hidePasswords, parallel);
    try (TargetDatabase target = new TargetDatabase(endpoints.target());
        CopyRun run =
            new CopyRun(source, target, endpoints.tables(), parallel, rejectDir, report)) {
      return work.applyAsInt(run);
    }
  }
}
