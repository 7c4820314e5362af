package matrixonewriter.translate;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.server.Sql;
import net.sf.jsqlparser.expression.AnalyticExpression;
import net.sf.jsqlparser.expression.AnalyticType;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.MySQLGroupConcat;
import net.sf.jsqlparser.expression.TrimFunction;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.statement.select.AllColumns;
import net.sf.jsqlparser.statement.select.OrderByElement;
import org.jspecify.annotations.Nullable;

/** Translates calls of functions, aggregates and window functions. */
final class Calls {
  private final Expressions expressions;

  Calls(Expressions expressions) {
    this.expressions = expressions;
  }

  /** Null for any other kind of expression. */
  @Nullable Term of(Expression node) {
    if (node instanceof Function) {
      return function((Function) node);
    }
    if (node instanceof AnalyticExpression) {
      return window((AnalyticExpression) node);
    }
    if (node instanceof MySQLGroupConcat) {
      MySQLGroupConcat joined = (MySQLGroupConcat) node;
      String separator =
          joined.getSeparator() == null ? "," : expressions.masks.value(joined.getSeparator());
      return groupConcat(
          joined.isDistinct(),
          expressions.all(joined.getExpressionList()),
          joined.getOrderByElements(),
          separator);
    }
    if (node instanceof TrimFunction) {
      return trim((TrimFunction) node);
    }
    return node instanceof AllColumns && node.toString().equals("*")
        ? Term.of("*", TypeKind.OTHER)
        : null;
  }

  private Term function(Function node) {
    String name =
        node.getMultipartName().stream()
            .map(expressions.masks::value)
            .collect(joining("."))
            .toLowerCase(Locale.ROOT);
    if (node.getAttribute() != null
        || (node.getNamedParameters() != null && !name.equals("substring"))) {
      throw Untranslatable.uses("the function " + name);
    }
    List<? extends Expression> given =
        node.getNamedParameters() == null ? node.getParameters() : node.getNamedParameters();
    List<Term> arguments = new ArrayList<>(given == null ? emptyList() : expressions.all(given));
    if (name.equals("string_agg") && arguments.size() == 2 && arguments.get(1).text != null) {
      return groupConcat(
          node.isDistinct(),
          arguments.subList(0, 1),
          node.getOrderByElements(),
          requireNonNull(arguments.get(1).text));
    }
    if (node.isDistinct()) {
      arguments.set(0, Term.of("DISTINCT " + arguments.get(0).sql, arguments.get(0).kind));
    }
    return expressions.syntax.call(name, arguments);
  }

  private Term groupConcat(
      boolean distinct, List<Term> parts, @Nullable List<OrderByElement> order, String separator) {
    return Term.of(
        "GROUP_CONCAT("
            + (distinct ? "DISTINCT " : "")
            + Term.list(parts)
            + expressions.queries.orderBy(order)
            + " SEPARATOR "
            + Sql.literal(separator)
            + ")",
        TypeKind.TEXT);
  }

  private Term window(AnalyticExpression node) {
    if (node.getType() != AnalyticType.OVER
        || node.getFilterExpression() != null
        || node.getWindowName() != null
        || node.getWindowElement() != null
        || node.isDistinct()
        || node.getFuncOrderBy() != null) {
      throw Untranslatable.uses("a filter, a frame or a named window of " + node.getName());
    }
    List<Term> arguments =
        Stream.of(node.getExpression(), node.getOffset(), node.getDefaultValue())
            .filter(Objects::nonNull)
            .map(expressions::of)
            .collect(toList());
    Term call =
        expressions.syntax.call(
            node.getName().toLowerCase(Locale.ROOT),
            arguments.isEmpty() && node.isAllColumns()
                ? singletonList(Term.of("*", TypeKind.OTHER))
                : arguments);
    String partition = "";
    if (node.getPartitionExpressionList() != null && !node.getPartitionExpressionList().isEmpty()) {
      List<? extends Expression> parts = (ExpressionList<?>) node.getPartitionExpressionList();
      partition = "PARTITION BY " + Term.list(expressions.all(parts));
    }
    return Term.of(
        call.sql
            + " OVER ("
            + partition
            + expressions.queries.orderBy(node.getOrderByElements())
            + ")",
        call.kind);
  }

  /** Only spaces: other characters are a set to PostgreSQL, and a string to MySQL. */
  private Term trim(TrimFunction node) {
    if (node.getExpression() != null && node.getFromExpression() != null) {
      throw Untranslatable.uses("TRIM of other characters than spaces");
    }
    TrimFunction.TrimSpecification side = node.getTrimSpecification();
    String name =
        side == TrimFunction.TrimSpecification.LEADING
            ? "LTRIM"
            : side == TrimFunction.TrimSpecification.TRAILING ? "RTRIM" : "TRIM";
    Expression text =
        node.getExpression() == null ? node.getFromExpression() : node.getExpression();
    return Term.call(name, TypeKind.TEXT, singletonList(expressions.of(text)));
  }
}
