package matrixonewriter.reader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import matrixonewriter.config.WriterException;
import matrixonewriter.testing.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the start of a file shows. In the tables, a slash ends a line. */
class TextFileReaderTest {
  @TempDir Path folder;

  private String names(String lines, String columns, String lineEnd) throws IOException {
    Files.write(folder.resolve("a.csv"), lines.replace("/", lineEnd).getBytes(UTF_8));
    return new TextFileReader(
            "txtfilereader", Json.map("path", folder + "/*.csv", "skipHeader", true))
        .inspect(columns == null ? emptyList() : asList(columns.split(" "))).stream()
            .map(header -> String.join("+", header.names))
            .collect(joining());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        "id,name/1,Ann/ ~ ~ id+name",
        "id,name ~ ~ id+name",
        "name/Ann/Bob/ ~ ~ name",
        "#id, \"a,\"\"b\" /1,2/ ~ ~ #id+a,\"b",
        "id,name//,/1,Ann/ ~ ~ id+name",
        "id,tags/1,a|b|c/2,d|e|f/ ~ ~ id+tags",
        "id,\"a;b;c\"/1,\"x;y;z\"/ ~ ~ id+a;b;c",
        "id,note/1,\"two/lines\"/2,5\" pipe/ ~ ~ id+note",
        "a;b/1;2/ ~ line ~ a;b",
        "HDR 2024/1,Ann/ ~ id name ~ ''",
        ",value/0,5/ ~ id value ~ +value",
        "id,/1,Ann/ ~ id name ~ ''",
        "id,name/1,Ann/id,name/ ~ id name ~ id+name"
      })
  void takesAFileThatFits(String lines, String columns, String expected) throws IOException {
    for (String lineEnd : asList("\n", "\r\n", "\r")) {
      assertEquals(expected, names(lines, columns, lineEnd));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      value = {
        "id;name/1;Ann/ ~ ~ set it to \";\"",
        "id;name/1;Ann/ ~ id name ~ set it to \";\"",
        "\"id\";\"name\"/\"1\";\"Ann\"/ ~ ~ set it to \";\"",
        "id;price/1;2,5/2;3,5/ ~ ~ set it to \";\"",
        "id\tname/1\tAnn/ ~ ~ set it to \"\\t\"",
        "id|name ~ ~ set it to \"|\"",
        "Orders/id;name/1;Ann/ ~ ~ set it to \";\"",
        "sep=,/id,name/1,Ann/ ~ ~ not the header",
        "Orders 2024/id,name/1,Ann/ ~ ~ is 'Orders 2024' and not the header",
        "Orders 2024/id,name/1,Ann/ ~ id name ~ not the header",
        "Orders 2024/Printed today//ID,Name/1,Ann/ ~ id name ~ not the header",
        "Orders,2024/id,name/1,Ann/ ~ id name ~ not the header",
        "Orders 2024,/id,name/1,Ann/ ~ ~ not the header",
        "Orders 2024,/key,label/1,Ann/ ~ id name ~ not the header",
        "/id,name/1,Ann/ ~ id name ~ is empty and not the header",
        "Orders, March/id,name,qty/ ~ ~ has 2 values, but the next row has 3",
        "id,,qty/1,2,3/ ~ ~ no name for the reader's column 2",
        "id,\"first/name\"/1,Ann/ ~ id name ~ line break",
        "id,\uFFFD/1,Ann/ ~ ~ encoding"
      })
  void namesWhatIsWrong(String lines, String columns, String cause) {
    for (String lineEnd : asList("\n", "\r\n")) {
      String message =
          assertThrows(WriterException.class, () -> names(lines, columns, lineEnd)).getMessage();
      assertTrue(message.contains(cause) && message.contains("a.csv"), message);
    }
  }

  @Test
  void refusesAHeaderWithoutEnd() {
    String line = String.join(",", Collections.nCopies(300_000, "name"));
    String message =
        assertThrows(WriterException.class, () -> names(line, null, "\n")).getMessage();
    assertTrue(message.contains("longer than 1048576 characters"), message);
  }
}
