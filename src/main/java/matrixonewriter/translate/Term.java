package matrixonewriter.translate;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.joining;

import java.util.List;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.server.Sql;
import org.jspecify.annotations.Nullable;

/** An expression in the target's SQL. */
public final class Term {
  public final String sql;

  /** {@link TypeKind#OTHER} where it is not known. */
  public final TypeKind kind;

  /** Whether every server gives the same value for it: it only adds, multiplies or joins text. */
  public final boolean portable;

  /** The value, where it is a string literal. */
  public final @Nullable String text;

  private Term(String sql, TypeKind kind, boolean portable, @Nullable String text) {
    this.sql = sql;
    this.kind = kind;
    this.portable = portable;
    this.text = text;
  }

  public static Term of(String sql, TypeKind kind) {
    return new Term(sql, kind, false, null);
  }

  /** It is portable if all of its operands are. */
  public static Term portable(String sql, TypeKind kind, List<Term> operands) {
    return new Term(sql, kind, operands.stream().allMatch(operand -> operand.portable), null);
  }

  public static Term literal(String text) {
    return new Term(Sql.literal(text), TypeKind.TEXT, true, text);
  }

  public static Term call(String function, TypeKind kind, List<Term> arguments) {
    String sql = function + "(" + list(arguments) + ")";
    return function.matches("(?i)concat|coalesce|ifnull")
        ? portable(sql, kind, arguments)
        : of(sql, kind);
  }

  static String list(List<Term> terms) {
    return terms.stream().map(term -> term.sql).collect(joining(", "));
  }

  /** The same SQL, taken for a value of another kind. */
  public Term as(TypeKind other) {
    return new Term(sql, other, portable, text);
  }

  Term bracketed() {
    return new Term("(" + sql + ")", kind, portable, text);
  }

  public boolean is(TypeKind... kinds) {
    return asList(kinds).contains(kind);
  }
}
