package matrixonewriter.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.emptyList;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.stream.Stream;

/** Runs other programs. */
public final class Commands {
  private Commands() {}

  public static Path find(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
        .map(folder -> Paths.get(folder, program))
        .filter(Files::isExecutable)
        .findFirst()
        .orElse(null);
  }

  /** The output of a command that must succeed. */
  public static String require(String... command) throws IOException, InterruptedException {
    Outcome outcome = run(new ProcessBuilder(command));
    if (!outcome.ok()) {
      throw new IOException(command[0] + " failed: " + outcome.log);
    }
    return outcome.log;
  }

  public static Outcome run(ProcessBuilder command) throws IOException, InterruptedException {
    Path log = Files.createTempFile("output", ".log");
    try {
      int status = command.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor();
      return new Outcome(
          status == 0 ? null : "exit status " + status,
          new String(Files.readAllBytes(log), UTF_8),
          emptyList());
    } finally {
      Files.delete(log);
    }
  }
}
