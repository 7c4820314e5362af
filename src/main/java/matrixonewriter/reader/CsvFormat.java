package matrixonewriter.reader;

import static java.util.Collections.emptyMap;
import static java.util.stream.Collectors.toList;

import com.univocity.parsers.csv.CsvParser;
import com.univocity.parsers.csv.CsvParserSettings;
import java.io.StringReader;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** How a file reader cuts a line into values. */
final class CsvFormat {
  private static final int BUFFER_CHARACTERS = 4096;

  final char delimiter;
  private final char quote;

  CsvFormat(char delimiter, char quote) {
    this.delimiter = delimiter;
    this.quote = quote;
  }

  static CsvFormat of(Map<?, ?> parameter) {
    Object given = parameter.get("csvReaderConfig");
    Map<?, ?> options = given instanceof Map ? (Map<?, ?>) given : emptyMap();
    boolean quoted = !Settings.text(options, "useTextQualifier").equalsIgnoreCase("false");
    return new CsvFormat(
        (Settings.text(parameter, "fieldDelimiter") + ",").charAt(0),
        quoted ? (Settings.text(options, "textQualifier") + "\"").charAt(0) : Character.MAX_VALUE);
  }

  CsvFormat withDelimiter(char other) {
    return new CsvFormat(other, quote);
  }

  /** A quote that is left in a name shows that the line was cut in the wrong places. */
  boolean holdsQuote(String value) {
    return value.indexOf(quote) >= 0;
  }

  /** The values of each line, empty lines included. Lines end in a line feed. */
  List<List<String>> parse(String text) {
    CsvParserSettings settings = new CsvParserSettings();
    settings.getFormat().setDelimiter(delimiter);
    settings.getFormat().setQuote(quote);
    settings.getFormat().setQuoteEscape(quote);
    settings.getFormat().setLineSeparator("\n");
    settings.setCommentProcessingEnabled(false);
    settings.setSkipEmptyLines(false);
    settings.setNullValue("");
    settings.setEmptyValue("");
    settings.setMaxCharsPerColumn(-1);
    settings.setMaxColumns((int) text.chars().filter(letter -> letter == delimiter).count() + 2);
    settings.setInputBufferSize(BUFFER_CHARACTERS);
    settings.setReadInputOnSeparateThread(false);
    return new CsvParser(settings)
        .parseAll(new StringReader(text)).stream().map(Arrays::asList).collect(toList());
  }
}
