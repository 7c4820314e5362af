package matrixonewriter.translate;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.server.Sql;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CaseExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.DoubleValue;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.ExtractExpression;
import net.sf.jsqlparser.expression.HexValue;
import net.sf.jsqlparser.expression.IntervalExpression;
import net.sf.jsqlparser.expression.JsonExpression;
import net.sf.jsqlparser.expression.LongValue;
import net.sf.jsqlparser.expression.NotExpression;
import net.sf.jsqlparser.expression.NullValue;
import net.sf.jsqlparser.expression.Parenthesis;
import net.sf.jsqlparser.expression.SignedExpression;
import net.sf.jsqlparser.expression.StringValue;
import net.sf.jsqlparser.expression.TimeKeyExpression;
import net.sf.jsqlparser.expression.TimezoneExpression;
import net.sf.jsqlparser.expression.TranscodingFunction;
import net.sf.jsqlparser.expression.WhenClause;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.statement.select.Select;
import org.jspecify.annotations.Nullable;

/** Translates values and operators. The source's brackets stay, and with them its precedence. */
final class Expressions {
  final Syntax syntax;
  final Masks masks;
  final Queries queries;

  private final Scope scope;
  private final Conditions conditions = new Conditions(this);
  private final Calls calls = new Calls(this);

  Expressions(Syntax syntax, Scope scope, Masks masks) {
    this.syntax = syntax;
    this.scope = scope;
    this.masks = masks;
    queries = new Queries(this, scope);
  }

  Term of(Expression node) {
    Term term = value(node);
    term = term == null ? conditions.of(node) : term;
    term = term == null ? calls.of(node) : term;
    return term == null ? operation(node) : term;
  }

  List<Term> all(List<? extends Expression> nodes) {
    return nodes.stream().map(this::of).collect(toList());
  }

  /** A name, as the target quotes it. */
  String name(String token) {
    return Sql.name(masks.value(token));
  }

  private @Nullable Term value(Expression node) {
    if (node instanceof LongValue || node instanceof DoubleValue) {
      String digits = node.toString();
      return digits.matches("[\\d.]+")
          ? Term.portable(
              digits, node instanceof LongValue ? TypeKind.INTEGER : TypeKind.DECIMAL, emptyList())
          : Term.of(digits, TypeKind.DOUBLE);
    }
    if (node instanceof StringValue && ((StringValue) node).getPrefix() == null) {
      return Term.literal(masks.value(node.toString()));
    }
    if (node instanceof NullValue || node instanceof HexValue) {
      return Term.of(node.toString(), TypeKind.OTHER);
    }
    if (node instanceof TimeKeyExpression) {
      return bareWord(node.toString().replace("()", ""));
    }
    return node instanceof net.sf.jsqlparser.schema.Column
        ? column((net.sf.jsqlparser.schema.Column) node)
        : null;
  }

  private Term column(net.sf.jsqlparser.schema.Column node) {
    if (!Masks.isName(node.getColumnName())) {
      return bareWord(node.getColumnName());
    }
    if (node.getArrayConstructor() != null) {
      throw Untranslatable.uses("an element of an array");
    }
    Column column = scope.column(masks.value(node.getColumnName()));
    String sql =
        (node.getTable() == null ? "" : name(node.getTable().getName()) + ".")
            + scope.operand(column);
    // MatrixOne keeps twelve decimals of a product.
    boolean portable =
        column.type.is(INTEGER, VARCHAR, TEXT)
            || (column.type.is(DECIMAL) && column.type.scale <= 6);
    return portable
        ? Term.portable(sql, column.type.kind, emptyList())
        : Term.of(sql, column.type.kind);
  }

  private Term bareWord(String word) {
    if (word.matches("(?i)true|false")) {
      return Term.of(word, TypeKind.BOOLEAN);
    }
    // A unit, as in TIMESTAMPDIFF(DAY, a, b).
    if (word.matches("(?i)microsecond|second|minute|hour|day|week|month|quarter|year")) {
      return Term.of(word, TypeKind.OTHER);
    }
    return syntax.call(word.toLowerCase(Locale.ROOT), emptyList());
  }

