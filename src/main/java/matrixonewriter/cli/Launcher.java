package matrixonewriter.cli;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.List;
import matrixonewriter.reader.DataxHome;

/**
 * Starts {@link Main} with the class loaders that DataX would give the plugin. A manifest's
 * Class-Path cannot: it would fix the versions in DataX's lib folder, and would put the writer's
 * MySQL driver in place of the reader's.
 */
public final class Launcher {
  private Launcher() {}

  public static void main(String[] arguments) {
    try {
      launch(arguments);
    } catch (InvocationTargetException e) {
      crash(e.getTargetException());
    } catch (IOException
        | ReflectiveOperationException
        | URISyntaxException
        | RuntimeException
        | Error e) {
      crash(e);
    }
  }

  /** Java itself would end with status 1, which the commands give to work that was partly done. */
  private static void crash(Throwable failure) {
    System.err.println(
        "error: "
            + failure
            + (failure instanceof OutOfMemoryError ? "; give java a larger -Xmx" : ""));
    System.exit(Main.FAILED_TO_RUN);
  }

  private static void launch(String[] arguments)
      throws IOException, ReflectiveOperationException, URISyntaxException {
    URL jar = Launcher.class.getProtectionDomain().getCodeSource().getLocation();
    Path plugin = Paths.get(jar.toURI()).resolveSibling("");
    Path home = plugin.resolve("../../..").normalize();
    if (!Files.isDirectory(home.resolve("lib")) || !Files.isDirectory(plugin.resolve("libs"))) {
      System.err.println(
          "error: run this jar where the zip puts it: in plugin/writer/matrixonewriter of a DataX");
      System.exit(Main.FAILED_TO_RUN);
    }
    System.setProperty(DataxHome.PROPERTY, home.toString());
    System.setProperty(
        "logback.statusListenerClass", "ch.qos.logback.core.status.NopStatusListener");

    List<URL> shared = DataxHome.jars(home.resolve("lib"));
    System.setProperty(
        "logback.configurationFile", String.valueOf(Launcher.class.getResource("logback.xml")));
    List<URL> own = DataxHome.jars(plugin.resolve("libs"));
    own.add(0, jar);
    ClassLoader loader =
        new URLClassLoader(
            own.toArray(new URL[0]), new URLClassLoader(shared.toArray(new URL[0]), DataxHome.JDK));
    Thread.currentThread().setContextClassLoader(loader);
    loader
        .loadClass("matrixonewriter.cli.Main")
        .getMethod("main", String[].class)
        .invoke(null, (Object) arguments);
  }
}
