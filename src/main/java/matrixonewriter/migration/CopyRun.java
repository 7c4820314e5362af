package matrixonewriter.migration;

import static java.util.stream.Collectors.toList;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Predicate;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.TableDdl;
import matrixonewriter.source.Snapshot;
import matrixonewriter.source.Source;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.StaleSnapshotException;
import org.jspecify.annotations.Nullable;

/**
 * One run of migrate or sync. It works in passes, each over one snapshot. A table whose snapshot
 * goes stale waits for the next pass, which is like a rerun.
 */
public final class CopyRun implements AutoCloseable {
  /** So many passes in a row may get nothing done. */
  private static final int FRUITLESS_PASSES = 5;

  final TargetDatabase target;
  final Report report;
  final int parallel;
  final @Nullable Path rejectDir;

  /** One for each range that may be on its way. */
  final Semaphore ranges;

  private final Source source;
  private final Set<String> left = new LinkedHashSet<>();
  private Snapshot snapshot;
  private SchemaPlan plan;

  /** Reads both ends and changes nothing. {@code wanted} is empty for all tables. */
  public CopyRun(
      Source source,
      TargetDatabase target,
      List<String> wanted,
      int parallel,
      @Nullable Path rejectDir,
      Report report) {
    this.source = source;
    this.target = target;
    this.parallel = parallel;
    this.rejectDir = rejectDir;
    this.report = report;
    ranges = new Semaphore(parallel, true);
    beginPass(wanted);
  }

  private void beginPass(List<String> wanted) {
    Map<String, Checkpoints.Checkpoint> checkpoints = target.readCheckpoints();
    snapshot = Snapshot.take(source, parallel);
    plan = planOrRetake(checkpoints, wanted);
    left.addAll(plan.left);
  }

  private SchemaPlan planOrRetake(
      Map<String, Checkpoints.Checkpoint> checkpoints, List<String> wanted) {
    for (int attempt = 1; ; attempt++) {
      try {
        return new SchemaPlan(target, checkpoints, snapshot, wanted);
      } catch (WriterException e) {
        snapshot.close();
        if (!(e instanceof StaleSnapshotException) || attempt == FRUITLESS_PASSES) {
          throw e;
        }
        snapshot = Snapshot.take(source, parallel);
      }
    }
  }

  Snapshot snapshot() {
    return snapshot;
  }

  SchemaPlan plan() {
    return plan;
  }

  /** Prints, as a script, the DDL of the included tables and what it leaves out. */
  void printDdl(Predicate<String> included) {
    List<String> all = new ArrayList<>();
    if (!target.exists()) {
      all.add(TableDdl.createDatabase(target.login.database));
    }
    plan.tables.stream()
        .filter(table -> included.test(table.name))
        .forEach(table -> all.addAll(plan.statements(table.name)));
    all.addAll(new MissingForeignKeys(target, plan).statements());
    all.forEach(sql -> report.say(sql + ";"));
    tellWhatIsLeft("-- ");
  }

  /**
   * Runs passes until each table is done or has failed, and adds the foreign keys. Gives whether
   * all went well.
   */
  boolean run(Consumer<List<SourceTable>> pass) {
    plan.claimTables();
    List<String> names = plan.tables.stream().map(table -> table.name).collect(toList());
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
    new MissingForeignKeys(target, plan).add(report);
    tellWhatIsLeft("");
    return report.finish();
  }

  private boolean goOn(List<String> names, StaleSnapshotException stale, int fruitless) {
    try {
      if (fruitless == FRUITLESS_PASSES) {
        throw new WriterException(
            "gave up after " + FRUITLESS_PASSES + " tries; run again once this has passed", stale);
      }
      report.warn("Going on at a later instant", stale);
      beginPass(names);
      return true;
    } catch (WriterException e) {
      report.failOpenTables(e);
      return false;
    }
  }

  private void tellWhatIsLeft(String prefix) {
    left.forEach(what -> report.say(prefix + "Not copied: " + what.replaceAll("\\p{Cntrl}", " ")));
    plan.tables.stream()
        .filter(table -> !table.hasSnapshots)
        .forEach(table ->
            report.say(
                prefix
                    + "Not at one instant: the storage engine of "
                    + table.name.replaceAll("\\p{Cntrl}", " ")
                    + " keeps no snapshots"));
  }

  @Override
  public void close() {
    snapshot.close();
  }
}
