package matrixonewriter.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import matrixonewriter.config.TableName;
import org.junit.jupiter.api.Test;

class ChangedKeysTest {
  private final LoggedTable small = new LoggedTable(new TableName("d", "small"), List.of());
  private final LoggedTable large = new LoggedTable(new TableName("d", "large"), List.of());

  private static byte[][] key(int number) {
    return new byte[][] {Integer.toString(number).getBytes(UTF_8)};
  }

  @Test
  void anyKeyComesBackWhole() {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      byte[][] key = new byte[1 + random.nextInt(3)][];
      int most = round % 2 == 0 ? 3 : 700;
      Arrays.setAll(key, _ -> new byte[random.nextInt(most)]);
      Arrays.stream(key).forEach(random::nextBytes);
      assertArrayEquals(key, ChangedKeys.unpack(ChangedKeys.pack(key), key.length));
    }
  }

  @Test
  void theLargestTableGivesWayAtTheBound() {
    ChangedKeys keys = new ChangedKeys(100_000);
    keys.add(small, key(1), 0);
    IntStream.range(0, 10_000).forEach(number -> keys.add(large, key(number), 0));
    assertEquals(
        "true 0 false 1",
        keys.isAnywhere(large)
            + " "
            + keys.of(large).size()
            + " "
            + keys.isAnywhere(small)
            + " "
            + keys.of(small).size());
  }

  @Test
  void aKeyThatWasDeletedFirstIsNotNew() {
    ChangedKeys keys = new ChangedKeys(100_000);
    keys.add(small, key(1), ChangedKeys.DELETED);
    keys.add(small, key(1), ChangedKeys.ADDED | ChangedKeys.REKEYED);
    assertEquals(
        List.of(ChangedKeys.DELETED | ChangedKeys.REKEYED), List.copyOf(keys.of(small).values()));
  }

  @Test
  void aKeyWithANullFindsNoRow() {
    ChangedKeys keys = new ChangedKeys(100_000);
    keys.add(small, new byte[][] {null}, 0);
    assertTrue(keys.isAnywhere(small));
  }
}
