package matrixonewriter.reader;

import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.source.SourceTable;
import org.jspecify.annotations.Nullable;

/** The parameters of a reader of delimited files. */
final class TextFileReader {
  /** The place of a constant in a line. */
  private static final int NOWHERE = -1;

  private final String name;
  private final Map<?, ?> parameter;
  private final CsvFormat format;

  /** The reader's columns, or none if it reads all. */
  private final List<Map<?, ?>> declared = new ArrayList<>();

  /** For each declared column, its place in a line. */
  private final List<Integer> places = new ArrayList<>();

  /** Whether a record is known to hold every value of its line. */
  private volatile boolean readsWholeLines;

  TextFileReader(String name, Map<?, ?> parameter) {
    this.name = name;
    this.parameter = parameter;
    format = CsvFormat.of(parameter);
    for (Object item : Settings.list(parameter, "column")) {
      if (item instanceof Map) {
        String index = Settings.text((Map<?, ?>) item, "index");
        declared.add((Map<?, ?>) item);
        places.add(index.matches("\\d{1,9}") ? Integer.parseInt(index) : NOWHERE);
      }
    }
    readsWholeLines = declared.isEmpty();
  }

  private boolean hasHeader() {
    return Boolean.parseBoolean(Settings.text(parameter, "skipHeader"));
  }

  /**
   * Looks at the start of every local file, and gives their headers, each once. {@code columns} are
   * those that the values go to, or none if createTable is to take them from the header.
   */
  List<Header> inspect(List<String> columns) {
    Map<List<String>, Header> headers = new LinkedHashMap<>();
    int width = 0;
    TextFiles files = new TextFiles(name.equals("txtfilereader") ? parameter : emptyMap());
    try {
      for (Path file : files.list()) {
        FileHead head;
        try (Reader text = files.open(file)) {
          head = new FileHead(file.toString(), text, format);
        }
        if (!head.isEmpty()) {
          check(head, columns);
          width = Math.max(width, head.width());
          if (hasHeader() && !head.startsWithTitle()) {
            headers.computeIfAbsent(namesIn(head), names -> new Header(head.file, names));
          }
        }
      }
    } catch (IOException e) {
      throw new WriterException("the start of the reader's files could not be read", e);
    }
    readsWholeLines |= width > 0 && IntStream.range(0, width).allMatch(places::contains);
    List<Header> distinct = new ArrayList<>(headers.values());
    Header.requireOneOrder(distinct);
    return distinct;
  }

  private void check(FileHead head, List<String> columns) {
    boolean fits =
        declared.isEmpty()
            ? head.width() == columns.size()
            : head.width() > Collections.max(places);
    if (!fits || columns.isEmpty()) {
      head.requireDelimiter();
    }
    if (hasHeader()) {
      head.requireHeaderFirst(columns);
      if (columns.isEmpty()) {
        head.requireNames();
        int unnamed = namesIn(head).indexOf("");
        if (unnamed >= 0) {
          throw head.refusal(
              "has no name for the reader's column "
                  + (unnamed + 1)
                  + ", and createTable needs one; add it, or list the columns in the writer's column");
        }
      }
    }
  }

  private List<String> namesIn(FileHead head) {
    Stream<Integer> read =
        declared.isEmpty() ? IntStream.range(0, head.first.size()).boxed() : places.stream();
    return read.map(place ->
            place == NOWHERE || place >= head.first.size() ? "" : head.first.get(place).trim())
        .collect(toList());
  }

  /** The records as a table. Its columns are named by {@code listed}, or else by the header. */
  SourceTable describe(List<String> listed) {
    List<String> names = listed.isEmpty() ? headerNames() : listed;
    List<Column> columns = new ArrayList<>();
    for (int place = 0; place < (declared.isEmpty() ? names : declared).size(); place++) {
      DataType type = type(declared.isEmpty() ? "" : Settings.text(declared.get(place), "type"));
      columns.add(Column.of(listed.isEmpty() ? names.get(place) : "", type));
    }
    return SourceTable.ofRows("", columns, emptyList());
  }

  private List<String> headerNames() {
    if (!name.equals("txtfilereader")) {
      throw unnamed("only the header of a local file can be read");
    }
    if (!hasHeader()) {
      throw unnamed("the reader's skipHeader says that the files have no header");
    }
    List<Header> headers = inspect(emptyList());
    if (headers.isEmpty()) {
      throw unnamed("no file with a line in it matches the reader's path");
    }
    for (Header header : headers) {
      if (!header.plainNames().equals(headers.get(0).plainNames())) {
        throw header.unlike(headers.get(0));
      }
    }
    return headers.get(0).names;
  }

  private static DataType type(String declared) {
    switch (declared.toLowerCase(Locale.ROOT)) {
      case "long":
        return MysqlTypes.parse("bigint");
      case "double":
        return MysqlTypes.parse("double");
      case "boolean":
        return MysqlTypes.parse("bool");
      case "date":
        return MysqlTypes.parse("datetime(3)");
      default:
        return MysqlTypes.parse("text");
    }
  }

  private static WriterException unnamed(String why) {
    return new WriterException(
        "createTable needs the columns' names, but " + why + "; list them in the writer's column");
  }

  /** One file's records, for a job with so many columns. */
  Records clean(Records records, int columns) {
    // The reader leaves a byte order mark in the first field of the first line that it reads.
    int markedPlace = hasHeader() ? NOWHERE : declared.isEmpty() ? 0 : places.indexOf(0);
    // In a single column, and in what a program wrote to HDFS, an empty value may well be meant.
    boolean skipsEmptyRows = readsWholeLines && columns > 1 && !name.equals("hdfsreader");
    boolean emptyIsNull = "".equals(parameter.get("nullFormat"));
    return new FileRecords(
        records, format, markedPlace, values -> skipsEmptyRows && isEmpty(values, emptyIsNull));
  }

  private boolean isEmpty(@Nullable Object[] values, boolean emptyIsNull) {
    for (int index = 0; index < values.length; index++) {
      boolean empty = values[index] == null ? emptyIsNull : "".equals(values[index]);
      if (!empty && (index >= places.size() || places.get(index) != NOWHERE)) {
        return false;
      }
    }
    return true;
  }
}
