package matrixonewriter.verify;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberInput;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.UnaryOperator;
import matrixonewriter.value.Values;

/**
 * How values of one kind are compared. Each turns a server's text into bytes that are equal just
 * when the values are. Text that is not of the kind stays as it is, and so equals only itself.
 */
enum Canonicalizer implements UnaryOperator<byte[]> {
  /** Text and bytes. Letter case and outer spaces count, whatever the collation. */
  EXACT {
    @Override
    public byte[] apply(byte[] text) {
      return text;
    }
  },

  /** CHAR(n), which PostgreSQL pads with spaces and MySQL does not. */
  PADDED {
    @Override
    public byte[] apply(byte[] text) {
      int end = text.length;
      while (end > 0 && text[end - 1] == ' ') {
        end--;
      }
      return upTo(text, end);
    }
  },

  /** Integers, decimals and booleans. */
  NUMBER {
    @Override
    public byte[] apply(byte[] text) {
      int first = text.length > 1 && text[0] == '-' ? 1 : 0;
      boolean plain = text.length > 0 && (text[first] != '0' || text.length == 1);
      for (int at = first; plain && at < text.length; at++) {
        plain = text[at] == '.' || (text[at] >= '0' && text[at] <= '9');
      }
      return plain ? upTo(text, endWithoutZeroFraction(text, text.length)) : unusualNumber(text);
    }
  },

  FLOAT {
    @Override
    public byte[] apply(byte[] text) {
      return bits(text, true);
    }
  },

  DOUBLE {
    @Override
    public byte[] apply(byte[] text) {
      return bits(text, false);
    }
  },

  /** Dates, times and instants. Both sessions are in UTC, and a date equals its midnight. */
  TEMPORAL {
    @Override
    public byte[] apply(byte[] text) {
      int end = without("+00", text, without("+00:00", text, text.length));
      end = endWithoutZeroFraction(text, end);
      if (end > DATE_LENGTH && text[DATE_LENGTH] == 'T') {
        return apply(new String(text, 0, end, ISO_8859_1).replace('T', ' ').getBytes(ISO_8859_1));
      }
      return upTo(text, without(" 00:00:00", text, end));
    }
  },

  /** PostgreSQL's inet, where a single host is written with or without its mask. */
  ADDRESS {
    @Override
    public byte[] apply(byte[] text) {
      boolean version6 = new String(text, ISO_8859_1).contains(":");
      return upTo(text, without(version6 ? "/128" : "/32", text, text.length));
    }
  };

  private static final int DATE_LENGTH = "yyyy-MM-dd".length();

  /** No column holds a number with a longer exponent, and writing one out would take long. */
  private static final int MAX_SCALE = 20_000;

  private static byte[] upTo(byte[] text, int end) {
    return end == text.length ? text : Arrays.copyOf(text, end);
  }

  /** Where the text before {@code end} ends once this suffix, if it is there, is taken off. */
  private static int without(String suffix, byte[] text, int end) {
    int start = end - suffix.length();
    for (int at = suffix.length() - 1; at >= 0; at--) {
      if (start < 0 || text[start + at] != suffix.charAt(at)) {
        return end;
      }
    }
    return start;
  }

  private static int endWithoutZeroFraction(byte[] text, int end) {
    int point = end - 1;
    while (point >= 0 && text[point] >= '0' && text[point] <= '9') {
      point--;
    }
    if (point < 0 || text[point] != '.') {
      return end;
    }
    int last = end - 1;
    while (text[last] == '0') {
      last--;
    }
    return last == point ? point : last + 1;
  }

  private static byte[] unusualNumber(byte[] text) {
    String spelt = new String(text, ISO_8859_1);
    if (spelt.equals("t") || spelt.equals("true")) {
      return new byte[] {'1'};
    }
    if (spelt.equals("f") || spelt.equals("false")) {
      return new byte[] {'0'};
    }
    try {
      BigDecimal number = new BigDecimal(spelt).stripTrailingZeros();
      return Math.abs((long) number.scale()) > MAX_SCALE
          ? text
          : number.toPlainString().getBytes(UTF_8);
    } catch (NumberFormatException e) {
      return text;
    }
  }

  private static byte[] bits(byte[] text, boolean single) {
    try {
      String digits = Values.latin1(text, 0, text.length);
      double number =
          single ? NumberInput.parseFloat(digits, true) : NumberInput.parseDouble(digits, true);
      // Adding zero makes -0 into 0, which is how SQL compares them.
      return ByteBuffer.allocate(Double.BYTES).putDouble(number + 0.0).array();
    } catch (NumberFormatException e) {
      return text;
    }
  }
}
