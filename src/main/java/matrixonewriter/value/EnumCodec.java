package matrixonewriter.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * ENUM. A value travels as its position, because a bulk load trims labels and takes digits for a
 * position.
 */
final class EnumCodec extends Codec {
  private final Labels labels;

  EnumCodec(List<String> labels) {
    super(Binding.NUMBER);
    this.labels = new Labels(labels);
  }

  @Override
  void write(Object value, FieldBuffer out) throws Refusal {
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
  }

  @Override
  public boolean blankIsNull() {
    return labels.indexOf("") < 0;
  }

  /** An INSERT does the opposite: it takes a number for a label where one matches. */
  @Override
  public void bind(PreparedStatement statement, int index, byte @Nullable [] field)
      throws SQLException {
    statement.setString(
        index,
        field == null ? null : labels.all.get(Integer.parseInt(new String(field, UTF_8)) - 1));
  }

  @Override
  public boolean isNumeric() {
    return false;
  }

  @Override
  public String comparedAs() {
    return "UNSIGNED";
  }

  @Override
  public void encodeStored(byte[] stored, FieldBuffer out) {
    out.put(stored, 0, stored.length);
  }
}
