package matrixonewriter.migration;

import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import matrixonewriter.config.WriterException;
import matrixonewriter.source.Choices;
import matrixonewriter.source.SourceNames;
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
    /** Each is a column, or table:column. */
    final List<String> cursors;

    final long overlap;
    final boolean allowEmpty;

    public Options(List<String> cursors, long overlap, boolean allowEmpty) {
      this.cursors = cursors;
      this.overlap = overlap;
      this.allowEmpty = allowEmpty;
    }

    /** One that names the table goes before one that does not. */
    @Nullable Cursor cursor(SourceNames names, SourceTable table) {
      return cursors.stream()
          .sorted(Comparator.comparing(given -> Choices.before(given).isEmpty()))
          .map(given -> cursor(names, table, given))
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    }

    private static @Nullable Cursor cursor(SourceNames names, SourceTable table, String given) {
      String pattern = Choices.before(given);
      return pattern.isEmpty()
              || pattern.equals(table.name)
              || names.matching(pattern).contains(names.written(table.table.name))
          ? Cursor.of(table.table, Choices.after(given))
          : null;
    }
  }

  private final CopyRun run;
  private final Report report;
  private final Options options;

  public Sync(CopyRun run, Options options) {
    this.run = run;
    this.options = options;
    report = run.report;
    SchemaPlan plan = run.plan();
    // With only some tables, the other cursors of an option file are no mistake.
    for (String cursor :
        plan.names.isNarrowed() && options.cursors.size() > 1
            ? Collections.<String>emptyList()
            : options.cursors) {
      if (plan.troubles.isEmpty()
          && plan.tables.stream()
              .allMatch(table -> Options.cursor(plan.names, table, cursor) == null)) {
        throw new WriterException(
            "--cursor: no table has both a key and a date, time or integer column '"
                + cursor
                + "'");
      }
    }
  }

  /** Prints the DDL as a script, and gives whether every table could follow its source. */
  public boolean printDdl() {
    return run.printDdl(table -> true);
  }

  /** Gives whether every table is up to date. */
  public boolean run() {
    return run.run(this::pass);
  }

  private void pass(List<SourceTable> all) {
    run.plan().troubles.forEach(report::fail);
    // Before any table is staged, since a foreign key joins the definitions of two.
    report.forEach(
        report.open(all), Collections::singletonList, table -> run.changes.alter(table, true));
    if (report.isStale()) {
      return;
    }
    new SmallTables(run).passUnchanged(report.open(all));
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
          unlessBroken(() -> unlessOvertaken(singletonList(own), own::stage));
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
              unlessBroken(() -> commit(own));
            }
          } finally {
            own.forEach(this::dropStaging);
          }
        });
    report.forEach(report.open(tables), Collections::singletonList, run.rules::remove);
    // A parent that is unchanged now may not be so at the instant at which its child is read.
    groups.stream()
        .filter(group -> !report.open(group).isEmpty())
        .flatMap(List::stream)
        .forEach(report::reopen);
  }

  /** The next pass reads the table again, without the rule. */
  private static void unlessBroken(Runnable work) {
    try {
      work.run();
    } catch (BrokenRules.Broken e) {
      throw new StaleSnapshotException(WriterException.describe(e));
    }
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
      GroupCommit commit = new GroupCommit(run, together);
      unlessOvertaken(together, commit::run);
      commit.confirm();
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
