package matrixonewriter.value;

import java.math.BigInteger;
import java.util.List;

/**
 * ENUM. A value travels as its position, because a bulk load trims labels and takes digits for a
 * position.
 */
final class EnumCodec extends LabelledCodec {

  EnumCodec(List<String> labels) {
    super(labels);
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    String text = Values.text(value);
    int index = labels.indexOf(text);
    if (index < 0) {
      BigInteger position = labels.asNumber(text);
      if (position == null
          || position.signum() == 0
          || position.compareTo(BigInteger.valueOf(labels.all.size())) > 0) {
        throw new Refusal("is none of the labels " + labels);
      }
      index = position.intValue() - 1;
    }
    out.putDigits(index + 1L, 1);
    return false;
  }

  @Override
  public boolean blankIsNull() {
    return labels.indexOf("") < 0;
  }
}
