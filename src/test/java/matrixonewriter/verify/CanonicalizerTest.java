package matrixonewriter.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two spellings compare as equal just when they are the same value. */
class CanonicalizerTest {
  private static boolean equal(
      UnaryOperator<byte[]> canonicalizer,
      String text,
      UnaryOperator<byte[]> otherCanonicalizer,
      String other) {
    return Arrays.equals(
        canonicalizer.apply(text.getBytes(UTF_8)), otherCanonicalizer.apply(other.getBytes(UTF_8)));
  }

  @ParameterizedTest
  @CsvSource({
    "EXACT, a, A, false",
    "EXACT, 'a ', a, false",
    "PADDED, 'a  ', a, true",
    "PADDED, ' a', a, false",
    "NUMBER, 00042, 42.000, true",
    "NUMBER, 100, 1, false",
    "NUMBER, -0.00, 0, true",
    "NUMBER, t, 1, true",
    "NUMBER, NaN, 0, false",
    "NUMBER, '', 0, false",
    "FLOAT, 0.1, 0.10000000149011612, true",
    "FLOAT, 1.2345678, 1.23457, false",
    "DOUBLE, 0.1, 0.10000000149011612, false",
    "DOUBLE, 1e+20, 100000000000000000000, true",
    "TEMPORAL, 2024-03-10 02:30:00.5+00, 2024-03-10 02:30:00.500000, true",
    "TEMPORAL, 2024-03-10T00:00:00+00:00, 2024-03-10, true",
    "TEMPORAL, 2024-03-10 02:30:00.000001, 2024-03-10 02:30:00, false",
    "TEMPORAL, 0044-03-15 BC, 0044-03-15, false",
    "TEMPORAL, -36:00:00.000, -36:00:00, true",
    "ADDRESS, 10.0.0.1, 10.0.0.1/32, true",
    "ADDRESS, 2001:db8::, 2001:db8::/32, false"
  })
  void scalars(Canonicalizer canonicalizer, String one, String other, boolean expected) {
    assertEquals(expected, equal(canonicalizer, one, canonicalizer, other));
  }

  @Test
  void numbersAreEqualJustWhenBigDecimalSaysSo() {
    Random random = new Random(5);
    for (int round = 0; round < 100_000; round++) {
      BigDecimal[] pair = new BigDecimal[2];
      Arrays.setAll(
          pair,
          index ->
              BigDecimal.valueOf(
                  (random.nextInt(5) - 2) * (long) Math.pow(10, random.nextInt(4)),
                  random.nextInt(6) - 2));
      assertEquals(
          pair[0].compareTo(pair[1]) == 0,
          equal(
              Canonicalizer.NUMBER,
              pair[0].toPlainString(),
              Canonicalizer.NUMBER,
              pair[1].toString()),
          Arrays.toString(pair));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"a\":1.50,\"b\":\"\\u540d\"} | { \"b\": \"名\", \"a\": 15e-1 } | true",
        "[1,2] | [2,1] | false",
        "[1] | [\"1\"] | false",
        "[null] | [\"null\"] | false",
        "[[1],2] | [[1,2]] | false",
        "{\"a\":1,\"a\":2} | {\"a\":2} | false",
        "9007199254740993 | 9007199254740992 | false",
        "{oops | {oops | true",
        "1 2 | 1 | false"
      })
  void documents(String one, String other, boolean expected) {
    assertEquals(
        expected, equal(JsonCanonicalizer.DOCUMENT, one, JsonCanonicalizer.DOCUMENT, other));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "NUMBER | {{1.50,NULL},{3,4}} | [[1.5,null],[3,4]] | true",
        "NUMBER | {t,f} | [true,false] | true",
        "NUMBER | {} | [] | true",
        "NUMBER | [0:1]={1,2} | [1,2] | false",
        "DOUBLE | {1e+20,NaN} | [100000000000000000000,\"NaN\"] | true",
        "EXACT | {\"a,\\\"b}\",\"\",\"NULL\",[c} | [\"a,\\\"b}\",\"\",\"NULL\",\"[c\"] | true",
        "EXACT | {NULL} | [\"NULL\"] | false",
        "TEMPORAL | {\"2024-03-10 02:30:00+00\"} | [\"2024-03-10T02:30:00+00:00\"] | true"
      })
  void arrays(Canonicalizer element, String literal, String json, boolean expected) {
    assertEquals(
        expected,
        equal(new ArrayCanonicalizer(element), literal, new JsonCanonicalizer(element), json));
  }
}
