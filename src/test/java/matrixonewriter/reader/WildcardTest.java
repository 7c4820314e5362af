package matrixonewriter.reader;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import matrixonewriter.config.WriterException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WildcardTest {
  private static final List<String> TARGET = asList("id", "city", "fax");

  @ParameterizedTest
  @CsvSource({
    "ID fax city, id fax city",
    "fax id, fax id",
    "F-A-X Ci_ty, fax city",
    "a b c, id city fax",
    "id town fax, id city fax",
    "id id fax, id city fax"
  })
  void goesByNameWhereItCanAndElseByPosition(String source, String expected) {
    assertEquals(asList(expected.split(" ")), match(source, TARGET, TARGET));
  }

  @Test
  void refusesToPutAColumnIntoAnotherOfADifferentName() {
    WriterException refusal =
        assertThrows(WriterException.class, () -> match("id fax town", TARGET, TARGET));
    assertTrue(refusal.getMessage().contains("fax into city"), refusal.getMessage());
  }

  @Test
  void refusesThatBesideAGeneratedColumnToo() {
    List<String> all = asList("id", "twice", "city", "fax");
    assertEquals(all, match("a b c", all, TARGET));
    assertThrows(WriterException.class, () -> match("id fax town", all, TARGET));
  }

  @Test
  void anExactNameWinsOverAnotherSpelling() {
    List<String> target = asList("ab", "a_b");
    assertEquals(asList("a_b", "ab"), match("A_B ab", target, target));
  }

  private static List<String> match(String source, List<String> all, List<String> stored) {
    return Wildcard.match(new Header("table s", asList(source.split(" "))), all, stored);
  }
}
