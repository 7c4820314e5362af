package matrixonewriter.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

class DisplayTest {
  private static String shown(boolean terminal) {
    var bytes = new ByteArrayOutputStream();
    var display = new Display(new PrintStream(bytes, true, UTF_8), terminal);
    display.progress(0.5, "5 of 10 rows");
    display.say("t: copied");
    return bytes.toString(UTF_8);
  }

  @Test
  void aLineTakesTheBarsPlaceOnATerminal() {
    String bar = "[############............] 50%, 5 of 10 rows";
    assertEquals(bar + "\r" + " ".repeat(bar.length()) + "\rt: copied\n", shown(true));
  }

  @Test
  void aLogGetsPlainLines() {
    assertEquals("Progress: 50%, 5 of 10 rows\nt: copied\n", shown(false));
  }
}
