package matrixonewriter.migration;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SetDifferenceTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7, 900, 5000})
  void findsExactlyTheItemsThatDiffer(int differing) {
    Random random = new Random(differing);
    SetDifference first = new SetDifference(6000);
    SetDifference second = new SetDifference(6000);
    Set<String> expected = new HashSet<>();
    for (int item = 0; item < 50_000; item++) {
      long value = random.nextLong();
      boolean inFirst = random.nextBoolean();
      (inFirst ? first : second).add(item, value);
      if (item < differing) {
        expected.add(item + " " + value + " " + inFirst);
      } else {
        (inFirst ? second : first).add(item, value);
      }
    }
    Set<String> found = new HashSet<>();
    assertTrue(
        first.compareWith(
            second, (key, value, inFirst) -> found.add(key + " " + value + " " + inFirst)));
    assertEquals(expected, found);
  }

  @Test
  void saysSoWhenTooManyDiffer() {
    SetDifference first = new SetDifference(100);
    IntStream.range(0, 1000).forEach(item -> first.add(item, 1));
    assertFalse(first.compareWith(new SetDifference(100), (key, value, inFirst) -> {}));
  }
}
