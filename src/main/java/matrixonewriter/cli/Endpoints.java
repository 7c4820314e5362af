package matrixonewriter.cli;

import static java.util.Arrays.asList;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.TimeZone;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntSupplier;
import matrixonewriter.config.Secrets;
import matrixonewriter.config.WriterException;
import matrixonewriter.migration.Cutover;
import matrixonewriter.migration.Json;
import matrixonewriter.migration.Report;
import matrixonewriter.migration.TargetDatabase;
import matrixonewriter.migration.TargetLogin;
import matrixonewriter.source.Choices;
import matrixonewriter.source.Source;
import org.jspecify.annotations.Nullable;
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

  @Mixin private final ChoiceOptions choices = new ChoiceOptions();

  @Option(
      names = "--source-timeout",
      paramLabel = "SECONDS",
      description =
          "Give up on a source that is silent or keeps a table locked for so long. Default: 60.")
  private int sourceTimeout = 60;

  @Option(
      names = "--report",
      paramLabel = "FILE",
      description = "Write the summary to this file too, as JSON.")
  private @Nullable Path report;

  @Option(
      names = OptionFile.OPTION,
      paramLabel = "FILE",
      description = "Read options from this file, one a line, as in: --exclude audit_*")
  @SuppressWarnings("UnusedVariable") // OptionFile has put the file's options in its place.
  private @Nullable Path options;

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

  Choices choices() {
    return choices.choices();
  }

  /** Runs a command, and then writes --report, however that ended. */
  int reporting(
      String command,
      IntSupplier work,
      Function<@Nullable Throwable, Map<String, Object>> summary) {
    // A file that cannot be written is known before the work, and an old one is not taken for new.
    write(Json.map("command", command, "result", "running"));
    Map<String, Object> json = Json.map("command", command, "started_at", Instant.now().toString());
    // A signal is how a follow usually ends.
    if (report != null) {
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> finish(json, stopped(summary.apply(null)))));
    }
    Throwable failure = null;
    try {
      return work.getAsInt();
    } catch (RuntimeException | Error e) {
      failure = e;
      throw e;
    } finally {
      finish(json, summary.apply(failure));
    }
  }

  private static Map<String, Object> stopped(Map<String, Object> summary) {
    summary.put("result", "stopped");
    return summary;
  }

  /** Only the first ending is written. */
  private synchronized void finish(Map<String, Object> json, Map<String, Object> summary) {
    if (!json.containsKey("result")) {
      json.putAll(summary);
      write(json);
    }
  }

  /** Runs a command that only changes the copy's state. */
  int withTarget(String command, BiConsumer<Cutover, Source> work) {
    Report said = CopyOptions.newReport(1);
    return reporting(
        command,
        () -> {
          Source source = source();
          try (TargetDatabase database = new TargetDatabase(target())) {
            work.accept(new Cutover(database, said), source);
          }
          return 0;
        },
        said::json);
  }

  private void write(Map<String, Object> json) {
    try {
      if (report != null) {
        Json.write(report, json);
      }
    } catch (IOException e) {
      throw new WriterException("--report could not write " + report, e);
    }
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
