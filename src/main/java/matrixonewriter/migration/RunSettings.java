package matrixonewriter.migration;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How a run of migrate or sync goes about its work. */
public final class RunSettings {
  public final String command;
  public final int parallel;
  final @Nullable Path rejectDir;
  final @Nullable Path leftovers;
  final boolean dropRemoved;

  public RunSettings(
      String command,
      int parallel,
      @Nullable Path rejectDir,
      @Nullable Path leftovers,
      boolean dropRemoved) {
    this.command = command;
    this.parallel = parallel;
    this.rejectDir = rejectDir;
    this.leftovers = leftovers;
    this.dropRemoved = dropRemoved;
  }
}
