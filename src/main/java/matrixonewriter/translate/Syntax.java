package matrixonewriter.translate;

import java.util.List;

/** What is particular to one engine's SQL. Each method may throw {@link Untranslatable}. */
public interface Syntax {
  /**
   * The SQL, as the engine's catalog prints it, with a mask for each string, name and type that the
   * parser might misread.
   */
  String mask(String sql, Masks masks);

  /** {@code function} is in lower case, with its schema if the catalog prints one. */
  Term call(String function, List<Term> arguments);

  Term cast(Term operand, String type);

  /** For the operators +, -, *, /, DIV, % and ||. */
  Term operate(Term left, String operator, Term right);
}
