package matrixonewriter.cli;

import static java.util.Arrays.asList;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.TimeZone;
import matrixonewriter.config.Secrets;
import matrixonewriter.config.WriterException;
import matrixonewriter.migration.TargetLogin;
import matrixonewriter.source.Source;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that name a source database and its target. Commands take them as a mixin. */
final class Endpoints {
  private static final String SOURCE_PASSWORD = "SOURCE_PASSWORD";

  @Option(
      names = "--from",
      required = true,
      paramLabel = "URL",
      description = "The source: jdbc:mysql://host:3306/db or jdbc:postgresql://host:5432/db.")
  private String from = "";

  @Option(
      names = "--from-user",
      required = true,
      paramLabel = "USER",
      description = "The source's user. The password is read from " + SOURCE_PASSWORD + ".")
  private String fromUser = "";

  @Mixin private final TargetOptions target = new TargetOptions();

  @Option(
      names = "--tables",
      split = ",",
      paramLabel = "TABLE",
      description = "Only these tables of the source. Default: all.")
  private List<String> tables = new ArrayList<>();

  @Option(
      names = "--source-timeout",
      paramLabel = "SECONDS",
      description =
          "Give up on a source that is silent or keeps a table locked for so long. Default: 60.")
  private int sourceTimeout = 60;

  Source source() {
    refusePassword("--from", from, SOURCE_PASSWORD);
    if (sourceTimeout < 1) {
      throw new WriterException("--source-timeout is " + sourceTimeout + "; it must be 1 or more");
    }
    // The drivers tell the servers the machine's zone, which they may not know.
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    return new Source(
        from,
        fromUser,
        System.getenv().getOrDefault(SOURCE_PASSWORD, ""),
        Duration.ofSeconds(sourceTimeout));
  }

  TargetLogin target() {
    return target.login();
  }

  /** The chosen tables of the source, or none for all. */
  List<String> tables() {
    return tables;
  }

  static void refusePassword(String option, String url, String variable) {
    if (url.matches("(?is).*[?&(,;]password\\d?\\s*=.*|[^?]*//[^/?]*:[^?]*@.*")) {
      throw new WriterException(
          option + " holds a password, which other users can see; put it in " + variable);
    }
  }

  /** Text with neither password in it. */
  static String hidePasswords(String text) {
    String hidden = text;
    for (String variable : asList(SOURCE_PASSWORD, TargetOptions.PASSWORD)) {
      hidden = Secrets.of(System.getenv(variable)).hide(hidden);
    }
    return hidden;
  }
}
