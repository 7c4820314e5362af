package matrixonewriter.value;

import java.math.BigDecimal;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** Reads numbers as people write them. */
final class Numbers {
  static final long[] POWERS_OF_TEN =
      LongStream.iterate(1, power -> power * 10).limit(19).toArray();

  private static final String NO_NUMBER = "is not a finite number";

  /** The longest double, written out in full, has about 1,100 characters. */
  private static final int MAX_LENGTH = 2000;

  /** No column reaches 1E400 or tells 1E-400 from zero. */
  private static final int MAX_EXPONENT = 400;

  /** A number whose decimal mark is a point, perhaps with one kind of mark between thousands. */
  private static final Pattern WITH_POINT =
      Pattern.compile(
          "[+-]?(?:[1-9]\\d{0,2}([,'’\\h])\\d{3}(?:\\1\\d{3})*+|\\d*)(?:\\.\\d*)?(?:[eE][+-]?\\d+)?");

  private static final Pattern GROUP_MARK = Pattern.compile("[,'’\\h]");

  private Numbers() {}

  /** The exact number. Its exponent is small enough for any arithmetic to be quick. */
  static BigDecimal parse(Object value) throws Refusal {
    if (value instanceof Moment) {
      throw new Refusal("is a date, not a number");
    }
    String text = tidy(value);
    if (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) {
      return Boolean.parseBoolean(text) ? BigDecimal.ONE : BigDecimal.ZERO;
    }
    BigDecimal number = parseSpelling(text);
    long exponent = (long) number.precision() - number.scale();
    if (number.signum() == 0) {
      return BigDecimal.ZERO;
    }
    if (exponent > MAX_EXPONENT) {
      throw new Refusal("is beyond 1E+" + MAX_EXPONENT + ", far out of any column's range");
    }
    if (exponent < -MAX_EXPONENT) {
      throw new Refusal("is below 1E-" + MAX_EXPONENT + ", too small for any column");
    }
    return number;
  }

  /** Respells text whose decimal mark is a comma, so that {@link #parse} reads the same number. */
  static String fromDecimalComma(Object value) throws Refusal {
    String text = tidy(value);
    String swapped = swapMarks(text);
    if (swapped.indexOf(',') >= 0 && !isNumber(swapped) && isNumber(text)) {
      throw new Refusal("has a decimal point, but decimalSeparator is \",\"");
    }
    return swapped;
  }

  private static String tidy(Object value) throws Refusal {
    String text = Values.trim(Values.text(value));
    if (text.length() > MAX_LENGTH) {
      throw new Refusal("is longer than the " + MAX_LENGTH + " characters that a number may have");
    }
    return text.replace('−', '-').replace('－', '-').replace('．', '.');
  }

  private static BigDecimal parseSpelling(String text) throws Refusal {
    boolean grouped = GROUP_MARK.matcher(text).find();
    if ((grouped || text.indexOf('.') != text.lastIndexOf('.')) && !isNumber(text)) {
      throw new Refusal(
          isNumber(swapMarks(text))
              ? "is a number only if the comma is the decimal mark; if it is, set decimalSeparator to \",\""
              : NO_NUMBER);
    }
    try {
      return new BigDecimal(grouped ? GROUP_MARK.matcher(text).replaceAll("") : text);
    } catch (NumberFormatException e) {
      throw new Refusal(NO_NUMBER);
    }
  }

  private static boolean isNumber(String text) {
    return WITH_POINT.matcher(text).matches() && text.chars().anyMatch(Character::isDigit);
  }

  private static String swapMarks(String text) {
    char[] letters = text.toCharArray();
    for (int at = 0; at < letters.length; at++) {
      letters[at] = letters[at] == ',' ? '.' : letters[at] == '.' ? ',' : letters[at];
    }
    return new String(letters);
  }

  /** The place of the first character from {@code from} on that is no digit. */
  static int skipDigits(String text, int from, int to) {
    int at = from;
    while (at < to && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
      at++;
    }
    return at;
  }
}
