package matrixonewriter;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A column type, with values and what each must come back as. */
final class TypeCase {
  final String type;
  String select = "v";
  boolean onlyMatrixOne;
  final List<Object[]> rows = new ArrayList<>();
  final List<String> stored = new ArrayList<>();
  final List<String> reasons = new ArrayList<>();

  TypeCase(String type) {
    this.type = type;
  }

  TypeCase stores(Object... givenAndStored) {
    for (int index = 0; index < givenAndStored.length; index += 2) {
      stored.add(rows.size() + "|" + givenAndStored[index + 1]);
      rows.add(new Object[] {rows.size(), givenAndStored[index]});
    }
    return this;
  }

  TypeCase keeps(Object... values) {
    Stream.of(values).forEach(value -> stores(value, value));
    return this;
  }

  TypeCase refuses(String reason, Object... values) {
    for (Object value : values) {
      reasons.add(reason);
      rows.add(new Object[] {rows.size(), value});
    }
    return this;
  }

  TypeCase readAs(String expression) {
    select = expression;
    return this;
  }

  TypeCase onMatrixOne() {
    onlyMatrixOne = true;
    return this;
  }

  @Override
  public String toString() {
    return type;
  }
}
