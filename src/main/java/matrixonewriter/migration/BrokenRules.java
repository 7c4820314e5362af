package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.JSON;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.AlterStep;
import matrixonewriter.ddl.Rules;
import matrixonewriter.ddl.TableDdl;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TableDefinition;
import matrixonewriter.server.Privileges;
import matrixonewriter.server.Sql;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceTable;
import matrixonewriter.verify.TablePair;
import matrixonewriter.write.Rejection;
import org.jspecify.annotations.Nullable;

/**
 * Holds a table's translated checks and generated columns against its rows. The source's rows are
 * right by definition, so a rule that they break is taken off the table, and named.
 */
final class BrokenRules {
  /** The rows have been stopped by a rule, and must be read again without it. */
  static final class Broken extends WriterException {
    private static final long serialVersionUID = 1L;

    Broken(String why) {
      super(why);
    }
  }

  private static final Pattern VIOLATED =
      Pattern.compile("Check constraint '(.*?(?:_chk_(\\d{1,6}))?)' is violated");

  private final CopyRun run;
  private final Map<SourceTable, Map<Rules.Rule, String>> pending = new LinkedHashMap<>();

  BrokenRules(CopyRun run) {
    this.run = run;
  }

  /** Throws {@link Broken} if a rule may be why the server refused a row. */
  void judge(SourceTable table, Rejection rejection, boolean staged) {
    judge(table, rejection.reason, staged, () -> asTable(table, rejection.values));
  }

  /** The same for the rows of a staging table, which the server refused to move. */
  void judge(SourceTable table, SQLException refusal, TableName staging) {
    judge(table, WriterException.describe(refusal), false, () -> Sql.name(staging));
  }

  private String asTable(SourceTable table, @Nullable Object[] values) {
    Table copy = run.plan().stored(table.name).table;
    StringJoiner row = new StringJoiner(", ", "(SELECT ", ") refused");
    for (int place = 0; place < values.length; place++) {
      Object value = values[place];
      Column column = copy.column(table.table.columns.get(place).name);
      String text = value instanceof String ? Sql.literal((String) value) : "NULL";
      row.add(
          (column.type.is(INTEGER, DECIMAL, FLOAT, DOUBLE, JSON)
                  ? "CAST(" + text + " AS " + column.type.sql + ")"
                  : text)
              + " AS "
              + Sql.name(column.name));
    }
    return row.toString();
  }

  private boolean failsOn(Rules.Rule generation, String rows) {
    String query = "SELECT COUNT(" + generation.sql + ") FROM " + rows;
    return new Privileges(run.target.server(), run.target.retry)
            .failureOf(
                "Trying an expression",
                connection -> connection.atLength(patient -> patient.values(query)))
        != null;
  }

  private void judge(
      SourceTable table, String reason, boolean staged, Supplier<String> refusedRows) {
    Rules rules = run.plan().ddl(table).rules;
    Matcher violated = VIOLATED.matcher(reason);
    if (violated.find()) {
      String name =
          staged && violated.group(2) != null
              ? stagedCheck(table, Integer.parseInt(violated.group(2)))
              : violated.group(1);
      give(
          table,
          rules.kept(Finding.Kind.CHECK).stream()
              .filter(rule -> rule.name.equalsIgnoreCase(name))
              .collect(toList()),
          "some of the source's rows fail it here");
    } else if (!reason.startsWith("column ")
        && !reason.contains("uplicate")
        && !reason.startsWith("the row")) {
      List<Rules.Rule> all = generations(table, column -> true);
      List<Rules.Rule> failing =
          all.stream().filter(rule -> failsOn(rule, refusedRows.get())).collect(toList());
      // If none fails by itself, some result does not fit its column.
      give(
          table, failing.isEmpty() ? all : failing, "the server fails to compute it for some rows");
    }
  }

  /** A staging table numbers the checks in their order. */
  private String stagedCheck(SourceTable table, int number) {
    TableDefinition definition = run.plan().stored(table.name).definition;
    return definition == null || number > definition.namedChecks().size()
        ? ""
        : definition.namedChecks().get(number - 1).name;
  }

  private List<Rules.Rule> generations(SourceTable table, Predicate<Column> wanted) {
    Table copy = run.plan().stored(table.name).table;
    return run.plan().ddl(table).rules.kept(Finding.Kind.GENERATION).stream()
        .filter(
            rule -> copy.column(rule.name).generated && wanted.test(table.table.column(rule.name)))
        .collect(toList());
  }

  /** Throws {@link Broken} unless each generated column holds the source's values. */
  void compare(SourceTable table) {
    Table copy = run.plan().stored(table.name).table;
    List<Column> computed =
        table.table.columns.stream()
            .filter(column -> copy.column(column.name).generated)
            .collect(toList());
    if (!computed.isEmpty() && !areEqual(table, computed)) {
      give(
          table,
          generations(
              table, column -> computed.size() == 1 || !areEqual(table, singletonList(column))),
          "the server computes other values than the source");
      throw new WriterException(
          "the target computes other values than the source has in "
              + computed.stream().map(column -> column.name).collect(joining(" or "))
              + "; make that an ordinary column, or name it in --exclude-columns");
    }
  }

  private boolean areEqual(SourceTable table, List<Column> columns) {
    TablePair pair =
        run.plan()
            .pair(
                table,
                Stream.concat(table.table.rowKey().stream(), columns.stream())
                    .distinct()
                    .collect(toList()));
    LongSummaryStatistics hashes = new LongSummaryStatistics();
    pair.scanWholeSource(Long.MAX_VALUE, row -> hashes.accept(row.hash));
    return run.target.run("Comparing generated columns", () -> pair.targetHolds(hashes));
  }

  private synchronized void give(SourceTable table, List<Rules.Rule> rules, String why) {
    if (!rules.isEmpty()) {
      rules.forEach(rule ->
          pending.computeIfAbsent(table, each -> new LinkedHashMap<>()).putIfAbsent(rule, why));
      throw new Broken(
          table.name + " goes on without the rule " + rules.get(0).name + ", since " + why);
    }
  }

  private synchronized Map<Rules.Rule, String> take(SourceTable table) {
    Map<Rules.Rule, String> broken = pending.remove(table);
    return broken == null ? emptyMap() : broken;
  }

  /** Takes the broken rules off the table. Nothing may be loading it, or a table related to it. */
  void remove(SourceTable table) {
    TableDdl ddl = run.plan().ddl(table);
    take(table)
        .forEach((rule, why) -> {
          boolean check = rule.kind == Finding.Kind.CHECK;
          Table copy = run.plan().stored(table.name).table;
          AlterStep step =
              check
                  ? AlterStep.changeChecks(
                      ddl.target,
                      run.target.server().dialect(),
                      singletonList(rule.name),
                      emptyList())
                  : AlterStep.makePlain(
                      ddl.target, copy.column(rule.name), copy.column(rule.name).nullable);
          run.changes.apply(table.name, singletonList(step), columns -> check, emptyList());
          ddl.rules.leaveOut(rule, why);
          run.report.findings.add(new Finding(rule.kind, table.table.name, rule.name, why));
          run.report.of(table).kept.increment();
        });
  }
}
