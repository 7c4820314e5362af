package matrixonewriter.value;

/** A value does not fit its column. The message follows the value, as in "is not a number". */
public final class Refusal extends Exception {
  private static final long serialVersionUID = 1L;

  public Refusal(String problem) {
    // Bad rows can be many, and where they were noticed tells nothing.
    super(problem, null, false, false);
  }
}
