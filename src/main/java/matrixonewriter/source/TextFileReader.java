package matrixonewriter.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.singletonMap;
import static java.util.stream.Collectors.toList;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import matrixonewriter.config.WriterException;
import matrixonewriter.write.Source;
import org.jspecify.annotations.Nullable;

/** The parameters of a reader of delimited files. */
final class TextFileReader {
  private static final String BYTE_ORDER_MARK = "\uFEFF";

  private final String name;
  private final Map<?, ?> parameter;

  TextFileReader(String name, Map<?, ?> parameter) {
    this.name = name;
    this.parameter = parameter;
  }

  private boolean hasHeader() {
    return Boolean.parseBoolean(Settings.text(parameter, "skipHeader"));
  }

  private List<Map<?, ?>> declared() {
    List<Map<?, ?>> columns = new ArrayList<>();
    for (Object item : Settings.list(parameter, "column")) {
      if (item instanceof Map) {
        columns.add((Map<?, ?>) item);
      }
    }
    return columns;
  }

  /** The records as a table. Its columns are named by {@code listed}, or else by the header. */
  SourceTable describe(List<String> listed) {
    List<String> header = listed.isEmpty() ? header() : listed;
    List<Map<?, ?>> declared = declared();
    List<SourceColumn> columns = new ArrayList<>();
    for (int place = 0; place < (declared.isEmpty() ? header : declared).size(); place++) {
      Map<?, ?> column = declared.isEmpty() ? singletonMap("index", place) : declared.get(place);
      String index = Settings.text(column, "index");
      String title = "";
      if (listed.isEmpty()) {
        if (!index.matches("\\d{1,9}") || Integer.parseInt(index) >= header.size()) {
          throw unnamed("the header has no name for the reader's column " + (place + 1));
        }
        title = header.get(Integer.parseInt(index)).trim();
      }
      SourceType type = type(Settings.text(column, "type"));
      columns.add(new SourceColumn(title, type, true, SourceColumn.Extras.NONE));
    }
    return SourceTable.keyless("", columns);
  }

  private static SourceType type(String declared) {
    switch (declared.toLowerCase(Locale.ROOT)) {
      case "long":
        return SourceType.of(Engine.OTHER, "bigint", -1, 0);
      case "double":
        return SourceType.of(Engine.OTHER, "double", -1, 0);
      case "boolean":
        return SourceType.of(Engine.OTHER, "bool", -1, 0);
      case "date":
        return SourceType.of(Engine.OTHER, "datetime", -1, 3);
      default:
        return SourceType.of(Engine.OTHER, "text", -1, 0);
    }
  }

  private List<String> header() {
    String compression = Settings.text(parameter, "compress").trim();
    if (!name.equals("txtfilereader") || !compression.matches("(?i)|gzip")) {
      throw unnamed("only the header of a local file, plain or in gzip, can be read");
    }
    if (!hasHeader()) {
      throw unnamed("the reader's skipHeader says that the files have no header");
    }
    String encoding = Settings.text(parameter, "encoding").trim();
    try (InputStream file = Files.newInputStream(firstFile());
        BufferedReader lines =
            new BufferedReader(
                new InputStreamReader(
                    compression.isEmpty() ? file : new GZIPInputStream(file),
                    encoding.isEmpty() ? UTF_8 : Charset.forName(encoding)))) {
      String line = lines.readLine();
      if (line == null) {
        throw unnamed("the first file is empty");
      }
      return fields(line.replaceFirst("^" + BYTE_ORDER_MARK, ""));
    } catch (IOException e) {
      throw new WriterException("createTable could not read the header", e);
    }
  }

  /** The reader's path is a file, a folder, or a pattern with * and ?. */
  private Path firstFile() throws IOException {
    String path = Settings.text(parameter, "path");
    String fixed = path.replaceFirst("[^/\\\\]*[*?].*", "");
    String pattern =
        fixed.equals(path)
            ? ".*"
            : Pattern.quote(Paths.get(fixed).toAbsolutePath().resolve("x").toString())
                    .replaceFirst("x\\\\E$", "")
                + path.substring(fixed.length()).replace("*", "\\E.*\\Q").replace("?", "\\E.?\\Q");
    try (Stream<Path> files =
        Files.walk(Paths.get(fixed).toAbsolutePath(), FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(file -> Files.isRegularFile(file) && file.toString().matches(pattern))
          .min(Comparator.naturalOrder())
          .orElseThrow(() -> unnamed("no file matches " + path));
    }
  }

  private List<String> fields(String line) {
    String given = Settings.text(parameter, "fieldDelimiter");
    String delimiter = Pattern.quote(given.isEmpty() ? "," : given);
    List<String> fields = new ArrayList<>();
    Matcher field =
        Pattern.compile("(\"(?:[^\"]|\"\")*+\"|.*?)(" + delimiter + "|$)").matcher(line);
    do {
      fields.add(field.find() ? unquote(field.group(1)) : "");
    } while (!field.group(2).isEmpty());
    return fields;
  }

  private static String unquote(String field) {
    return field.matches("(?s)\".*\"")
        ? field.substring(1, field.length() - 1).replace("\"\"", "\"")
        : field;
  }

  private static WriterException unnamed(String why) {
    return new WriterException(
        "createTable needs the columns' names, but " + why + "; list them in the writer's column");
  }

  /** One file's records. The reader leaves its byte order mark in the first field of the first. */
  Source withoutByteOrderMark(Source records) {
    List<String> indexes =
        declared().stream().map(column -> Settings.text(column, "index")).collect(toList());
    int place = indexes.isEmpty() ? 0 : indexes.indexOf("0");
    if (hasHeader() || place < 0) {
      return records;
    }
    return new Source() {
      private boolean started;

      @Override
      public @Nullable Object @Nullable [] next() {
        @Nullable Object[] values = records.next();
        if (!started && values != null && place < values.length) {
          Object first = values[place];
          if (first instanceof String && ((String) first).startsWith(BYTE_ORDER_MARK)) {
            // Behind the mark, the reader did not see the field's quotes either.
            values[place] = unquote(((String) first).substring(1));
          }
        }
        started = true;
        return values;
      }
    };
  }
}
