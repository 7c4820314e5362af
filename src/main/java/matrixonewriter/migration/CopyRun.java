package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Predicate;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.Alteration;
import matrixonewriter.ddl.TableRecord;
import matrixonewriter.source.Choices;
import matrixonewriter.source.ChosenTables;
import matrixonewriter.source.Snapshot;
import matrixonewriter.source.Source;
import matrixonewriter.source.SourceNames;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.StaleSnapshotException;
import matrixonewriter.source.TableVersion;

/**
 * One run of migrate or sync, or one session of follow. It works in passes, each over one snapshot.
 * A table whose snapshot goes stale waits for the next pass, which is like a rerun.
 */
public final class CopyRun implements AutoCloseable {
  /** So many passes in a row may get nothing done. */
  private static final int FRUITLESS_PASSES = 5;

  final TargetDatabase target;
  final Report report;
  final RunSettings settings;
  final SchemaChanges changes;
  final BrokenRules rules = new BrokenRules(this);

  /** One for each range that may be on its way. */
  final Semaphore ranges;

  private final Source source;
  private final Choices given;
  private final RememberedChoices memory;
  private Choices choices;
  private Snapshot snapshot;
  private SchemaPlan plan;
  private Completion completion;

  /** No newer than the plan. Only follow has them read. */
  private Map<TableName, TableVersion> versions = emptyMap();

  /** Reads both ends and changes nothing. */
  public CopyRun(
      Source source, TargetDatabase target, Choices given, RunSettings settings, Report report) {
    this.source = source;
    this.target = target;
    this.given = given;
    this.settings = settings;
    this.report = report;
    changes = new SchemaChanges(this);
    memory = new RememberedChoices(target);
    ranges = new Semaphore(settings.parallel, true);
    beginPass(table -> true);
    String remembered = choices.describeRemembered();
    if (!remembered.isEmpty()) {
      report.say("-- Remembered from earlier runs: " + Findings.oneLine(remembered));
    }
  }

  private void beginPass(Predicate<String> included) {
    Set<String> tables = target.tables();
    new FollowState(target).requireOpen(tables, !settings.follows);
    Map<String, Checkpoints.Checkpoint> checkpoints = target.readCheckpoints(tables);
    for (int attempt = 1; ; attempt++) {
      snapshot = Snapshot.take(source, settings.parallel);
      try {
        String home = snapshot.homeSchema();
        report.findings.setHome(home);
        choices = memory.after(given, source.identity(home), tables, checkpoints);
        if (settings.follows) {
          versions = snapshot.versions(SourceNames.schemas(home, choices));
        }
        ChosenTables chosen = new ChosenTables(snapshot, home, choices, target.server().dialect());
        plan =
            new SchemaPlan(target, checkpoints, snapshot, chosen, included, settings.dropRemoved);
        completion = new Completion(this);
        return;
      } catch (WriterException e) {
        snapshot.close();
        if (!(e instanceof StaleSnapshotException) || attempt == FRUITLESS_PASSES) {
          throw e;
        }
      }
    }
  }

  Snapshot snapshot() {
    return snapshot;
  }

  Map<TableName, TableVersion> versions() {
    return versions;
  }

  Completion completion() {
    return completion;
  }

  SchemaPlan plan() {
    return plan;
  }

  /** Prints, as a script, the DDL of the included tables and what it leaves out. */
  boolean printDdl(Predicate<String> included) {
    completion.statements(included).forEach(sql -> report.say(sql + ";"));
    writeLeftovers();
    report.findings.lines().forEach(line -> report.say("-- " + line));
    plan.troubles.forEach((table, why) -> {
      report.problem(table, why);
      report.warn("-- " + Findings.oneLine(table) + " would fail", why);
    });
    return plan.troubles.isEmpty();
  }

