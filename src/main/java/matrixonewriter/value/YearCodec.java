package matrixonewriter.value;

/** YEAR. Two digits are refused: the server would guess their century. */
final class YearCodec extends Codec {
  private static final int FIRST = 1901;
  private static final int LAST = 2155;
  private static final ExactNumberCodec WHOLE = ExactNumberCodec.decimal(400, 0, false);

  YearCodec() {
    super(Binding.NUMBER);
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    // Some drivers give a YEAR as its first of January.
    boolean newYear =
        value instanceof Moment && ((Moment) value).format("MMddHHmmssSSS").equals("0101000000000");
    double year = WHOLE.fit(newYear ? ((Moment) value).format("yyyy") : value, out).doubleValue();
    if (year != 0 && (year < FIRST || year > LAST)) {
      throw new Refusal("is outside the range " + FIRST + " to " + LAST);
    }
    out.putDigits((long) year, 4);
    return false;
  }

  @Override
  public String comparedAs() {
    return "UNSIGNED";
  }
}
