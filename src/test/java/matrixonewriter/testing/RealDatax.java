package matrixonewriter.testing;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * A private copy of the DataX at DATAX_HOME with the packaged plugin in it. The original is not
 * changed.
 */
public final class RealDatax {
  public static final String HOME = System.getenv("DATAX_HOME");

  /** The name under which the vendor's plugin runs beside the packaged one. */
  public static final String INSTALLED = "installed-matrixonewriter";

  private static Path copy;

  private RealDatax() {}

  public static void assumePresent() {
    assumeTrue(HOME != null, "needs real DataX: set DATAX_HOME");
  }

  public static boolean has(String plugin) {
    if (HOME == null) {
      return false;
    }
    String kind = plugin.endsWith("reader") ? "reader" : "writer";
    return Files.isDirectory(
        plugin.equals(INSTALLED) ? vendorPlugin() : Paths.get(HOME, "plugin", kind, plugin));
  }

  /** The folder at VENDOR_PLUGIN, or else the matrixonewriter at DATAX_HOME. */
  private static Path vendorPlugin() {
    return Paths.get(
        System.getenv().getOrDefault("VENDOR_PLUGIN", HOME + "/plugin/writer/matrixonewriter"));
  }

  /** A job of one reader and one writer. */
  public static Map<String, Object> job(
      Map<String, Object> setting,
      String reader,
      Map<String, Object> reading,
      String writer,
      Map<String, Object> writing) {
    Map<String, Object> content =
        Json.map(
            "reader",
            Json.map("name", reader, "parameter", reading),
            "writer",
            Json.map("name", writer, "parameter", writing));
    return Json.map("job", Json.map("setting", setting, "content", singletonList(content)));
  }

  public static Outcome run(
      Map<String, Object> job, Map<String, String> environment, String... options)
      throws IOException, InterruptedException {
    // As shipped, DataX looks for a job's end only every ten seconds.
    Map<String, Object> core =
        Json.map(
            "container",
            Json.map(
                "job", Json.map("sleepInterval", 50), "taskGroup", Json.map("sleepInterval", 20)));
    core.putAll(Json.asMap(Json.MAPPER.valueToTree(job.getOrDefault("core", Json.map()))));
    job.put("core", core);
    Path file = Files.createTempFile(installation(), "job", ".json");
    Json.MAPPER.writeValue(file.toFile(), job);
    List<String> arguments = new ArrayList<>(asList(options));
    arguments.add(file.toString());
    return datax(arguments, environment);
  }

  public static Outcome datax(List<String> arguments, Map<String, String> environment)
      throws IOException, InterruptedException {
    ProcessBuilder command =
        new ProcessBuilder(
            Commands.find("python3") == null ? "python" : "python3",
            installation().resolve("bin/datax.py").toString());
    command.command().addAll(arguments);
    command.environment().putAll(environment);
    if (System.getenv("DATAX_JAVA_HOME") != null) {
      command
          .environment()
          .put(
              "PATH",
              Paths.get(System.getenv("DATAX_JAVA_HOME"), "bin")
                  + File.pathSeparator
                  + System.getenv("PATH"));
    }
    return Commands.run(command);
  }

  static synchronized Path installation() throws IOException {
    if (copy != null) {
      return copy;
    }
    Path stock = Paths.get(HOME).toRealPath();
    Path home = Folders.scratch();
    for (String part : asList("bin", "conf")) {
      for (Path file : Folders.below(stock.resolve(part))) {
        Files.copy(file, home.resolve(stock.relativize(file)));
      }
    }
    Files.createSymbolicLink(home.resolve("lib"), stock.resolve("lib"));
    for (String kind : asList("plugin/reader", "plugin/writer")) {
      Files.createDirectories(home.resolve(kind));
      for (File plugin : stock.resolve(kind).toFile().listFiles(File::isDirectory)) {
        if (!plugin.getName().equals("matrixonewriter")) {
          Files.createSymbolicLink(home.resolve(kind).resolve(plugin.getName()), plugin.toPath());
        }
      }
    }
    if (has(INSTALLED)) {
      installAsPeer(vendorPlugin(), home.resolve("plugin/writer").resolve(INSTALLED));
    }
    Folders.unzipPlugin(home.resolve("plugin/writer"));
    copy = home;
    return copy;
  }

  private static void installAsPeer(Path plugin, Path folder) throws IOException {
    for (Path file : Folders.below(plugin.toRealPath())) {
      Files.copy(file, folder.resolve(plugin.toRealPath().relativize(file)));
    }
    Map<String, Object> description =
        Json.asMap(Json.MAPPER.readTree(folder.resolve("plugin.json").toFile()));
    description.put("name", INSTALLED);
    Json.MAPPER.writeValue(folder.resolve("plugin.json").toFile(), description);
  }
}