  /**
   * Runs passes until each table is done or has failed, and adds the rest. Gives whether all went
   * well.
   */
  boolean run(Consumer<List<SourceTable>> pass) {
    enter();
    RunHistory history = begin();
    Set<String> names = plan.tables.stream().map(table -> table.name).collect(toSet());
    for (int fruitless = 0; ; ) {
      long before = report.progress();
      pass.accept(
          report.open(plan.tables).stream()
              .sorted(Comparator.comparingLong(table -> -table.bytes))
              .collect(toList()));
      snapshot.close();
      StaleSnapshotException stale = report.takeStaleness();
      fruitless = report.progress() > before ? 0 : fruitless + 1;
      if (stale == null || !goOn(names, stale, fruitless)) {
        break;
      }
    }
    report.failOpenTables(new WriterException("the source lost it while the command ran"));
    complete();
    report.attempt(RunHistory.TABLE, () -> history.end(report.summary()));
    Summary summary = report.summary();
    summary.lines().forEach(report::say);
    return summary.succeeded();
  }

  /** Follows {@link #enter}, and comes before any table's rows. */
  RunHistory begin() {
    if (!plan.formerLabels.isEmpty()) {
      changes.renameTables();
      snapshot.close();
      beginPass(table -> true);
    }
    RunHistory history = new RunHistory(target);
    claimTables(history);
    return history;
  }

  /** Adds all that follows the rows. */
  void complete() {
    report.attempt("the run", completion::run);
    report.attempt("--leftovers", this::writeLeftovers);
  }

  /** Creates the databases, and the commands' own tables. */
  void enter() {
    target.enter();
    Map<String, String> missing = target.ownTables();
    missing.keySet().removeIf(plan::exists);
    if (!missing.isEmpty()) {
      target.ensure(
          "Creating " + String.join(", ", missing.keySet()),
          connection -> {
            Map<String, String> left = new LinkedHashMap<>(missing);
            connection.query("SHOW TABLES").forEach(row -> left.remove(row.get(0)));
            return new ArrayList<>(left.values());
          });
    }
  }

  /** Records the choices, and the tables as this source's. */
  private void claimTables(RunHistory history) {
    List<String> all = plan.sound().stream().map(table -> table.name).collect(toList());
    List<String> unclaimed =
        all.stream().filter(table -> plan.checkpoint(table) == null).collect(toList());
    Map<String, TableRecord> records = new HashMap<>();
    for (SourceTable table : plan.sound()) {
      Alteration alteration = plan.alteration(table.name);
      if (alteration == null) {
        records.put(table.name, new TableRecord(plan.ddl(table), true, emptyList()));
      } else if (!alteration.isPending()
          && !alteration.record.entries.equals(plan.stored.record(table.name).entries)) {
        records.put(table.name, alteration.record);
      }
    }
    target.transact(
        "Recording the tables in " + Checkpoints.TABLE,
        connection -> {
          if (!unclaimed.isEmpty()) {
            target.checkpoints.claim(connection, unclaimed, plan.sourceIdentity);
          }
          for (String table : all) {
            Checkpoints.Checkpoint checkpoint = plan.checkpoint(table);
            if (checkpoint != null && !checkpoint.source.equals(plan.sourceIdentity)) {
              target.checkpoints.renameSource(
                  connection, table, checkpoint.source, plan.sourceIdentity);
            }
          }
          target.progress.claim(connection, all);
          target.records.save(connection, records);
          memory.save(connection, choices, plan.sourceIdentity);
          history.start(connection, settings.command, plan.sourceIdentity);
          return true;
        });
    records.forEach(plan.stored::noteRecord);
  }

  private boolean goOn(Set<String> names, StaleSnapshotException stale, int fruitless) {
    try {
      if (fruitless == FRUITLESS_PASSES) {
        throw new WriterException(
            "gave up after " + FRUITLESS_PASSES + " tries; run again once this has passed", stale);
      }
      report.warn("Going on at a later instant", stale);
      beginPass(names::contains);
      return true;
    } catch (WriterException e) {
      report.failOpenTables(e);
      return false;
    }
  }

  private void writeLeftovers() {
    if (settings.leftovers != null) {
      report.findings.writeLeftovers(settings.leftovers, source);
    }
  }

  @Override
  public void close() {
    snapshot.close();
  }
}
