package matrixonewriter.reader;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import matrixonewriter.config.WriterException;
import matrixonewriter.value.Values;

/**
 * The first lines of a delimited file, and what they show to be wrong with the reader's settings.
 */
final class FileHead {
  /** Enough for a title, some notes, the header and a few rows. */
  private static final int LINES = 16;

  private static final int MAX_CHARACTERS = 1 << 20;
  private static final char[] USUAL_DELIMITERS = {',', ';', '\t', '|'};

  final String file;

  /** The values of the first line, which is what the reader's skipHeader skips. */
  final List<String> first;

  private final CsvFormat format;
  private final String text;
  private final boolean whole;
  private final List<List<String>> lines;

  /** The lines after the first that hold a value. */
  private final List<List<String>> rows;

  FileHead(String file, Reader source, CsvFormat format) throws IOException {
    this.file = file;
    this.format = format;
    StringBuilder head = new StringBuilder();
    Reader buffered = new BufferedReader(source);
    int next = buffered.read();
    for (int count = 0, last = 0;
        next >= 0 && count < LINES && head.length() < MAX_CHARACTERS;
        next = buffered.read()) {
      if (next != '\n' || last != '\r') {
        boolean endsLine = next == '\n' || next == '\r';
        head.append(endsLine ? '\n' : (char) next);
        count += endsLine ? 1 : 0;
      }
      last = next;
    }
    whole = next < 0;
    text = head.toString().replaceFirst("^" + FileRecords.BYTE_ORDER_MARK, "");
    lines = parse(format);
    first = lines.isEmpty() ? emptyList() : lines.get(0);
    rows = filled(lines.subList(Math.min(1, lines.size()), lines.size()));
  }

  /** Without the last line of a longer file, which may have been cut inside a value. */
  private List<List<String>> parse(CsvFormat by) {
    List<List<String>> parsed = by.parse(text);
    return whole || parsed.size() < 2 ? parsed : parsed.subList(0, parsed.size() - 1);
  }

  private static List<List<String>> filled(List<List<String>> lines) {
    return lines.stream().filter(line -> !isBlank(line)).collect(toList());
  }

  private static boolean isBlank(List<String> values) {
    return values.stream().allMatch(value -> value.trim().isEmpty());
  }

  boolean isEmpty() {
    return rows.isEmpty() && isBlank(first);
  }

  /** How many values the file's rows have. */
  int width() {
    return rows.isEmpty() ? first.size() : rows.get(0).size();
  }

  /** Whether the first line is a title or empty, and so names no column. */
  boolean startsWithTitle() {
    return isBlank(first)
        || (isBlank(first.subList(1, first.size()))
            && rows.stream().anyMatch(row -> row.size() > 1));
  }

  /** Refuses a file whose lines are evidently parted by another character than the reader's. */
  void requireDelimiter() {
    List<List<String>> given = filled(lines);
    for (char other : USUAL_DELIMITERS) {
      List<List<String>> parted = filled(parse(format.withDelimiter(other)));
      if (other != format.delimiter
          && !parted.isEmpty()
          && parted.get(0).stream().noneMatch(format::holdsQuote)
          && fitsBetter(parted, given)) {
        throw new WriterException(
            String.format(
                "%s has %s between its values, but the reader's fieldDelimiter is %s; set it to %2$s",
                file, show(other), show(format.delimiter)));
      }
    }
  }

  private static boolean fitsBetter(List<List<String>> parted, List<List<String>> given) {
    int width = parted.get(parted.size() - 1).size();
    int givenWidth = given.get(0).size();
    boolean steady = parted.get(Math.max(0, parted.size() - 2)).size() == width;
    boolean belowTitle = givenWidth == 1 && width >= given.get(given.size() - 1).size();
    return steady && width > givenWidth && (parted.get(0).size() == width || belowTitle);
  }

  private static String show(char delimiter) {
    return delimiter == '\t' ? "\"\\t\"" : "\"" + delimiter + "\"";
  }

  /** Refuses a header that the reader, which skips one line, would send as a row. */
  void requireHeaderFirst(List<String> columns) {
    if (!whole && text.indexOf('\n') < 0) {
      throw refusal(
          "is longer than " + MAX_CHARACTERS + " characters, which is the limit for a header");
    }
    if (first.stream().anyMatch(name -> name.contains("\n"))) {
      throw refusal(
          "ends inside a quoted name, and skipHeader skips just one line; take the line break out of that name");
    }
    Set<String> plain = columns.stream().map(Header::plain).collect(toSet());
    Predicate<List<String>> namesColumns =
        line -> {
          long names = line.stream().map(Header::plain).filter(plain::contains).distinct().count();
          return names > 0 && 2 * names >= line.size() && (names > 1 || startsWithTitle());
        };
    // A spreadsheet pads a title to the width of its rows. A title without a header is no fault.
    boolean padded = startsWithTitle() && (first.size() > 1 || isBlank(first));
    boolean named = first.stream().map(Header::plain).anyMatch(plain::contains);
    if (rows.stream().anyMatch(namesColumns) ? !namesColumns.test(first) : padded && !named) {
      throw notAHeader();
    }
  }

  /** Refuses a first line from which no table can be made. */
  void requireNames() {
    if (first.stream().anyMatch(name -> name.matches("(?s).*[\0\\uFFFD].*"))) {
      throw refusal("is no text in the reader's encoding; set encoding to that of the file");
    }
    if (startsWithTitle()) {
      throw notAHeader();
    }
    if (first.size() != width()) {
      throw refusal(
          "has "
              + first.size()
              + " values, but the next row has "
              + width()
              + "; it must be the header, with a name for each column");
    }
  }

  private WriterException notAHeader() {
    return refusal(
        "is "
            + (isBlank(first) ? "empty" : Values.show(String.join(" ", first).trim()))
            + " and not the header; skipHeader skips just one line, so delete the lines above the header");
  }

  WriterException refusal(String fault) {
    return new WriterException("the first line of " + file + " " + fault);
  }
}
