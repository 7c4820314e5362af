package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.Additions;
import matrixonewriter.ddl.AlterStep;
import matrixonewriter.ddl.Alteration;
import matrixonewriter.ddl.Behaviour;
import matrixonewriter.ddl.Counters;
import matrixonewriter.ddl.TableCreation;
import matrixonewriter.ddl.TableDdl;
import matrixonewriter.ddl.TableRecord;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Trait;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceTable;

/**
 * All that follows the rows: indexes, foreign keys, counters and views, and finding what differs.
 */
final class Completion {
  private final CopyRun run;
  private final TargetDatabase target;
  private final SchemaPlan plan;
  private final Report report;
  private final Views views;
  private final Counters counters = new Counters();
  private final List<Finding> otherObjects = new ArrayList<>();

  /** Reads what it needs of the source, whose snapshot ends with the rows. */
  Completion(CopyRun run) {
    this.run = run;
    target = run.target;
    plan = run.plan();
    report = run.report;
    views = new Views(plan, target);
    for (String schema : plan.names.schemas) {
      otherObjects.addAll(
          plan.snapshot.use(connection -> connection.catalog().otherObjects(schema)));
    }
    otherObjects.removeIf(finding ->
        finding.kind == Finding.Kind.SCHEMA && plan.names.schemas.contains(finding.owner.name()));
  }

  /** The statements of a whole run, for the included tables. It notes what would differ. */
  List<String> statements(Predicate<String> included) {
    List<String> all =
        new ArrayList<>(target.read("Looking for the database", target::databaseDdl));
    rehearse(all);
    for (SourceTable table : plan.sound()) {
      if (included.test(table.name)) {
        all.addAll(run.changes.statements(table));
      }
    }
    all.addAll(new MissingForeignKeys(run).statements());
    all.addAll(views.statements());
    if (run.settings.dropRemoved) {
      plan.lost.forEach(table ->
          all.add(
              (plan.stored.views().contains(table) ? "DROP VIEW " : "DROP TABLE ")
                  + target.name(table)));
    }
    noteDifferences();
    return all;
  }

  /** Only the server can tell which rules and views it takes. It is asked, and all is undone. */
  private void rehearse(List<String> databases) {
    List<TableDdl> tables =
        plan.sound().stream()
            .filter(table -> !plan.exists(table.name))
            .map(plan::ddl)
            .filter(ddl -> !views.statements().isEmpty() || !ddl.rules.kept().isEmpty())
            .collect(toList());
    if (!target.server().dialect().has(Trait.TRANSACTIONAL_DDL)
        || (tables.isEmpty() && views.statements().isEmpty())) {
      return;
    }
    try {
      target.read(
          "Trying the DDL",
          connection -> {
            connection.executeAll(databases);
            for (TableDdl ddl : tables) {
              new TableCreation(ddl, connection::executeAll).create();
            }
            views.rehearse(connection);
            return true;
          });
    } catch (WriterException e) {
      report.warn("-- The server may refuse more than is listed below", e);
    }
  }

  void run() {
    if (run.settings.dropRemoved) {
      plan.lost.forEach(table -> report.attempt(table, () -> run.changes.drop(table)));
    }
    List<SourceTable> done =
        plan.sound().stream().filter(table -> !report.failed(table.name)).collect(toList());
    done.forEach(table -> report.attempt(table.name, () -> addIndexes(table)));
    MissingForeignKeys keys = new MissingForeignKeys(run);
    keys.add();
    keys.restore(run.changes.detached);
    done.forEach(table -> report.attempt(table.name, () -> raiseCounters(table)));
    report.attempt("views", views::create);
    noteDifferences();
  }

  /** A table that the user made keeps the indexes that the user chose. */
  private void addIndexes(SourceTable table) {
    if (plan.stored.record(table.name).has(TableRecord.Entry.CREATED, "")) {
      for (AlterStep step : Additions.indexes(plan.ddl(table), plan.stored(table.name))) {
        run.changes.apply(table.name, singletonList(step), columns -> false, emptyList());
      }
    }
  }

  private void raiseCounters(SourceTable table) {
    TableDdl ddl = plan.ddl(table);
    boolean justCreated = !plan.exists(table.name) && !run.changes.altered.contains(table.name);
    if (justCreated ? ddl.createLeavesCountersLow() : !ddl.nextNumbers().isEmpty()) {
      raiseCounters(table, ddl, counters);
    }
  }

  /** To what the source says at the snapshot's present instant. */
  void raiseCountersAnew() {
    Map<TableName, SourceTable> numbered =
        plan.tables.stream()
            .filter(table -> table.table.columns.stream().anyMatch(column -> column.autoIncrement))
            .collect(toMap(table -> table.table.name, table -> table));
    Counters fresh = new Counters();
    for (List<TableName> names :
        numbered.keySet().stream().collect(groupingBy(TableName::database)).values()) {
      for (SourceTable now :
          plan.snapshot.describe(
              names,
              (name, why) -> {
                throw why;
              })) {
        SourceTable table = requireNonNull(numbered.get(now.table.name));
        SourceTable raised =
            table.with(parts ->
                table.table.columns.forEach(column ->
                    parts.replace(
                        column.toBuilder()
                            .nextNumber(now.table.column(column.name).nextNumber)
                            .build())));
        raiseCounters(
            table,
            new TableDdl(raised, target.table(table.name), target.server().dialect(), true),
            fresh);
      }
    }
  }

  private void raiseCounters(SourceTable table, TableDdl ddl, Counters known) {
    Table copy = plan.stored(table.name).table;
    if (!known.isKnownToBeRaised(ddl, copy)
        && !target.transact(
            "Raising the next id", connection -> known.raise(connection, ddl, copy))) {
      report.findings.add(
          new Finding(
              Finding.Kind.NUMBERS,
              table.table.name,
              "",
              "the server would not take the source's next value, "
                  + Collections.max(ddl.nextNumbers().values())));
    }
  }

  private void noteDifferences() {
    for (SourceTable table : plan.sound()) {
      Behaviour.of(plan.ddl(table), plan.exists(table.name) ? plan.stored(table.name) : null)
          .forEach(report.findings::add);
      Alteration pending = plan.alteration(table.name);
      for (String column :
          (pending == null ? plan.stored.record(table.name) : pending.record)
              .names(TableRecord.Entry.REMOVED)) {
        report.findings.add(new Finding(Finding.Kind.KEPT, table.table.name, column, ""));
      }
      if (!table.hasSnapshots) {
        report.say(
            "-- Not at one instant: the storage engine of "
                + Findings.oneLine(table.name)
                + " keeps no snapshots");
      }
    }
    for (String table : run.settings.dropRemoved ? Collections.<String>emptyList() : plan.lost) {
      report.findings.add(
          new Finding(Finding.Kind.KEPT, new TableName(plan.names.home, table), "", ""));
    }
    views.findings().forEach(report.findings::add);
    otherObjects.forEach(report.findings::add);
    if (target.server().dialect().has(Trait.STRICTER_THAN_MYSQL)) {
      report.findings.add(
          new Finding(
              Finding.Kind.QUERIES,
              new TableName(plan.names.home, ""),
              "",
              "ON DUPLICATE KEY UPDATE cannot assign a key's column; in any sql_mode, an INSERT must give each NOT NULL column that has no default, and 'red' + 0 is an error"));
    }
  }
}
