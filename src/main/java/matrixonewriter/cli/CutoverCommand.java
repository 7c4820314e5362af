package matrixonewriter.cli;

import java.util.concurrent.Callable;
import matrixonewriter.config.WriterException;
import matrixonewriter.migration.Cutover;
import matrixonewriter.migration.Follow;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "cutover",
    sortOptions = false,
    description =
        "Once the application has stopped writing: applies the last changes, sets the next ids, and seals the copy.",
    footer = "%nExit status: 0 sealed, 1 not sealed, 2 could not start.")
final class CutoverCommand implements Callable<Integer> {
  @Mixin private final CopyOptions options = new CopyOptions();
  @Mixin private final RemovalOptions removals = new RemovalOptions();

  @Override
  public Integer call() {
    return options.open(
        "cutover",
        removals.dropRemoved,
        (source, target, choices, settings, report) -> {
          if (options.dryRun) {
            throw new WriterException(
                "cutover has no --dry-run; verify shows whether the copy is ready");
          }
          return new Cutover(target, report)
              .run(
                  source,
                  new Follow(
                      source,
                      target,
                      choices,
                      settings,
                      report,
                      Follow.Goal.CUTOVER,
                      removals.allowEmpty));
        });
  }
}
