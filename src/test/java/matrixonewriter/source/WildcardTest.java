package matrixonewriter.source;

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
    "a b c, id city fax",
    "id town fax, id city fax",
    "id id fax, id city fax"
  })
  void goesByNameWhereItCanAndElseByPosition(String source, String expected) {
    assertEquals(asList(expected.split(" ")), Wildcard.match(asList(source.split(" ")), TARGET));
  }

  @Test
  void refusesToPutAColumnIntoAnotherOfADifferentName() {
    WriterException refusal =
        assertThrows(
            WriterException.class, () -> Wildcard.match(asList("id", "fax", "town"), TARGET));
    assertTrue(refusal.getMessage().contains("fax into city"), refusal.getMessage());
  }
}
