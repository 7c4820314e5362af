package matrixonewriter.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.Collections.emptyMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import matrixonewriter.schema.Column;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.server.Dialect;

/** Runs codecs with no server. */
final class Encoding {
  private Encoding() {}

  static Column column(String type) {
    return Column.of("v", MysqlTypes.parse(type));
  }

  /** The codecs of a session at +08:00. */
  static Codecs codecs(Dialect dialect, boolean decimalComma, String... formats) {
    return new Codecs(
        dialect, decimalComma, new DateFormats(emptyMap(), asList(formats)), second -> 8 * 3600);
  }

  static Codec codec(String type, String... formats) {
    return codecs(Dialect.MATRIXONE_4, false, formats).of(column(type), false);
  }

  /** The field, followed by " rounded" if it was; or "refused: " and the reason. */
  static String outcome(Codec codec, Object value) {
    FieldBuffer buffer = new FieldBuffer();
    try {
      if (codec.encode(value, buffer)) {
        FieldBuffer again = new FieldBuffer();
        codec.encode(value, again);
        assertEquals(
            value instanceof byte[] ? new String((byte[]) value, UTF_8) : value.toString(),
            field(again),
            "a field that is said to be unchanged");
      }
    } catch (Refusal e) {
      assertFalse(buffer.takeRounded());
      return "refused: " + e.getMessage();
    }
    return field(buffer) + (buffer.takeRounded() ? " rounded" : "");
  }

  /** The field, or "refused". */
  static String encode(Codec codec, Object value) {
    return outcome(codec, value).replaceFirst("(?s)^(refused): .*| rounded$", "$1");
  }

  static String stored(Codec codec, String text) throws Refusal {
    FieldBuffer buffer = new FieldBuffer();
    codec.encodeStored(text.getBytes(UTF_8), buffer);
    return field(buffer);
  }

  private static String field(FieldBuffer buffer) {
    buffer.put(',');
    assertEquals(buffer.size() - 1, buffer.fieldEnd(0));
    return new String(buffer.field(0, buffer.size() - 1), UTF_8);
  }

  /** An expectation that starts with "!" is part of a refusal's reason. */
  static void assertOutcome(String expected, Codec codec, Object value) {
    String outcome = outcome(codec, value);
    if (expected.startsWith("!")) {
      assertTrue(outcome.startsWith("refused") && outcome.contains(expected.substring(1)), outcome);
    } else {
      assertEquals(expected, outcome);
    }
  }
}
