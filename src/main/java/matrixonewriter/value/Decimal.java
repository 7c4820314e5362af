package matrixonewriter.value;

import java.math.BigDecimal;

/**
 * A number that its reader has already read, as DataX does for a column of type double. It differs
 * from text in that {@code decimalSeparator} does not apply to it.
 */
public final class Decimal extends BigDecimal {
  private static final long serialVersionUID = 1L;

  /** As the reader spelt it, which is what a text column stores. */
  final String text;

  private Decimal(String text) {
    super(text);
    this.text = text;
  }

  /** NaN and the infinities stay text, which no separator can change. */
  public static Object of(String text) {
    try {
      return new Decimal(text);
    } catch (NumberFormatException e) {
      return text;
    }
  }
}
