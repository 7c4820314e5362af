package matrixonewriter.migration;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import matrixonewriter.source.SourceTable;

/** The first copy of a database. A rerun carries on with the tables that are not complete. */
public final class Migration {
  private final CopyRun run;

  /** Refuses to start if some table cannot be copied. */
  public Migration(CopyRun run) {
    this.run = run;
    run.plan()
        .troubles
        .forEach((table, why) -> {
          if (run.plan().wholeCopy(table) == null
              || run.plan().tables.stream().noneMatch(each -> each.name.equals(table))) {
            throw why;
          }
        });
  }

  /** Prints the DDL as a script, and gives whether every table could be copied. */
  public boolean printDdl() {
    return run.printDdl(table -> run.plan().wholeCopy(table) == null);
  }

  /** Leaves a job file for each table, which reloads it whole. */
  public void writeJobs(Path folder) {
    run.plan().tables.forEach(table -> JobFile.write(folder, run, table));
  }

  /** Gives whether every table was copied. */
  public boolean run() {
    return run.run(this::pass);
  }

  private void pass(List<SourceTable> tables) {
    new SmallTables(run).copyNew(tables);
    run.report.forEach(
        run.report.open(tables),
        Collections::singletonList,
        table -> run.report.done(table, copy(table)));
  }

  private String copy(SourceTable table) {
    while (true) {
      try {
        return new TableCopy(run, table).copyUnlessComplete();
      } catch (BrokenRules.Broken e) {
        run.rules.remove(table);
        run.report.of(table).read.reset();
      }
    }
  }
}
