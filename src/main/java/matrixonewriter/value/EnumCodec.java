package matrixonewriter.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * ENUM. A value travels as its position, because a bulk load trims labels and takes digits for a
 * position.
 */
final class EnumCodec extends Codec {
  private final List<String> labels;
  private final Map<String, Integer> exact = new HashMap<>();
  private final Map<String, Integer> folded = new HashMap<>();

  EnumCodec(List<String> labels) {
    super(Binding.NUMBER);
    this.labels = labels;
    // A number is a position only where it could not be meant as a label.
    boolean positions = labels.stream().noneMatch(label -> label.trim().matches("[+-]?[\\d.]+"));
    for (int position = 1; position <= labels.size(); position++) {
      exact.putIfAbsent(labels.get(position - 1), position);
      folded.putIfAbsent(fold(labels.get(position - 1)), position);
      if (positions) {
        folded.put(Integer.toString(position), position);
      }
    }
  }

  private static String fold(String label) {
    return Values.trim(label).toLowerCase(Locale.ROOT);
  }

  @Override
  public void encode(Object value, FieldBuffer out) throws Refusal {
    String text = Values.text(value);
    Integer position = exact.containsKey(text) ? exact.get(text) : folded.get(fold(text));
    if (position == null) {
      throw new Refusal("is none of the labels " + Values.show(String.join(", ", labels)));
    }
    out.putDigits(position, 1);
  }

  /** An INSERT does the opposite: it takes a number for a label where one matches. */
  @Override
  public void bind(PreparedStatement statement, int index, byte @Nullable [] field)
      throws SQLException {
    statement.setString(
        index, field == null ? null : labels.get(Integer.parseInt(new String(field, UTF_8)) - 1));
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
