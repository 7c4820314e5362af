package matrixonewriter.testing;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Installs database servers from conda-forge, and ends them with this JVM. */
final class LocalServers {
  private LocalServers() {}

  /**
   * The path of {@code program}; null where neither micromamba nor conda is there to install it.
   */
  static Path install(Path folder, String specification, String program)
      throws IOException, InterruptedException {
    Path own = folder.resolve("bin").resolve(program);
    Path installer =
        Commands.find("micromamba") != null ? Commands.find("micromamba") : Commands.find("conda");
    if (!Files.exists(own) && installer != null) {
      System.out.println("Installing " + specification + " from conda-forge into " + folder);
      Commands.require(
          installer.toString(),
          "create",
          "-y",
          "-q",
          "-p",
          folder.toString(),
          "--override-channels",
          "-c",
          "conda-forge",
          specification);
    }
    return Files.exists(own) ? own : null;
  }

  static int freePort() throws IOException {
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return free.getLocalPort();
    }
  }

  static void start(ProcessBuilder command, Path home, Consumer<Process> stop) throws IOException {
    Process server =
        command.redirectErrorStream(true).redirectOutput(home.resolve("log").toFile()).start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> end(server, home, stop)));
  }

  private static void end(Process server, Path home, Consumer<Process> stop) {
    try {
      stop.accept(server);
      server.waitFor(30, TimeUnit.SECONDS);
      Folders.delete(home);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
