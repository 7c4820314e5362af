package matrixonewriter.source.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.stream.IntStream;
import matrixonewriter.source.Selection;
import org.junit.jupiter.api.Test;

class CopyLinesTest {
  @Test
  void undoesEachEscapeAndTellsNullFromText() {
    Selection selection = new Selection();
    IntStream.range(0, 6).forEach(place -> selection.add("c" + place, place >= 4));
    byte[][] row =
        new CopyLines(selection)
            .parse("\\N\t\\\\N\t\t名\\b\\t\\n\\v\\f\\r\t\\\\x00ff5c\t\\\\x\n".getBytes(UTF_8));
    assertArrayEquals(
        new byte[][] {
          null, {'\\', 'N'}, {}, "名\b\t\n\u000b\f\r".getBytes(UTF_8), {0, -1, '\\'}, {}
        },
        row);
  }
}
