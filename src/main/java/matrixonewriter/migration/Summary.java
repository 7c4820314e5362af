package matrixonewriter.migration;

import static java.util.stream.Collectors.toList;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToLongFunction;

/** How a run ended, for people and for programs. */
final class Summary {
  private static final int NAMED_TABLES = 3;

  private final List<TableResult> tables;

  /** For each error, the tables that it stopped. */
  private final Map<String, List<String>> problems;

  private final Findings findings;
  private final double seconds;

  Summary(
      List<TableResult> tables,
      Map<String, List<String>> problems,
      Findings findings,
      double seconds) {
    this.tables = tables;
    this.problems = problems;
    this.findings = findings;
    this.seconds = seconds;
  }

  boolean succeeded() {
    return problems.isEmpty();
  }

  String result() {
    return succeeded() ? "succeeded" : "failed";
  }

  long total(ToLongFunction<TableResult> count) {
    return tables.stream().mapToLong(count).sum();
  }

  private boolean isOfOneInstant() {
    return tables.stream()
            .filter(table -> !table.failed)
            .flatMap(table -> table.instants.stream())
            .distinct()
            .count()
        <= 1;
  }

  List<String> lines() {
    List<String> lines = new ArrayList<>(findings.lines());
    if (!isOfOneInstant()) {
      lines.add(
          "Not at one instant: some rows were read at a later instant than others. If the source changed in between, run sync");
    }
    int width = tables.stream().mapToInt(table -> table.table.length()).reduce(5, Math::max);
    String layout = "%-" + width + "s %12s %9s %9s %8s  %s";
    lines.add("");
    lines.add(
        String.format(layout, "table", "rows read", "deleted", "rejected", "seconds", "result"));
    tables.forEach(each ->
        lines.add(
            String.format(
                layout,
                each.table,
                each.read,
                each.deleted,
                each.rejected,
                tenths(each.seconds),
                each.outcome)));
    lines.add(
        String.format(
            layout,
            "total",
            total(table -> table.read.sum()),
            total(table -> table.deleted),
            total(table -> table.rejected),
            tenths(seconds),
            succeeded() ? "succeeded" : "FAILED"));
    errors().forEach(error -> lines.add("error: " + error));
    return lines;
  }

  List<String> errors() {
    return problems.entrySet().stream()
        .map(problem -> some(problem.getValue()) + ": " + problem.getKey())
        .collect(toList());
  }

  Map<String, Object> json() {
    return Json.map(
        "result", result(),
        "seconds", tenths(seconds),
        "rows_read", total(table -> table.read.sum()),
        "rows_deleted", total(table -> table.deleted),
        "rows_rejected", total(table -> table.rejected),
        "one_instant", isOfOneInstant(),
        "tables", tables.stream().map(Summary::json).collect(toList()),
        "differences", findings.json(),
        "errors",
            problems.entrySet().stream()
                .map(problem -> Json.map("message", problem.getKey(), "tables", problem.getValue()))
                .collect(toList()));
  }

  private static Map<String, Object> json(TableResult table) {
    return Json.map(
        "name",
        table.table,
        "result",
        Objects.toString(table.outcome, "not copied"),
        "failed",
        table.failed,
        "rows_read",
        table.read.sum(),
        "rows_deleted",
        table.deleted,
        "rows_rejected",
        table.rejected,
        "seconds",
        tenths(table.seconds));
  }

  static String some(List<String> tables) {
    int named = Math.min(tables.size(), NAMED_TABLES);
    return String.join(", ", tables.subList(0, named))
        + (named == tables.size() ? "" : " and " + (tables.size() - named) + " more");
  }

  private static BigDecimal tenths(double seconds) {
    return BigDecimal.valueOf(Math.round(seconds * 10), 1);
  }
}
