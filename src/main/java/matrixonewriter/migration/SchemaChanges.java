package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonMap;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.AlterStep;
import matrixonewriter.ddl.Alteration;
import matrixonewriter.ddl.TableCreation;
import matrixonewriter.ddl.TableDdl;
import matrixonewriter.ddl.TableRecord;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Catalog;
import matrixonewriter.source.SourceTable;

/** Runs the DDL of a plan's tables. */
final class SchemaChanges {
  private static final int ATTEMPTS = 3;

  private final CopyRun run;
  private final TargetDatabase target;

  /** The foreign keys that had to go while a table changed, by their tables. */
  final Map<TableName, List<ForeignKey>> detached = new LinkedHashMap<>();

  /** The tables that this run has altered. */
  final Set<String> altered = ConcurrentHashMap.newKeySet();

  SchemaChanges(CopyRun run) {
    this.run = run;
    target = run.target;
  }

  /** What a table needs before it is loaded. */
  List<String> statements(SourceTable table) {
    SchemaPlan plan = run.plan();
    List<String> all = new ArrayList<>();
    String former = plan.formerLabels.get(table.name);
    if (!plan.exists(table.name)) {
      all.add(former == null ? plan.ddl(table).create() : renameSql(former, table.name));
    }
    Alteration alteration = plan.alteration(table.name);
    if (alteration != null && !alteration.steps.isEmpty()) {
      Catalog.Entry stored = plan.stored(table.name);
      inTheWay(table.name, alteration::disturbs, alteration.droppedForeignKeys)
          .forEach((child, keys) ->
              keys.forEach(key ->
                  all.addAll(AlterStep.dropForeignKey(child, key).statements.apply(stored))));
      alteration.steps.forEach(step -> all.addAll(step.statements.apply(stored)));
    }
    return all;
  }

  private String renameSql(String former, String table) {
    return "ALTER TABLE " + target.name(former) + " RENAME TO " + target.name(table);
  }

  /** Renames the copies whose sources have other names now. Their checkpoints follow. */
  void renameTables() {
    run.plan()
        .formerLabels
        .forEach((table, former) -> {
          target.transact(
              "Renaming " + former,
              connection -> {
                if (target.catalog(connection).exists(target.table(former))) {
                  connection.execute(renameSql(former, table));
                  for (String own : target.tablesByLabel()) {
                    connection.update("DELETE FROM " + own + " WHERE table_name = ?", table);
                    connection.update(
                        "UPDATE " + own + " SET table_name = ? WHERE table_name = ?",
                        table,
                        former);
                  }
                }
                return true;
              });
          run.report.say(former + ": renamed to " + table);
        });
  }

  /** Drops a copy that its source has lost. */
  void drop(String table) {
    boolean view = run.plan().stored.record(table).has(TableRecord.Entry.VIEW, "");
    if (!view) {
      detach(table, columns -> true, emptyList());
      detached
          .keySet()
          .removeIf(child -> child.toString().equalsIgnoreCase(target.table(table).toString()));
    }
    target.transact(
        "Dropping " + table,
        connection -> {
          connection.execute(
              (view ? "DROP VIEW" : "DROP TABLE") + " IF EXISTS " + target.name(table));
          for (String own : target.tablesByLabel()) {
            connection.update("DELETE FROM " + own + " WHERE table_name = ?", table);
          }
          return true;
        });
    run.report.say(table + ": dropped, since the source no longer has it");
  }

  /** Creates tables that the target lacked, in one transaction where the server can. */
  void create(List<SourceTable> missing) {
    SchemaPlan plan = run.plan();
    target.run(
        "Creating tables",
        () -> {
          target.execute(missing.stream().map(table -> plan.ddl(table).create()).collect(toList()));
          return true;
        });
    plan.stored.describe(missing.stream().map(table -> table.name).collect(toList()));
  }

  /** Creates the table, or lets it follow its source. */
  void prepare(SourceTable table) {
    TableDdl ddl = run.plan().ddl(table);
    if (run.plan().exists(table.name)) {
      alter(table, false);
    } else if (!isThere(table)) {
      try {
        creation(ddl).create();
      } catch (SQLException e) {
        // Another run may have created it just now.
        if (!isThere(table)) {
          throw new WriterException("Creating " + table.name + " failed", e);
        }
      }
    }
  }

