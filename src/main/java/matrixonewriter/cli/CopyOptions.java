package matrixonewriter.cli;

import java.io.Console;
import java.nio.file.Path;
import java.util.function.Predicate;
import matrixonewriter.config.WriterException;
import matrixonewriter.migration.CopyRun;
import matrixonewriter.migration.Display;
import matrixonewriter.migration.Report;
import matrixonewriter.migration.RunSettings;
import matrixonewriter.migration.TargetDatabase;
import matrixonewriter.source.Choices;
import matrixonewriter.source.Source;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the commands that write a copy. */
final class CopyOptions {
  private static final int MOST_PARALLEL = 64;

  @Mixin final Endpoints endpoints = new Endpoints();

  @Option(
      names = "--dry-run",
      description = "Print the DDL and what will differ, and change nothing.")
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

  @Option(
      names = "--leftovers",
      paramLabel = "FILE",
      description = "Write the source's DDL for all that is not copied to this file.")
  private @Nullable Path leftovers;

  /** What a command does with both ends. It tells whether all went well. */
  interface Work {
    boolean run(
        Source source, TargetDatabase target, Choices choices, RunSettings settings, Report report);
  }

  /** Opens both ends and plans the tables for the work. Gives the exit status. */
  int run(String command, boolean dropRemoved, Predicate<CopyRun> work) {
    return open(
        command,
        dropRemoved,
        (source, target, choices, settings, report) -> {
          try (CopyRun run = new CopyRun(source, target, choices, settings, report)) {
            return work.test(run);
          }
        });
  }

  /** Gives the exit status. */
  int open(String command, boolean dropRemoved, Work work) {
    Report report = newReport(parallel);
    RunSettings settings = new RunSettings(command, parallel, rejectDir, leftovers, dropRemoved);
    return endpoints.reporting(command, () -> open(settings, report, work) ? 0 : 1, report::json);
  }

  static Report newReport(int parallel) {
    return new Report(new Display(System.out, isTerminal()), Endpoints::hidePasswords, parallel);
  }

  /** Java 22 to 24 have a console also where the output goes to a file. */
  @SuppressWarnings("SystemConsoleNull") // It is null before 22 and from 25 on.
  private static boolean isTerminal() {
    Console console = System.console();
    try {
      return console != null && (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException e) {
      return true;
    }
  }

  private boolean open(RunSettings settings, Report report, Work work) {
    if (parallel < 1 || parallel > MOST_PARALLEL) {
      throw new WriterException(
          "--parallel is " + parallel + "; it must be from 1 to " + MOST_PARALLEL);
    }
    Source source = endpoints.source();
    Choices choices = endpoints.choices();
    try (TargetDatabase target = new TargetDatabase(endpoints.target())) {
      return work.run(source, target, choices, settings, report);
    }
  }
}
