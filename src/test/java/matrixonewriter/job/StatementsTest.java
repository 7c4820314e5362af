package matrixonewriter.job;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementsTest {
  @Test
  void splitsOnlyOutsideQuotesAndComments() {
    assertEquals(
        asList("set a = ';\\''", " /* ; */ delete from `;`"),
        Statements.split(singletonList("set a = ';\\''; /* ; */ delete from `;`; -- ;")));
    assertFalse(
        Statements.mayChangeTables(singletonList("delete from t where v = '; drop table t'")));
    assertTrue(
        Statements.mayChangeTables(singletonList("# first\nset a = 1; Create table t (a int)")));
  }

  @ParameterizedTest
  @CsvSource({
    "truncate t,DELETE FROM t WHERE 1 = 1",
    "/* c */ TRUNCATE TABLE `a b`.t -- all,DELETE FROM `a b`.t WHERE 1 = 1",
    "delete from t,DELETE FROM t WHERE 1 = 1",
    "delete from t where a = 1,delete from t where a = 1"
  })
  void emptiesATableWithoutReplacingIt(String given, String expected) {
    assertEquals(expected, Statements.keepingTable(given));
  }
}
