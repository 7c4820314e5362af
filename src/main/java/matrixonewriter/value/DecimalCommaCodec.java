package matrixonewriter.value;

import org.jspecify.annotations.Nullable;

/** A numeric column in a job whose text has a decimal comma, as in 1.234,56. */
final class DecimalCommaCodec extends Codec {
  private final Codec withPoint;

  DecimalCommaCodec(Codec withPoint) {
    super(withPoint.binding);
    this.withPoint = withPoint;
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    boolean text = value instanceof String || (value instanceof byte[] && !withPoint.takesBytes());
    withPoint.write(text ? Numbers.fromDecimalComma(value) : value, out);
    return false;
  }

  @Override
  public void encodeStored(byte[] stored, FieldBuffer out) throws Refusal {
    withPoint.encodeStored(stored, out);
  }

  @Override
  public boolean leavesJudgingToServer() {
    return withPoint.leavesJudgingToServer();
  }

  @Override
  public @Nullable String comparedAs() {
    return withPoint.comparedAs();
  }

  @Override
  public boolean sorts() {
    return withPoint.sorts();
  }
}
