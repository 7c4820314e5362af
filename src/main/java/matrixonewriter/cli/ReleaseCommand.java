package matrixonewriter.cli;

import java.util.concurrent.Callable;
import matrixonewriter.migration.Cutover;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "release",
    sortOptions = false,
    description = "Ends a follow for good, so that the source keeps no log for it.")
final class ReleaseCommand implements Callable<Integer> {
  @Mixin private final Endpoints endpoints = new Endpoints();

  @Override
  public Integer call() {
    return endpoints.withTarget("release", Cutover::release);
  }
}
