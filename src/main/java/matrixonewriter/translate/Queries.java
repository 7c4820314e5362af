package matrixonewriter.translate;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import matrixonewriter.config.TableName;
import matrixonewriter.server.Sql;
import net.sf.jsqlparser.expression.Alias;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.GroupByElement;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.OrderByElement;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Translates the clauses of a query. */
final class Queries {
  private final Expressions expressions;
  private final Scope scope;

  /** The names that a WITH clause has given. */
  private final Set<String> named = new HashSet<>();

  Queries(Expressions expressions, Scope scope) {
    this.expressions = expressions;
    this.scope = scope;
  }

  String of(Select query) {
    refuse(query.getFetch() != null, "FETCH");
    String with = with(query.getWithItemsList());
    return with + body(query) + orderBy(query.getOrderByElements()) + limit(query);
  }

  private static void refuse(boolean used, String what) {
    if (used) {
      throw Untranslatable.uses(what);
    }
  }

  private static <T> List<T> orNone(@Nullable List<T> items) {
    return items == null ? emptyList() : items;
  }

  private String clause(String keyword, @Nullable Expression operand) {
    return operand == null ? "" : " " + keyword + " " + expressions.of(operand).sql;
  }

  private String with(@Nullable List<WithItem> items) {
    boolean recursive = orNone(items).stream().anyMatch(WithItem::isRecursive);
    StringJoiner sql =
        new StringJoiner(", ", recursive ? "WITH RECURSIVE " : "WITH ", " ").setEmptyValue("");
    for (WithItem item : orNone(items)) {
      named.add(expressions.masks.value(item.getAlias().getName()));
      String columns =
          item.getWithItemList() == null ? "" : " (" + items(item.getWithItemList()) + ")";
      sql.add(
          expressions.name(item.getAlias().getName()) + columns + " AS " + of(item.getSelect()));
    }
    return sql.toString();
  }

  private String body(Select query) {
    if (query instanceof PlainSelect) {
      return plain((PlainSelect) query);
    }
    if (query instanceof SetOperationList) {
      SetOperationList parts = (SetOperationList) query;
      StringBuilder sql = new StringBuilder(of(parts.getSelect(0)));
      for (int part = 1; part < parts.getSelects().size(); part++) {
        sql.append(' ')
            .append(parts.getOperation(part - 1))
            .append(' ')
            .append(of(parts.getSelect(part)));
      }
      return sql.toString();
    }
    if (query.getClass() != ParenthesedSelect.class) {
      throw Translator.unknownSyntax();
    }
    return "(" + of(((ParenthesedSelect) query).getSelect()) + ")";
  }

  private String plain(PlainSelect query) {
    refuse(
        query.getDistinct() != null && query.getDistinct().getOnSelectItems() != null,
        "DISTINCT ON");
    refuse(query.getForMode() != null || query.isUsingOnly(), "FOR UPDATE or ONLY");
    // First, so that the scope knows the tables when it is asked for their columns.
    String from =
        query.getFromItem() == null ? "" : " FROM " + joined(query.getFromItem(), query.getJoins());
    return (query.getDistinct() == null ? "SELECT " : "SELECT DISTINCT ")
        + items(query.getSelectItems())
        + from
        + clause("WHERE", query.getWhere())
        + groupBy(query.getGroupBy())
        + clause("HAVING", query.getHaving());
  }

  private String items(List<SelectItem<?>> items) {
    return items.stream()
        .map(item -> expressions.of(item.getExpression()).sql + alias(item.getAlias()))
        .collect(joining(", "));
  }

  private String alias(@Nullable Alias alias) {
    refuse(alias != null && alias.getAliasColumns() != null, "an alias with a list of columns");
    return alias == null ? "" : " AS " + expressions.name(alias.getName());
  }

  private String joined(FromItem first, @Nullable List<Join> joins) {
    StringBuilder sql = new StringBuilder(from(first));
    for (Join join : orNone(joins)) {
      refuse(join.isNatural(), "NATURAL JOIN");
      String side =
          join.isLeft()
              ? " LEFT"
              : join.isRight()
                  ? " RIGHT"
                  : join.isFull() ? " FULL" : join.isCross() ? " CROSS" : "";
      sql.append(join.isSimple() ? ", " : side + " JOIN ").append(from(join.getFromItem()));
      join.getOnExpressions().forEach(condition -> sql.append(clause("ON", condition)));
      if (!orNone(join.getUsingColumns()).isEmpty()) {
        sql.append(" USING (")
            .append(Term.list(expressions.all(join.getUsingColumns())))
            .append(')');
      }
    }
    return sql.toString();
  }

  private String from(FromItem item) {
    if (item instanceof Table) {
      return table((Table) item);
    }
    if (item instanceof ParenthesedFromItem) {
      ParenthesedFromItem group = (ParenthesedFromItem) item;
      return "(" + joined(group.getFromItem(), group.getJoins()) + ")" + alias(item.getAlias());
    }
    refuse(!(item instanceof Select), "a function in place of a table");
    return of((Select) item) + alias(item.getAlias());
  }

  /** The source's name stays as an alias, since the copy may have another. */
  private String table(Table table) {
    refuse(table.getSampleClause() != null, "TABLESAMPLE");
    String name = expressions.masks.value(table.getName());
    String schema =
        table.getSchemaName() == null ? null : expressions.masks.value(table.getSchemaName());
    String copy =
        schema == null && named.contains(name)
            ? Sql.name(name)
            : Sql.name(scope.table(new TableName(schema, name)));
    return copy + (table.getAlias() == null ? " AS " + Sql.name(name) : alias(table.getAlias()));
  }

  private String groupBy(@Nullable GroupByElement group) {
    if (group == null) {
      return "";
    }
    refuse(
        !group.getGroupingSets().isEmpty() || group.isMysqlWithRollup(), "ROLLUP or GROUPING SETS");
    ExpressionList<?> keys = group.getGroupByExpressionList();
    return " GROUP BY " + Term.list(expressions.all(keys));
  }

  String orderBy(@Nullable List<OrderByElement> order) {
    StringJoiner sql = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
    for (OrderByElement key : orNone(order)) {
      sql.add(
          expressions.of(key.getExpression()).sql
              + (key.isAsc() ? "" : " DESC")
              + (key.getNullOrdering() == null
                  ? ""
                  : " " + key.getNullOrdering().name().replace('_', ' ')));
    }
    return sql.toString();
  }

  private String limit(Select query) {
    Expression offset = query.getOffset() == null ? null : query.getOffset().getOffset();
    if (query.getLimit() == null) {
      refuse(offset != null, "OFFSET without LIMIT");
      return "";
    }
    return clause("LIMIT", query.getLimit().getRowCount())
        + clause("OFFSET", offset == null ? query.getLimit().getOffset() : offset);
  }
}
