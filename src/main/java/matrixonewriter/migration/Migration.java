package matrixonewriter.migration;

import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import matrixonewriter.source.SourceTable;

/** The first copy of a database. A rerun carries on with the tables that are not complete. */
public final class Migration {
  private final CopyRun run;

  public Migration(CopyRun run) {
    this.run = run;
  }

  /** Prints the DDL as a script. */
  public void printDdl() {
    run.printDdl(table -> run.plan().wholeCopy(table) == null);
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
        table -> run.report.done(table, new TableCopy(run, table).copyUnlessComplete()));
  }
}
