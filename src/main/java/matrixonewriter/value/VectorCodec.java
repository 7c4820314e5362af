package matrixonewriter.value;

/** VECF32 and VECF64, from text such as [1, 2.5, -3]. */
final class VectorCodec extends Codec {
  /** What the catalog gives for a vector declared without a size. */
  private static final int ANY_SIZE = 65_535;

  private final int dimensions;
  private final FloatCodec element;

  VectorCodec(int dimensions, Binding precision) {
    super(Binding.TEXT);
    this.dimensions = dimensions < 1 ? ANY_SIZE : dimensions;
    element = new FloatCodec(precision, false, null);
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    String text = Values.trim(Values.text(value));
    if (!text.startsWith("[") || !text.endsWith("]")) {
      throw new Refusal("is not a vector such as [1, 2.5]");
    }
    out.put('"');
    int count = 0;
    for (int from = 1; from < text.length() && count <= dimensions; count++) {
      int comma = text.indexOf(',', from);
      int to = comma < 0 ? text.length() - 1 : comma;
      out.put(count == 0 ? '[' : ',');
      try {
        element.encode(text, text.charAt(from) == ' ' ? from + 1 : from, to, out);
      } catch (Refusal e) {
        throw new Refusal("has an element that " + e.getMessage());
      }
      from = to + 1;
    }
    if (count > dimensions || (count < dimensions && dimensions != ANY_SIZE)) {
      throw new Refusal("does not have " + dimensions + " elements");
    }
    out.put(']');
    out.put('"');
    return false;
  }
}
