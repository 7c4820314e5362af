package matrixonewriter.reader;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import matrixonewriter.config.WriterException;

/** The local files that txtfilereader will read. */
final class TextFiles {
  private final Map<?, ?> parameter;

  TextFiles(Map<?, ?> parameter) {
    this.parameter = parameter;
  }

  /** In the order of their names. A pipe is left out, since a look at it would take its lines. */
  Set<Path> list() throws IOException {
    Set<Path> found = new TreeSet<>();
    for (String path : Settings.texts(parameter, "path")) {
      // A path is a file, a folder, or a pattern with * and ?, which the reader treats just so.
      String fixed = path.replaceFirst("[^/\\\\]*[*?].*", "");
      Pattern pattern =
          Pattern.compile(
              fixed.equals(path) ? "(?s).*" : path.replace("*", ".*").replace("?", ".?"));
      Path root = Paths.get(fixed).toAbsolutePath();
      if (!fixed.isEmpty() && Files.exists(root)) {
        try (Stream<Path> files = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
          files
              .filter(
                  file -> pattern.matcher(file.toString()).matches() && Files.isRegularFile(file))
              .forEach(found::add);
        }
      }
    }
    return found;
  }

  /** The file's text, unpacked and decoded as the reader does it. */
  Reader open(Path file) throws IOException {
    String encoding = Settings.text(parameter, "encoding").trim();
    Charset charset = encoding.isEmpty() ? UTF_8 : Charset.forName(encoding);
    InputStream bytes = Files.newInputStream(file);
    try {
      return new InputStreamReader(unpack(bytes), charset);
    } catch (IOException | ReflectiveOperationException e) {
      bytes.close();
      throw new WriterException(
          file + " cannot be unpacked as the reader's compress says",
          e.getCause() == null ? e : e.getCause());
    }
  }

  private InputStream unpack(InputStream bytes) throws IOException, ReflectiveOperationException {
    switch (Settings.text(parameter, "compress").trim().toLowerCase(Locale.ROOT)) {
      case "gzip":
        return new GZIPInputStream(bytes);
      case "zip":
        ZipInputStream zip = new ZipInputStream(bytes);
        for (ZipEntry entry = zip.getNextEntry(); entry != null && entry.isDirectory(); ) {
          entry = zip.getNextEntry();
        }
        return zip;
      case "bzip2":
        // The JDK has none, and the reader brings its own.
        return DataxHome.readerClasses("txtfilereader")
            .loadClass("org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream")
            .asSubclass(InputStream.class)
            .getConstructor(InputStream.class)
            .newInstance(new BufferedInputStream(bytes));
      default:
        return bytes;
    }
  }
}
