package matrixonewriter.value;

import static matrixonewriter.value.Encoding.assertOutcome;
import static matrixonewriter.value.Encoding.codec;
import static matrixonewriter.value.Encoding.codecs;
import static matrixonewriter.value.Encoding.column;
import static matrixonewriter.value.Encoding.stored;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Random;
import java.util.TimeZone;
import matrixonewriter.server.Dialect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Dates as people and jobs spell them, in a session at +08:00. */
class DateTextTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "2024/7/1 下午 3:04 | 2024-07-01 15:04:00",
        "2024/7/1 上午12:04:05 | 2024-07-01 00:04:05",
        "2024/7/1 3:04 下午 | 2024-07-01 15:04:00",
        "2024年7月1日下午3时04分 | 2024-07-01 15:04:00",
        "2024-07-01 12:00 PM AMERICA/NEW_YORK | 2024-07-02 00:00:00",
        "2024-07-01T12:00 Zulu/Time | !time zone",
        "2024-07-01T12:00+09:00[Asia/Tokyo] | 2024-07-01 11:00:00",
        "2024-07-01T12:00Z[UTC] | 2024-07-01 20:00:00",
        "2022-11-06T01:30-07:00[America/Los_Angeles] | 2022-11-06 16:30:00",
        "2022-11-06 01:30 America/Los_Angeles | !repeats",
        "2022-03-13 02:30 America/Los_Angeles | !skips",
        "2024-07-01 12:00 CST | !not a date",
        "9999-12-31 23:59:59.9999999 | 9999-12-31 23:59:59.999999 rounded",
        "NULL | !nullFormat"
      })
  void builtInSpellings(String text, String expected) {
    assertOutcome(expected, codec("datetime(6)"), text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "dd/MM/yyyy HH:mm:ss.SSSSSS | 21/03/2022 10:00:00.000123 | 2022-03-21 10:00:00.000123",
        "dd/MM/yyyy HH:mm:ss.SSS | 21/03/2022 10:00:00.5 | 2022-03-21 10:00:00.500000",
        "dd/MM/yyyy | 03/04/22 | !four-digit",
        "dd/MM/yyyy | 3/4/2022 | 2022-04-03 00:00:00",
        "dd/MM/yyyy | 03/25/2022 | !dd/MM/yyyy",
        "dd/MM/yyyy | 30/02/2022 | !dd/MM/yyyy",
        "dd/MM/yyyy | 2022-03-04 | 2022-03-04 00:00:00",
        "dd/MM/yy | 03/04/22 | 2022-04-03 00:00:00",
        "yyyy-dd-MM | 2022-03-04 | 2022-04-03 00:00:00",
        "yyyy-dd-MM | 2022-3-4 | 2022-04-03 00:00:00",
        "yyyy-mm-dd | 2022-03-04 | 2022-03-04 00:00:00",
        "yyyy-MM | 2022-03 | 2022-03-01 00:00:00",
        "dd.MM.yyyy hh:mm | 03.04.2022 12:30 | 2022-04-03 12:30:00",
        "dd.MM.yyyy a h:mm | 03.04.2022 下午 1:30 | 2022-04-03 13:30:00",
        "dd.MM.yyyy HH:mm Z | 03.04.2022 10:00 GMT+09:00 | 2022-04-03 09:00:00",
        "dd.MM.yyyy HH:mmX | 03.04.2022 10:00+0530 | 2022-04-03 12:30:00",
        "EEE MMM dd HH:mm:ss zzz yyyy | Mon Mar 21 10:00:00 UTC 2022 | 2022-03-21 18:00:00",
        "EEE MMM dd HH:mm:ss zzz yyyy | Mon Mar 21 10:00:00 CST 2022 | !not a date"
      })
  void declaredFormats(String format, String text, String expected) {
    assertOutcome(expected, codec("datetime(6)", format), text);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ddMMyyyyHHmmssSSS",
        "yyyy-dd-MM'T'HH:mm:ss,SSS",
        "EEEE, d MMMM yyyy 'o''clock' h:mm:ss.SSSSSS a",
        "yyyy年M月d日 H时m分s秒SSS",
        "yyyy-DDD HH:mm:ss:SSS"
      })
  void aDeclaredFormatReadsWhatItWrites(String format) {
    Random random = new Random(3);
    Codec declared = codec("datetime(6)", format);
    Codec builtIn = codec("datetime(6)");
    for (int round = 0; round < 2000; round++) {
      LocalDateTime clock =
          LocalDateTime.ofEpochSecond(
              random.nextInt() * 20L, random.nextInt(1000) * 1_000_000, ZoneOffset.UTC);
      assertOutcome(
          Encoding.outcome(builtIn, clock.toString()),
          declared,
          DateTimeFormatter.ofPattern(format, Locale.ENGLISH).format(clock));
    }
  }

  @Test
  void theServersOwnTextIsNotReadByADeclaredFormat() throws Refusal {
    Codecs codecs = codecs(Dialect.MATRIXONE_4, false, "yyyy-dd-MM");
    assertEquals("2022-03-04", stored(codecs.of(column("date"), true), "2022-03-04"));
    assertOutcome("2022-03-04", codecs.ofDefault(column("date")), "2022-03-04");
  }

  @ParameterizedTest
  @CsvSource({
    "MATRIXONE_3, 1960-01-01 00:00:00, 1960-01-01 00:00:00",
    "MATRIXONE_4, 1970-01-01 08:00:00, !range",
    "MATRIXONE_4, 1970-01-01 08:00:01, 1970-01-01 08:00:01",
    "MATRIXONE_4, 9999-12-31 23:59:59, 9999-12-31 23:59:59",
    "MYSQL_8, 1960-01-01 00:00:00, !range",
    "MYSQL_8, 2038-01-19 11:14:07, 2038-01-19 11:14:07",
    "MYSQL_8, 2038-01-19 11:14:07.5, !range"
  })
  void aTimestampStaysWithinTheServersRange(Dialect dialect, String text, String expected) {
    assertOutcome(expected, codecs(dialect, false).of(column("timestamp"), false), text);
  }

  @Test
  void anInstantMovesOnlyIntoATimestamp() {
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/New_York"));
    try {
      Moment instant =
          new Moment(Instant.parse("2024-07-01T02:00:00Z").toEpochMilli(), Moment.Part.INSTANT);
      assertEquals("2024-06-30 22:00:00-04:00", instant.toString());
      assertOutcome("2024-07-01 10:00:00", codec("timestamp"), instant);
      assertOutcome("2024-07-01 10:00:00", codec("timestamp"), instant.toString());
      assertOutcome("2024-06-30 22:00:00", codec("datetime"), instant);
      assertOutcome("2024-06-30 22:00:00", codec("text"), instant);
      assertOutcome("2024-06-30 rounded", codec("date"), instant);
    } finally {
      TimeZone.setDefault(before);
    }
  }
}
