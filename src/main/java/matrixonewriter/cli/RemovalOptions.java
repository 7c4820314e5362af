package matrixonewriter.cli;

import picocli.CommandLine.Option;

/** The options by which a copy may lose much at once. */
final class RemovalOptions {
  @Option(
      names = "--allow-empty",
      description = "Empty a table whose source is found empty. Without this, that table fails.")
  boolean allowEmpty;

  @Option(
      names = "--drop-removed",
      description =
          "Drop the columns and tables that the source no longer gives, with their values.")
  boolean dropRemoved;
}