  private Term operation(Expression node) {
    if (node instanceof Parenthesis) {
      return of(((Parenthesis) node).getExpression()).bracketed();
    }
    if (node instanceof Select) {
      return Term.of(queries.of((Select) node), TypeKind.OTHER);
    }
    if (node instanceof ExpressionList) {
      List<Term> items = all((ExpressionList<?>) node);
      return items.size() == 1
          ? items.get(0).bracketed()
          : Term.of("(" + Term.list(items) + ")", TypeKind.OTHER);
    }
    if (node instanceof SignedExpression && ((SignedExpression) node).getSign() != '~') {
      Term operand = of(((SignedExpression) node).getExpression());
      return Term.portable(
          ((SignedExpression) node).getSign() + " " + operand.sql,
          operand.kind,
          singletonList(operand));
    }
    if (node instanceof NotExpression) {
      return Term.of(
          "(NOT " + of(((NotExpression) node).getExpression()).sql + ")", TypeKind.BOOLEAN);
    }
    if (node instanceof BinaryExpression) {
      BinaryExpression binary = (BinaryExpression) node;
      String operator = binary.getStringExpression();
      if (!operator.matches("[-+*/%]|DIV|\\|\\|")) {
        throw Untranslatable.uses("the operator " + operator);
      }
      return syntax.operate(
          of(binary.getLeftExpression()), operator, of(binary.getRightExpression()));
    }
    return node instanceof CaseExpression ? choice((CaseExpression) node) : conversion(node);
  }

  private Term choice(CaseExpression node) {
    StringJoiner sql = new StringJoiner(" ", "CASE ", " END");
    if (node.getSwitchExpression() != null) {
      sql.add(of(node.getSwitchExpression()).sql);
    }
    TypeKind kind = TypeKind.OTHER;
    for (WhenClause when : node.getWhenClauses()) {
      Term result = of(when.getThenExpression());
      kind = result.kind;
      sql.add("WHEN " + of(when.getWhenExpression()).sql + " THEN " + result.sql);
    }
    if (node.getElseExpression() != null) {
      sql.add("ELSE " + of(node.getElseExpression()).sql);
    }
    return Term.of(sql.toString(), kind);
  }

  private Term conversion(Expression node) {
    if (node instanceof CastExpression) {
      CastExpression cast = (CastExpression) node;
      return syntax.cast(
          of(cast.getLeftExpression()), masks.value(cast.getColDataType().toString()));
    }
    if (node instanceof TranscodingFunction) {
      // All of the copy's text is Unicode.
      return syntax.cast(of(((TranscodingFunction) node).getExpression()), "char");
    }
    if (node instanceof IntervalExpression
        && ((IntervalExpression) node).getIntervalType() != null) {
      IntervalExpression interval = (IntervalExpression) node;
      String count =
          interval.getExpression() == null
              ? interval.getParameter()
              : of(interval.getExpression()).sql;
      return Term.of(
          "INTERVAL "
              + (interval.getExpression() == null && count.startsWith("'")
                  ? Sql.literal(masks.value(count))
                  : count)
              + " "
              + bareWord(interval.getIntervalType()).sql,
          TypeKind.OTHER);
    }
    if (node instanceof ExtractExpression) {
      ExtractExpression extract = (ExtractExpression) node;
      String unit = masks.value(extract.getName());
      if (!unit.matches("(?i)year|quarter|month|day|hour|minute")) {
        throw Untranslatable.uses("EXTRACT of " + unit);
      }
      return Term.call(unit, TypeKind.DECIMAL, singletonList(of(extract.getExpression())));
    }
    if (node instanceof TimezoneExpression
        && ((TimezoneExpression) node).getTimezoneExpressions().size() == 1) {
      TimezoneExpression moved = (TimezoneExpression) node;
      return syntax.call(
          "timezone",
          asList(of(moved.getTimezoneExpressions().get(0)), of(moved.getLeftExpression())));
    }
    if (node instanceof JsonExpression) {
      return member((JsonExpression) node);
    }
    throw Translator.unknownSyntax();
  }

  private Term member(JsonExpression node) {
    Term term = of(node.getExpression());
    for (Map.Entry<String, String> step : node.getIdentList()) {
      String key = masks.value(step.getKey());
      if (!step.getValue().matches("->>?") || !key.matches("[A-Za-z_]\\w*")) {
        throw Untranslatable.uses("the operator " + step.getValue() + " with " + key);
      }
      term = Term.call("JSON_EXTRACT", TypeKind.JSON, asList(term, Term.literal("$." + key)));
      term =
          step.getValue().equals("->")
              ? term
              : Term.call("JSON_UNQUOTE", TypeKind.TEXT, singletonList(term));
    }
    return term;
  }
}
