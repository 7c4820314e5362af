package matrixonewriter.testing;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;

/**
 * The packaged plugin in a DataX folder, for running its commands. Without DATAX_HOME, the folder
 * holds only the plugin and its readers' drivers.
 */
public final class Installation {
  private static Path home;

  private Installation() {}

  /** Also tells the plugin in this JVM, which {@link TestHost} runs, where the readers are. */
  public static synchronized Path home() throws IOException {
    if (home == null) {
      home = RealDatax.HOME == null ? standIn() : RealDatax.installation();
      System.setProperty("datax.home", home.toString());
    }
    return home;
  }

  private static Path standIn() throws IOException {
    Path folder = Folders.scratch();
    Folders.unzipPlugin(folder.resolve("plugin/writer"));
    copyJarOf(com.mysql.cj.jdbc.Driver.class, folder.resolve("plugin/reader/mysqlreader/libs"));
    copyJarOf(org.postgresql.Driver.class, folder.resolve("plugin/reader/postgresqlreader/libs"));
    return folder;
  }

  /** Some jars of DataX's lib folder, in DataX's versions. The build fetches them for the tests. */
  static List<Path> hostLibraries() throws IOException {
    Path folder = Paths.get("target/host-lib");
    return Files.isDirectory(folder)
        ? Folders.below(folder).stream().filter(Files::isRegularFile).collect(toList())
        : emptyList();
  }

  private static void copyJarOf(Class<?> type, Path folder) throws IOException {
    Path jar = Paths.get(type.getProtectionDomain().getCodeSource().getLocation().getPath());
    Files.copy(jar, Files.createDirectories(folder).resolve(jar.getFileName()));
  }

  /** Makes a jar of the classes below {@code part} of {@code root}. */
  public static void pack(Path root, String part, Path jar) throws IOException {
    Files.createDirectories(jar.getParent());
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (Path file : Folders.below(root.resolve(part))) {
        if (Files.isRegularFile(file)) {
          out.putNextEntry(new ZipEntry(root.relativize(file).toString()));
          Files.copy(file, out);
        }
      }
    }
  }

  /** {@code java -jar matrixonewriter.jar} with these arguments, and both passwords set. */
  public static ProcessBuilder command(String... arguments) throws IOException {
    String java = System.getenv().getOrDefault("DATAX_JAVA_HOME", System.getProperty("java.home"));
    Path jar = home().resolve("plugin/writer/matrixonewriter/matrixonewriter.jar");
    ProcessBuilder command =
        new ProcessBuilder(java + "/bin/java", "-XX:TieredStopAtLevel=1", "-jar", jar.toString());
    command.command().addAll(asList(arguments));
    command.environment().put("SOURCE_PASSWORD", SourceDb.PASSWORD);
    command.environment().put("MATRIXONE_PASSWORD", TestServer.PASSWORD);
    return command;
  }

  /** A command from {@code source} to {@code target}. */
  public static ProcessBuilder command(String verb, SourceDb source, Db target, String... more)
      throws IOException {
    ProcessBuilder command = command(verb, "--from", source.url(), "--from-user", SourceDb.USER);
    command.command().addAll(asList("--to", target.url(target.server.address)));
    command.command().addAll(asList("--to-user", TestServer.USER));
    command.command().addAll(asList(more));
    return command;
  }

  /** Runs a command. A failure's {@code error} is "exit status N". */
  public static Outcome run(String verb, SourceDb source, Db target, String... more)
      throws IOException, InterruptedException {
    return Commands.run(command(verb, source, target, more));
  }
}
