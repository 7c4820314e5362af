package matrixonewriter.value;

import static matrixonewriter.value.Encoding.assertOutcome;
import static matrixonewriter.value.Encoding.codec;
import static matrixonewriter.value.Encoding.codecs;
import static matrixonewriter.value.Encoding.column;
import static matrixonewriter.value.Encoding.outcome;
import static matrixonewriter.value.Encoding.stored;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.Random;
import matrixonewriter.server.Dialect;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job reads all number text by one convention, and marks what it rounds. */
class NumberTextTest {
  private static final Codecs COMMA = codecs(Dialect.MATRIXONE_4, true);

  private static Codec withComma(String type) {
    return COMMA.of(column(type), false);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "12.000 | 12.00 | 12000.00",
        "1,234 | 1234.00 | 1.23 rounded",
        "1.234,56 | !decimalSeparator | 1234.56",
        "1,234.56 | 1234.56 | !decimalSeparator",
        "12,50 | !decimalSeparator | 12.50",
        "0,500 | !decimalSeparator | 0.50",
        "0.500 | 0.50 | !decimalSeparator",
        "1 234,5 | !decimalSeparator | 1234.50",
        "1'234.5 | 1234.50 | !decimalSeparator",
        "1.234.567 | !decimalSeparator | 1234567.00",
        "2,5E+3 | !decimalSeparator | 2500.00",
        "1,234 567 | !not a finite | !not a finite",
        "1.2.3 | !not a finite | !not a finite",
        "\\N | !nullFormat | !nullFormat",
        "-7 | -7.00 | -7.00"
      })
  void textIsReadByTheJobsSeparator(String text, String byPoint, String byComma) {
    assertOutcome(byPoint, codec("decimal(14,2)"), text);
    assertOutcome(byComma, withComma("decimal(14,2)"), text);
  }

  @Test
  void whatTheJdkFormatsIsReadBackByItsOwnConvention() {
    Random random = new Random(2);
    Codec point = codec("decimal(30,2)");
    Codec comma = withComma("decimal(30,2)");
    for (int round = 0; round < 5000; round++) {
      BigDecimal number = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), 2);
      String format = random.nextBoolean() ? "%,.2f" : "%.2f";
      String english = String.format(Locale.US, format, number);
      String german = String.format(Locale.GERMANY, format, number);
      assertOutcome(number.toPlainString(), point, english);
      assertOutcome(number.toPlainString(), comma, german);
      assertOutcome(number.toPlainString(), comma, String.format(Locale.FRANCE, format, number));
      assertOutcome("!decimalSeparator", point, german);
      assertOutcome("!decimalSeparator", comma, english);
    }
  }

  @Test
  void theSeparatorAppliesToTheJobsTextAlone() throws Refusal {
    assertOutcome("7.25", withComma("decimal(9,2)"), Decimal.of("7.250"));
    assertOutcome("!finite", withComma("double"), Decimal.of("NaN"));
    assertOutcome("1.0E10", withComma("varchar(9)"), Decimal.of("1.0E10"));
    assertOutcome("1,5", withComma("varchar(9)"), "1,5");
    assertOutcome("[1.5,2]", withComma("vecf32(2)"), "[1.5,2]");
    assertEquals("1.500", stored(withComma("decimal(9,3)"), "1.500"));
    assertEquals("1.500", outcome(COMMA.ofDefault(column("decimal(9,3)")), "1.500"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "decimal(38,0) | 0.4 | 0 rounded",
        "int | 12.000 | 12",
        "int | 4.5e0 | 5 rounded",
        "tinyint | 127.5 | !range",
        "year | 2024.2 | 2024 rounded",
        "float(7,2) | 1.255 | 1.26 rounded",
        "float | 0.1234567890123 | 0.1234567890123",
        "time | 10:00:00.4 | 10:00:00 rounded",
        "time(6) | 10:00:00.00000000001 | 10:00:00 rounded",
        "datetime(3) | 2022-03-21 10:00:00.120000000 | 2022-03-21 10:00:00.120000",
        "datetime(6) | 2022-03-21 10:00:00.000000001 | 2022-03-21 10:00:00 rounded",
        "date | 2022-03-21 00:00:00 | 2022-03-21",
        "date | 1960-03-21 23:59:59.9999999 | 1960-03-21 rounded"
      })
  void aLossIsMarked(String type, String text, String expected) {
    assertOutcome(expected, codec(type), text);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int | true",
        "date | true",
        "timestamp | true",
        "time | true",
        "json | true",
        "uuid | true",
        "vecf32(2) | true",
        "enum('a') | true",
        "point | true",
        "enum('','a') | false",
        "set('a') | false",
        "text | false",
        "varbinary(2) | false"
      })
  void aBlankIsNullWhereItIsNoValue(String type, boolean isNull) {
    assertEquals(isNull, codec(type).blankIsNull());
  }
}
