package matrixonewriter.cli;

import matrixonewriter.migration.TargetLogin;
import picocli.CommandLine.Option;

/** The options that name a target. */
final class TargetOptions {
  static final String PASSWORD = "MATRIXONE_PASSWORD";

  @Option(
      names = "--to",
      required = true,
      paramLabel = "URL",
      description = "The target: jdbc:mysql://host:6001/db.")
  private String url = "";

  @Option(
      names = "--to-user",
      required = true,
      paramLabel = "USER",
      description = "The target's user. The password is read from " + PASSWORD + ".")
  private String user = "";

  TargetLogin login() {
    Endpoints.refusePassword("--to", url, PASSWORD);
    return new TargetLogin(url, user, PASSWORD, System.getenv());
  }
}
