package matrixonewriter.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** Scratch folders, and the packaged plugin. */
public final class Folders {
  public static final Path PLUGIN_ZIP = Paths.get("target", "matrixonewriter.zip");

  private Folders() {}

  /** A folder that is gone when the JVM is. */
  public static Path scratch() throws IOException {
    Path folder = Files.createTempDirectory("matrixonewriter");
    Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
    return folder;
  }

  public static List<Path> below(Path folder) {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.collect(toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), UTF_8);
  }

  static void delete(Path folder) {
    below(folder).stream()
        .sorted(Comparator.reverseOrder())
        .forEach(path -> path.toFile().delete());
  }

  public static void unzipPlugin(Path folder) throws IOException {
    try (ZipFile zip = new ZipFile(PLUGIN_ZIP.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        if (!entry.isDirectory()) {
          Files.createDirectories(folder.resolve(entry.getName()).getParent());
          Files.copy(zip.getInputStream(entry), folder.resolve(entry.getName()));
        }
      }
    }
  }
}
