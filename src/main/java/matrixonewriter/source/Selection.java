package matrixonewriter.source;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A query's select list. An expression that is wanted twice is read once. */
public final class Selection {
  private final List<String> expressions = new ArrayList<>();
  private final BitSet binary = new BitSet();

  /** Gives the expression's place in a row. */
  public int add(String expression, boolean givesBytes) {
    int place = expressions.indexOf(expression);
    if (place >= 0) {
      return place;
    }
    binary.set(expressions.size(), givesBytes);
    expressions.add(expression);
    return expressions.size() - 1;
  }

  public int size() {
    return expressions.size();
  }

  public boolean givesBytes(int place) {
    return binary.get(place);
  }

  public String sql() {
    return "SELECT " + String.join(", ", expressions);
  }
}
