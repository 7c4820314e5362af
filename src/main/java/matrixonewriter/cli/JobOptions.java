package matrixonewriter.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option of the commands that make a first copy. */
final class JobOptions {
  @Option(
      names = "--write-jobs",
      paramLabel = "DIR",
      description = "Also leave a DataX job file for each table, which reloads it whole.")
  @Nullable Path folder;
}
