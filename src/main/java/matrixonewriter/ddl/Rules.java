package matrixonewriter.ddl;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.server.Sql;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceTable;
import matrixonewriter.translate.Scope;
import matrixonewriter.translate.Syntax;
import matrixonewriter.translate.Term;
import matrixonewriter.translate.Translator;
import matrixonewriter.translate.Untranslatable;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a table that may have to be left out: its translated defaults, generated columns and
 * checks, and its indexes. Only a server can tell whether it takes each.
 */
public final class Rules {
  /** One such part. */
  public static final class Rule {
    public final Finding.Kind kind;

    /** Of the column, the check or the index. */
    public final String name;

    /** The expression, or an index's whole clause. */
    public final String sql;

    private Rule(Finding.Kind kind, String name, String sql) {
      this.kind = kind;
      this.name = name;
      this.sql = sql;
    }
  }

  private final SourceTable source;
  private final Function<Column, DataType> types;
  private final List<Rule> all = new ArrayList<>();
  private final Set<Rule> refused = ConcurrentHashMap.newKeySet();
  private final List<Finding> findings = new CopyOnWriteArrayList<>();

  /** {@code types} gives each column's type in the target. */
  Rules(SourceTable source, Function<Column, DataType> types) {
    this.types = types;
    this.source = source;
  }

  void add(Finding.Kind kind, String name, String sql) {
    all.add(new Rule(kind, name, sql));
  }

  /** Adds the translation of an expression, or else notes why there is none. */
  void translate(
      Finding.Kind kind,
      String name,
      String expression,
      String valueColumn,
      Function<Term, String> sql) {
    Syntax syntax = source.syntax;
    try {
      if (syntax == null || expression.isEmpty()) {
        throw new Untranslatable("the source does not show it exactly");
      }
      add(
          kind,
          name,
          sql.apply(Translator.expression(expression, syntax, new Columns(valueColumn))));
    } catch (Untranslatable e) {
      note(kind, name, e.reason());
    }
  }

  /** The table's own columns, as a rule sees them. */
  private final class Columns implements Scope {
    private final String valueColumn;

    Columns(String valueColumn) {
      this.valueColumn = valueColumn;
    }

    @Override
    public Column column(String name) {
      String origin = valueColumn.isEmpty() ? name : valueColumn;
      for (int place = 0; place < source.origins.size(); place++) {
        if (source.origins.get(place).equalsIgnoreCase(origin)) {
          return source.table.columns.get(place);
        }
      }
      throw new Untranslatable("it uses " + origin + ", which is not read");
    }

    /** MatrixOne gives a rule an ENUM's position, where a query gets its label. */
    @Override
    public String operand(Column column) {
      List<String> labels = types.apply(column).labels;
      return labels.isEmpty()
          ? Sql.name(column.name)
          : labels.stream()
              .map(Sql::literal)
              .collect(joining(", ", "ELT(" + Sql.name(column.name) + ", ", ")"));
    }
  }

  void note(Finding.Kind kind, String name, String detail) {
    findings.add(new Finding(kind, source.table.name, name, detail));
  }

  List<Finding> findings() {
    return findings;
  }

  /** Also those that have been left out. */
  List<Rule> all() {
    return all;
  }

  public List<Rule> kept() {
    return all.stream().filter(rule -> !refused.contains(rule)).collect(toList());
  }

  public List<Rule> kept(Finding.Kind kind) {
    return kept().stream().filter(rule -> rule.kind == kind).collect(toList());
  }

  /** Whether some rule has an expression, which a server can accept and then fail to apply. */
  public boolean hasExpressions() {
    return kept().stream().anyMatch(rule -> rule.kind != Finding.Kind.INDEX);
  }

  public void leaveOut(Rule rule, String why) {
    refused.add(rule);
    note(rule.kind, rule.name, why);
  }

  static @Nullable String sql(List<Rule> rules, Finding.Kind kind, String name) {
    return rules.stream()
        .filter(rule -> rule.kind == kind && rule.name.equals(name))
        .map(rule -> rule.sql)
        .findFirst()
        .orElse(null);
  }
}
