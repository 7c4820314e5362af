package matrixonewriter.migration;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigInteger;
import org.junit.jupiter.api.Test;

class KeyRangesTest {
  @Test
  void rangesMeetAndAreOpenAtBothEnds() {
    assertEquals(
        asList(" WHERE k < 0", " WHERE k >= 0 AND k < 200000", " WHERE k >= 200000"),
        KeyRanges.conditions("k", BigInteger.valueOf(-200_000), BigInteger.valueOf(400_001), 3));
  }

  @Test
  void aSmallTableIsOneRange() {
    assertEquals(singletonList(""), KeyRanges.conditions("k", BigInteger.ONE, BigInteger.TEN, 4));
  }
}
