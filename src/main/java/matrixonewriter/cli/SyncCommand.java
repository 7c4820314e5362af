package matrixonewriter.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import matrixonewriter.config.WriterException;
import matrixonewriter.migration.Sync;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "sync",
    sortOptions = false,
    description = "Brings a migrated database up to date: new, changed and deleted rows.",
    footer = "%nExit status: 0 all up to date, 1 some table failed, 2 could not start.")
final class SyncCommand implements Callable<Integer> {
  @Mixin private final CopyOptions options = new CopyOptions();

  @Option(
      names = "--cursor",
      paramLabel = "[TABLE:]COLUMN",
      description =
          "A time or an integer that rises whenever a row changes. A table with this column and a"
              + " key is read only from its last value on. Other tables are reloaded whole. It may be repeated.")
  private List<String> cursors = new ArrayList<>();

  @Option(
      names = "--overlap",
      paramLabel = "N",
      description =
          "Start this far before the last value, for rows that commit late: seconds, or steps of"
              + " an integer. Default: 60.")
  private int overlap = 60;

  @Mixin private final RemovalOptions removals = new RemovalOptions();

  @Override
  public Integer call() {
    if (overlap < 0) {
      throw new WriterException("--overlap is " + overlap + "; it must be 0 or more");
    }
    return options.run(
        "sync",
        removals.dropRemoved,
        run -> {
          Sync sync = new Sync(run, new Sync.Options(cursors, overlap, removals.allowEmpty));
          return options.dryRun ? sync.printDdl() : sync.run();
        });
  }
}
