package matrixonewriter.reader;

import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import matrixonewriter.config.WriterException;

/** The folders of the DataX that the plugin is installed in. */
final class DataxHome {
  /** The system property in which datax.py names DataX's folder. */
  private static final String PROPERTY = "datax.home";

  private static final Map<Path, ClassLoader> READERS = new ConcurrentHashMap<>();

  private DataxHome() {}

  private static Path folderOf(String reader) {
    return Paths.get(System.getProperty(PROPERTY, ""), "plugin", "reader", reader);
  }

  static boolean hasReader(String reader) {
    return Files.isDirectory(folderOf(reader));
  }

  private static Path readerFolder(String reader) {
    Path folder = folderOf(reader);
    if (!hasReader(reader)) {
      throw new WriterException("DataX's " + reader + " is not installed: there is no " + folder);
    }
    return folder;
  }

  /**
   * Loads a reader's jars as DataX does: below DataX's own libraries, and apart from the writer.
   */
  static ClassLoader readerClasses(String reader) {
    return READERS.computeIfAbsent(
        readerFolder(reader),
        folder ->
            new URLClassLoader(
                jars(folder).toArray(new URL[0]), DataxHome.class.getClassLoader().getParent()));
  }

  private static List<URL> jars(Path folder) {
    List<URL> jars = new ArrayList<>();
    try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.sorted().collect(toList())) {
        if (file.toString().endsWith(".jar")) {
          jars.add(file.toUri().toURL());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return jars;
  }
}
