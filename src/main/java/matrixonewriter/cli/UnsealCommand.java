package matrixonewriter.cli;

import java.util.concurrent.Callable;
import matrixonewriter.migration.Cutover;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "unseal",
    sortOptions = false,
    description = "Lets migrate, sync and follow overwrite a copy that cutover has sealed.")
final class UnsealCommand implements Callable<Integer> {
  @Mixin private final Endpoints endpoints = new Endpoints();

  @Override
  public Integer call() {
    return endpoints.withTarget("unseal", Cutover::unseal);
  }
}
