package matrixonewriter.migration;

import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import matrixonewriter.config.WriterException;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.StaleSnapshotException;
import org.jspecify.annotations.Nullable;

/**
 * Brings a migrated database up to date with its source: it stages each table's changes, and then
 * commits related tables together.
 */
public final class Sync {
  /** The user's choices. */
  public static final class Options {
    final @Nullable String cursor;
    final long overlap;
    final boolean allowEmpty;

    public Options(@Nullable String cursor, long overlap, boolean allowEmpty) {
      this.cursor = cursor;
      this.overlap = overlap;
      this.allowEmpty = allowEmpty;
    }
  }

  private final CopyRun run;
  private final Report report;
  private final Options options;

  public Sync(CopyRun run, Options options) {
    this.run = run;
    this.options = options;
    report = run.report;
    String cursor = options.cursor;
    if (cursor != null
        && run.plan().tables.stream().allMatch(table -> Cursor.of(table.table, cursor) == null)) {
      throw new WriterException(
          "--cursor: no table has both a key and a date, time or integer column '" + cursor + "'");
    }
  }

  /** Prints the DDL as a script. */
  public void printDdl() {
    run.printDdl(table -> true);
  }

  /** Gives whether every table is up to date. */
  public boolean run() {
    return run.run(this::pass);
  }

  private void pass(List<SourceTable> all) {
    new SmallTables(run).passUnchanged(all);
    List<SourceTable> tables = report.open(all);
    Collection<List<SourceTable>> groups = RelatedTables.groups(all);
    Map<SourceTable, TableChanges> changes = new HashMap<>();
    tables.forEach(table -> changes.put(table, new TableChanges(run, table, options)));
    Set<SourceTable> staged = ConcurrentHashMap.newKeySet();
    report.forEach(
        tables,
        Collections::singletonList,
        table -> {
          TableChanges own = requireNonNull(changes.get(table));
          unlessOvertaken(singletonList(own), own::stage);
          staged.add(table);
        });
    report.forEach(
        groups.stream()
            .map(group -> group.stream().filter(changes::containsKey).collect(toList()))
            .filter(group -> !group.isEmpty())
            .collect(toList()),
        group -> group,
        group -> {
          List<TableChanges> own = group.stream().map(changes::get).collect(toList());
          try {
            requireNoneFailed(group);
            if (staged.containsAll(group)) {
              commit(own);
            }
          } finally {
            own.forEach(this::dropStaging);
          }
        });
    // A parent that is unchanged now may not be so at the instant at which its child is read.
    groups.stream()
        .filter(group -> !report.open(group).isEmpty())
        .flatMap(List::stream)
        .forEach(report::reopen);
  }

  private void requireNoneFailed(List<SourceTable> group) {
    for (SourceTable table : group) {
      if (report.failed(table.name)) {
        throw new WriterException(
            "left as it was, since the related table " + table.name + " failed");
      }
    }
  }

  private void commit(List<TableChanges> group) {
    List<TableChanges> together =
        group.stream().filter(table -> table.staged().fitsOneTransaction()).collect(toList());
    if (!together.isEmpty()) {
      unlessOvertaken(together, new GroupCommit(run, together)::run);
    }
    for (TableChanges table : group) {
      if (!together.contains(table)) {
        new TableCopy(run, table.source).copy();
        report.done(
            table.source,
            "reloaded in several transactions, since the server cannot take this key's rows in one");
      }
    }
  }

  /**
   * A run that commits first can make this one fail in many ways, such as by dropping its staging
   * table.
   */
  private void unlessOvertaken(List<TableChanges> tables, Runnable work) {
    try {
      work.run();
    } catch (StaleSnapshotException e) {
      throw e;
    } catch (WriterException e) {
      for (TableChanges table : tables) {
        run.target.read("Reading the checkpoint", table::lock);
      }
      throw e;
    }
  }

  private void dropStaging(TableChanges table) {
    try {
      table.close();
    } catch (WriterException e) {
      report.warn("The next run will drop the staging table of " + table.source.name, e);
    }
  }
}