  private TableCreation creation(TableDdl ddl) {
    return new TableCreation(ddl, target::execute);
  }

  private boolean isThere(SourceTable table) {
    return target.read(
        "Looking for " + table.name,
        connection -> target.catalog(connection).exists(target.table(table.name)));
  }

  /**
   * One table at a time, since a foreign key joins their DDL. {@code reopens} is for a table that
   * counts as complete until then.
   */
  synchronized void alter(SourceTable table, boolean reopens) {
    SchemaPlan plan = run.plan();
    Alteration alteration = plan.alteration(table.name);
    if (alteration == null || !alteration.isPending()) {
      return;
    }
    if (reopens && alteration.rereads()) {
      target.transact(
          "Recording a change of " + table.name,
          connection ->
              plan.lock(connection, table.name)
                  && target.checkpoints.reopen(connection, table.name, plan.sourceIdentity));
      plan.noteReopened(table.name);
    }
    if (!alteration.steps.isEmpty()) {
      target.run(
          "Trying the rules of " + table.name,
          () -> {
            creation(plan.ddl(table)).tryExpressions();
            return true;
          });
      alteration = plan.alterationAnew(table);
    }
    TableRecord record = alteration.record;
    for (int attempt = 1; ; attempt++) {
      try {
        apply(table.name, alteration.steps, alteration::disturbs, alteration.droppedForeignKeys);
        break;
      } catch (WriterException e) {
        if (attempt == ATTEMPTS) {
          throw e;
        }
        // Another run, or a commit without a reply, may have done some of it.
        alteration = plan.alterationAnew(table);
      }
    }
    target.transact(
        "Recording a change of " + table.name,
        connection -> {
          target.records.save(connection, singletonMap(table.name, record));
          return true;
        });
    plan.noteAltered(table.name, record);
  }

  /** Runs steps on a table, without the foreign keys on the columns that they disturb. */
  synchronized void apply(
      String table, List<AlterStep> steps, Predicate<List<String>> disturbed, List<String> spared) {
    if (steps.isEmpty()) {
      return;
    }
    altered.add(table);
    detach(table, disturbed, spared);
    steps.forEach(step -> run(table, step));
  }

  private void run(String table, AlterStep step) {
    StoredTables stored = run.plan().stored;
    try {
      step.run(
          stored.entry(table),
          statements -> {
            target.execute(statements);
            statements.forEach(sql -> run.report.say(table + ": " + Findings.oneLine(sql)));
          });
    } catch (SQLException e) {
      throw new WriterException("Changing the definition of " + table + " failed", e);
    } finally {
      stored.forgetEntries();
    }
  }

  private void detach(String table, Predicate<List<String>> disturbed, List<String> spared) {
    inTheWay(table, disturbed, spared)
        .forEach((child, keys) ->
            keys.forEach(key -> {
              detached.computeIfAbsent(child, name -> new ArrayList<>()).add(key);
              run(table, AlterStep.dropForeignKey(child, key));
            }));
  }

  private Map<TableName, List<ForeignKey>> inTheWay(
      String table, Predicate<List<String>> disturbed, List<String> spared) {
    Table own = run.plan().stored(table).table;
    return target.read(
        "Reading the foreign keys of " + table,
        connection -> {
          Map<TableName, List<ForeignKey>> keys = new LinkedHashMap<>();
          Set<TableName> children =
              new LinkedHashSet<>(target.catalog(connection).children(own.name));
          children.add(own.name);
          for (TableName child : children) {
            boolean self = child.equals(own.name);
            for (ForeignKey key : target.catalog(connection).describe(child).visibleForeignKeys()) {
              boolean toIt =
                  key.parent.toString().equalsIgnoreCase(own.name.toString())
                      && disturbed.test(key.parentColumns);
              if ((toIt || (self && disturbed.test(key.columns)))
                  && !(self && spared.contains(key.name))) {
                keys.computeIfAbsent(child, name -> new ArrayList<>()).add(key);
              }
            }
          }
          return keys;
        });
  }
}
