package matrixonewriter.value;

import java.math.BigInteger;
import java.util.List;

/**
 * SET. A value travels as its bit mask, which is the only form that MatrixOne's bulk load takes.
 */
final class SetCodec extends LabelledCodec {

  SetCodec(List<String> labels) {
    super(labels);
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    String text = Values.text(value);
    BigInteger given = labels.asNumber(text);
    if (given != null && given.bitLength() > labels.all.size()) {
      throw new Refusal("is a bit mask with more bits than the labels " + labels);
    }
    out.putAscii(Long.toUnsignedString(given == null ? mask(text) : given.longValue()));
    return false;
  }

  private long mask(String text) throws Refusal {
    if (Values.isBlank(text)) {
      return 0;
    }
    long mask = 0;
    for (String member : text.split(",", -1)) {
      int index = labels.indexOf(member);
      if (index < 0) {
        throw new Refusal("has a member that is none of the labels " + labels);
      }
      mask |= 1L << index;
    }
    return mask;
  }

  /** If so, a server that is given the mask as text may take it for that label. */
  boolean hasNumberForLabel() {
    return labels.hasNumber;
  }

  /** The empty string is the empty set. */
  @Override
  public boolean blankIsNull() {
    return false;
  }
}
