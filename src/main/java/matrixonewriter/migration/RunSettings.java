package matrixonewriter.migration;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How a run of a command goes about its work. */
public final class RunSettings {
  public final String command;
  public final int parallel;
  final @Nullable Path rejectDir;
  final @Nullable Path leftovers;
  final boolean dropRemoved;

  /** Whether the run takes its changes from the source's log. */
  final boolean follows;

  public RunSettings(
      String command,
      int parallel,
      @Nullable Path rejectDir,
      @Nullable Path leftovers,
      boolean dropRemoved) {
    this.command = command;
    follows = command.equals("follow") || command.equals("cutover");
    this.parallel = parallel;
    this.rejectDir = rejectDir;
    this.leftovers = leftovers;
    this.dropRemoved = dropRemoved;
  }

  /** For work that needs a snapshot of one connection. */
  RunSettings serial() {
    return new RunSettings(command, 1, rejectDir, leftovers, dropRemoved);
  }
}
