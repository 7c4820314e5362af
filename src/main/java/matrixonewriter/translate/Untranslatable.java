package matrixonewriter.translate;

/** Some SQL has no sure equivalent in the target. The message follows its subject: "it uses X". */
public final class Untranslatable extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public Untranslatable(String why) {
    super(why, null, false, false);
  }

  public static Untranslatable uses(String what) {
    return new Untranslatable("it uses " + what);
  }

  public String reason() {
    return String.valueOf(getMessage());
  }
}
