package matrixonewriter.translate;

import static matrixonewriter.schema.TypeKind.ARRAY;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.GEOMETRY;
import static matrixonewriter.schema.TypeKind.JSON;
import static matrixonewriter.schema.TypeKind.NETWORK_ADDRESS;

import java.util.List;
import java.util.Locale;
import matrixonewriter.schema.TypeKind;
import net.sf.jsqlparser.expression.ArrayConstructor;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.Parenthesis;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ExistsExpression;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.IsBooleanExpression;
import net.sf.jsqlparser.expression.operators.relational.IsDistinctExpression;
import net.sf.jsqlparser.expression.operators.relational.IsNullExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.expression.operators.relational.RegExpMatchOperator;
import org.jspecify.annotations.Nullable;

/** Translates what is true or false. */
final class Conditions {
  private final Expressions expressions;

  Conditions(Expressions expressions) {
    this.expressions = expressions;
  }

  /** Null for any other kind of expression. */
  @Nullable Term of(Expression node) {
    String sql = node instanceof BinaryExpression ? binary((BinaryExpression) node) : test(node);
    return sql == null ? null : Term.of(sql, TypeKind.BOOLEAN);
  }

  private String sql(Expression node) {
    return expressions.of(node).sql;
  }

  /** The copy holds an array or a document as JSON, which compares by other rules. */
  private String compared(Expression node) {
    Term term = expressions.of(node);
    if (term.is(ARRAY, JSON, GEOMETRY, NETWORK_ADDRESS)) {
      throw Untranslatable.uses("a comparison of " + term.sql);
    }
    return term.sql;
  }

  /** PostgreSQL orders an enumeration by its labels' places, and the target by their text. */
  private String ordered(Expression node) {
    if (expressions.of(node).is(ENUM)) {
      throw Untranslatable.uses("the order of an enumeration");
    }
    return compared(node);
  }

  private static String not(boolean negated) {
    return negated ? "NOT " : "";
  }

  private @Nullable String test(Expression node) {
    if (node instanceof IsNullExpression) {
      IsNullExpression test = (IsNullExpression) node;
      return sql(test.getLeftExpression()) + " IS " + not(test.isNot()) + "NULL";
    }
    if (node instanceof IsBooleanExpression) {
      IsBooleanExpression test = (IsBooleanExpression) node;
      return sql(test.getLeftExpression()) + " IS " + not(test.isNot()) + test.isTrue();
    }
    if (node instanceof Between) {
      Between range = (Between) node;
      return ordered(range.getLeftExpression())
          + " "
          + not(range.isNot())
          + "BETWEEN "
          + sql(range.getBetweenExpressionStart())
          + " AND "
          + sql(range.getBetweenExpressionEnd());
    }
    if (node instanceof InExpression) {
      InExpression among = (InExpression) node;
      return compared(among.getLeftExpression())
          + " "
          + not(among.isNot())
          + "IN "
          + sql(among.getRightExpression());
    }
    if (node instanceof ExistsExpression) {
      ExistsExpression exists = (ExistsExpression) node;
      return not(exists.isNot()) + "EXISTS " + sql(exists.getRightExpression());
    }
    return null;
  }

  private @Nullable String binary(BinaryExpression node) {
    Expression left = node.getLeftExpression();
    Expression right = node.getRightExpression();
    String operator = node.getStringExpression().trim().toUpperCase(Locale.ROOT);
    if (node instanceof IsDistinctExpression) {
      return "("
          + not(!((IsDistinctExpression) node).isNot())
          + "("
          + compared(left)
          + " <=> "
          + sql(right)
          + "))";
    }
    if (node instanceof LikeExpression) {
      return like((LikeExpression) node);
    }
    if (node instanceof RegExpMatchOperator) {
      return "("
          + not(operator.startsWith("!"))
          + "REGEXP_LIKE("
          + sql(left)
          + ", "
          + sql(right)
          + (operator.endsWith("*") ? ", 'i'))" : "))");
    }
    if (right instanceof Function
        && (operator + ((Function) right).getName()).matches("=ANY_OF|<>ALL_OF")) {
      return compared(left)
          + " "
          + not(!operator.equals("="))
          + "IN ("
          + Term.list(elements(((Function) right).getParameters().get(0)))
          + ")";
    }
    if (operator.matches("[<>]=?")) {
      return ordered(left) + " " + operator + " " + ordered(right);
    }
    return operator.matches("=|<>|!=|AND|OR|XOR")
        ? compared(left) + " " + operator + " " + compared(right)
        : null;
  }

  private String like(LikeExpression node) {
    String keyword = node.getLikeKeyWord().name();
    if (node.getEscape() != null || !keyword.matches("I?LIKE|REGEXP|RLIKE")) {
      throw Untranslatable.uses(node.getEscape() == null ? keyword : "ESCAPE");
    }
    String pattern =
        keyword.equals("ILIKE") ? "LOWER(%s) %sLIKE LOWER(%s)" : "%s %s" + keyword + " %s";
    return String.format(
        pattern, sql(node.getLeftExpression()), not(node.isNot()), sql(node.getRightExpression()));
  }

  private List<Term> elements(Expression array) {
    if (array instanceof Parenthesis) {
      return elements(((Parenthesis) array).getExpression());
    }
    if (array instanceof CastExpression) {
      return elements(((CastExpression) array).getLeftExpression());
    }
    if (array instanceof ArrayConstructor) {
      return expressions.all(((ArrayConstructor) array).getExpressions());
    }
    throw Untranslatable.uses("an array");
  }
}
