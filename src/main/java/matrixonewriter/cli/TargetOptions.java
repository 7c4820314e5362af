package matrixonewriter.cli;

import matrixonewriter.config.WriterException;
import matrixonewriter.source.TargetLogin;
import picocli.CommandLine.Option;

/** The options that name a target, for a command that has no source. */
final class TargetOptions {
  private static final String PASSWORD = "MATRIXONE_PASSWORD";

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
    if (url.matches("(?is).*[?&(,;]password\\d?\\s*=.*|[^?]*//[^/?]*:[^?]*@.*")) {
      throw new WriterException(
          "--to holds a password, which other users can see; put it in " + PASSWORD);
    }
    return new TargetLogin(url, user, PASSWORD, System.getenv());
  }
}
