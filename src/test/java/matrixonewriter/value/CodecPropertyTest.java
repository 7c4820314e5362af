package matrixonewriter.value;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.joining;
import static matrixonewriter.value.Encoding.encode;
import static matrixonewriter.value.Encoding.outcome;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Random;
import java.util.TimeZone;
import java.util.TreeSet;
import java.util.function.LongToIntFunction;
import java.util.stream.Stream;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.server.Dialect;
import org.junit.jupiter.api.Test;

/** The codecs' quick paths agree with the JDK's slow ones on seeded random input. */
class CodecPropertyTest {
  private final Random random = new Random(1);

  @Test
  void decimalsRoundHalfUpOrAreRefused() {
    for (int round = 0; round < 100_000; round++) {
      int precision = 1 + random.nextInt(30);
      int scale = random.nextInt(precision + 1);
      BigInteger digits =
          new BigInteger(random.nextInt(70), random)
              .multiply(BigInteger.valueOf(random.nextBoolean() ? 1 : -1));
      BigDecimal number = new BigDecimal(digits, random.nextInt(3) * random.nextInt(10));
      BigDecimal rounded = number.setScale(scale, RoundingMode.HALF_UP);
      Object given = number.scale() == 0 && random.nextBoolean() ? digits : number.toPlainString();
      assertEquals(
          rounded.precision() > precision
              ? "refused"
              : rounded.toPlainString() + (rounded.compareTo(number) == 0 ? "" : " rounded"),
          outcome(ExactNumberCodec.decimal(precision, scale, false), given)
              .replaceFirst(":.*", ""));
    }
  }

  @Test
  void textSurvivesAtAnyLength() {
    int[] letters = "a\",;\\N\r\né字😀".codePoints().toArray();
    for (int round = 0; round < 500; round++) {
      int[] points =
          random
              .ints(random.nextInt(5000), 0, letters.length)
              .map(index -> letters[index])
              .toArray();
      String text = new String(points, 0, points.length);
      assertEquals(
          text, encode(new TextCodec(points.length, Long.MAX_VALUE, DateFormats.NONE), text));
    }
  }

  @Test
  void aDateIsRenderedAsJavaUtilWouldInEveryZone() {
    TimeZone before = TimeZone.getDefault();
    try {
      for (String zone : new TreeSet<>(ZoneId.getAvailableZoneIds())) {
        TimeZone.setDefault(TimeZone.getTimeZone(zone));
        Codec codec =
            new DateTimeCodec(
                MysqlTypes.parse("datetime"),
                Dialect.MATRIXONE_4,
                DateFormats.NONE,
                second -> 0,
                false);
        for (int round = 0; round < 40; round++) {
          Moment moment =
              new Moment(
                  random.nextInt() * (round % 4 == 0 ? 25_000L : 2000L), Moment.Part.DATETIME);
          boolean onlyJulian =
              moment.toString().matches("(?!(0[48]|12|[2-9].|1[6-9]))\\d\\d00-02-29.*");
          assertEquals(onlyJulian ? "refused" : moment.toString(), encode(codec, moment), zone);
        }
      }
    } finally {
      TimeZone.setDefault(before);
    }
  }

  @Test
  void anyTextIsEncodedOrRefusedAndNeverThrows() {
    Codecs codecs = new Codecs(Dialect.MATRIXONE_4, false, DateFormats.NONE, second -> 0);
    String[] pieces = {
      "2022",
      "03",
      "1",
      "0",
      "99",
      "-",
      "/",
      ":",
      ".",
      ",",
      " ",
      "T",
      "Z",
      "+",
      "e",
      "E99999999999",
      "[",
      "]",
      "\"",
      "Mar",
      "PM",
      "年",
      "下午",
      "POINT(",
      ")",
      "Asia/Tokyo",
      "١"
    };
    for (String type :
        asList(
            "int",
            "decimal(9,2)",
            "double",
            "float",
            "bool",
            "bit(9)",
            "year",
            "date",
            "datetime(3)",
            "timestamp",
            "time",
            "json",
            "uuid",
            "vecf32(2)",
            "geometry")) {
      Codec codec = codecs.of(Column.of("v", MysqlTypes.parse(type)), false);
      for (int round = 0; round < 20_000; round++) {
        String text =
            random
                .ints(random.nextInt(9), 0, pieces.length)
                .mapToObj(index -> pieces[index])
                .collect(joining());
        String encoded = encode(codec, text);
        if (!encoded.equals("refused") && !type.startsWith("bit") && !type.equals("float")) {
          assertEquals(encoded, encode(codec, encoded), type + " " + text);
        }
      }
    }
  }

  @Test
  void aTimestampIsRefusedWhereSummerTimeWouldMoveIt() {
    LongToIntFunction losAngeles =
        second ->
            ZoneId.of("America/Los_Angeles")
                .getRules()
                .getOffset(Instant.ofEpochSecond(second))
                .getTotalSeconds();
    Codec codec =
        new DateTimeCodec(
            MysqlTypes.parse("timestamp"),
            Dialect.MATRIXONE_4,
            DateFormats.NONE,
            losAngeles,
            false);
    assertEquals(
        "2022-07-01 05:00:00|refused|refused|2022-11-06 01:30:00",
        Stream.of(
                "2022-07-01T12:00:00Z",
                "2022-03-13 02:30:00",
                "2022-11-06T09:30:00Z",
                "2022-11-06 01:30:00")
            .map(text -> encode(codec, text))
            .collect(joining("|")));
  }

  /** Slashes, and a comma before the fraction, take a date to the regular expressions. */
  @Test
  void usualDatesAndTimesEndAsOtherSpellingsDo() {
    Codecs codecs = new Codecs(Dialect.MATRIXONE_4, false, DateFormats.NONE, second -> 3600);
    for (String type : asList("date", "datetime", "datetime(6)", "timestamp(3)", "time(2)")) {
      Codec codec = codecs.of(Column.of("v", MysqlTypes.parse(type)), false);
      for (int round = 0; round < 5000; round++) {
        String day =
            String.format(
                Locale.ROOT,
                "%04d-%02d-%02d ",
                1960 + random.nextInt(99),
                random.nextInt(14),
                random.nextInt(33));
        String time =
            String.format(
                Locale.ROOT,
                "%02d:%02d:%02d.%d",
                random.nextInt(26),
                random.nextInt(62),
                random.nextInt(62),
                random.nextInt(1 << random.nextInt(30)));
        String text =
            type.startsWith("time(") ? time : day + time + (random.nextBoolean() ? "" : "+00:00");
        assertEquals(
            encode(codec, text.replace('-', '/').replace('.', ',')),
            encode(codec, text),
            type + " " + text);
      }
    }
  }
}
