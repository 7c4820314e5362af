package matrixonewriter.source.postgres;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class DecodedChangeTest {
  private static String values(String text, String... columns) {
    return Arrays.deepToString(new DecodedChange(text).values(List.of(columns)).toArray());
  }

  @Test
  void namesMayHoldAnySeparator() {
    DecodedChange change =
        new DecodedChange("table public.a, \"x, y\".\"z: \"\"\": TRUNCATE: (no-flags)");
    assertEquals(List.of("public.a", "\"x, y\".\"z: \"\"\""), change.relations);
    assertEquals("TRUNCATE", change.action);
  }

  @Test
  void whatIsNotGivenIsNull() {
    assertEquals("[[null]]", values("table s.t: DELETE: (no-tuple-data)", "id"));
    assertEquals("[[null, null]]", values("table s.t: INSERT: a[integer[]]:null", "a", "b"));
    assertEquals(
        "[[k], [k]]",
        values(
            "table s.t: UPDATE: old-key: id[text]:'k' new-tuple: id[text]:unchanged-toast-datum",
            "id"));
  }

  @Test
  void noValueIsTakenForSyntax() {
    Random random = new Random(1);
    List<String> pieces =
        List.of(
            "'", "\"", " ", ":", "[", "]", " new-tuple:", " id[text]:", "null", " (", "\\", "\n");
    Supplier<String> text =
        () ->
            random
                .ints(random.nextInt(6), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(joining());
    for (int round = 0; round < 5000; round++) {
      String name = "n" + text.get();
      String[] values = {text.get(), text.get(), text.get()};
      String column = " \"" + name.replace("\"", "\"\"") + "\"[character varying]:";
      Object[] quoted =
          Arrays.stream(values).map(value -> "'" + value.replace("'", "''") + "'").toArray();
      String line =
          "table s.t: UPDATE: old-key:"
              + column
              + quoted[0]
              + " new-tuple: b[bit]:B'01' other[\"a]:b\"[]]:"
              + quoted[1]
              + column
              + quoted[2];
      assertEquals("[[" + values[0] + "], [" + values[2] + "]]", values(line, name), line);
    }
  }
}
