package matrixonewriter.verify;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Random;
import matrixonewriter.schema.MysqlTypes;
import org.junit.jupiter.api.Test;

class IntegerSpellingTest {
  private static String spell(String type, long count) {
    return new String(
        new IntegerSpelling(MysqlTypes.parse(type)).apply(Long.toString(count).getBytes(US_ASCII)),
        US_ASCII);
  }

  @Test
  void aDecimalIsSpeltAsBigDecimalSpellsIt() {
    Random random = new Random(19);
    for (int round = 0; round < 20_000; round++) {
      int scale = random.nextInt(19);
      long units = random.nextLong() % (long) Math.pow(10, random.nextInt(19));
      assertEquals(
          BigDecimal.valueOf(units, scale).toPlainString(),
          spell("decimal(18," + scale + ")", units));
    }
  }

  @Test
  void aTimeIsSpeltAsTheCalendarHasIt() {
    Random random = new Random(19);
    for (int round = 0; round < 20_000; round++) {
      long second = -62_135_596_800L + Math.floorMod(random.nextLong(), 315_537_897_600L);
      int micros = round % 2 * random.nextInt(1_000_000);
      assertEquals(
          DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss" + (micros == 0 ? "" : ".SSSSSS"))
              .format(LocalDateTime.ofEpochSecond(second, micros * 1000, ZoneOffset.UTC)),
          spell("datetime(6)", second * 1_000_000 + micros));
    }
    assertEquals("0000-00-00 00:00:00", spell("datetime", -Long.MAX_VALUE));
  }
}
