package matrixonewriter.migration;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;

/** The first copy of a database. A rerun carries on with the tables that are not complete. */
public final class Migration {
  private final Session session;
  private final Report report;
  private final SchemaPlan plan;
  private final Map<String, List<String>> queries = new HashMap<>();

  /** Reads both ends and changes nothing. {@code parts} is the most that a table is split into. */
  public Migration(
      Session session, Report report, SourceConnection source, List<SourceTable> tables, int parts)
      throws SQLException {
    this.session = session;
    this.report = report;
    plan = new SchemaPlan(session, source, tables);
    for (SourceTable table : plan.tables) {
      queries.put(table.name, KeyRanges.queries(source, table, parts));
    }
  }

  /** Prints the DDL as a script. */
  public void printDdl() {
    plan.print(report, table -> !plan.wasCopied(table));
  }

  /** Leaves a job file for each table, which reloads it whole. */
  public void writeJobs(Path folder) {
    for (SourceTable table : plan.tables) {
      JobFile.write(folder, session, table, queries(table), plan.ddl(table).create());
    }
  }

  /** Gives whether every table was copied. */
  public boolean run() {
    plan.claimTables();
    List<SourceTable> largestFirst = new ArrayList<>(plan.tables);
    largestFirst.sort(Comparator.comparingInt(table -> -queries(table).size()));
    report.forEach(largestFirst, this::copy);
    new ForeignKeys(session, plan).add(report);
    plan.tellWhatIsLeft(report, "");
    return report.finish();
  }

  private List<String> queries(SourceTable table) {
    return requireNonNull(queries.get(table.name));
  }

  private String copy(SourceTable table, TableResult result) {
    if (plan.wasCopied(table.name)) {
      return "skipped: copied earlier";
    }
    long planned = plan.revision(table.name);
    TargetConnection.Work<Long> restart =
        connection -> {
          session.checkpoints.reopen(connection, table.name, planned);
          return plan.exists(table.name) ? session.empty(connection, table.name) : 0;
        };
    if (plan.exists(table.name)) {
      session.transactAtLength("Removing the rows of an unfinished copy", restart);
    } else {
      session.transact("Recording the start", restart);
    }
    try {
      plan.prepare(table.name);
      fill(table, planned + 1, result);
      return "copied";
    } catch (WriterException e) {
      // Another run may have recorded its copy before the last of this run's rows arrived.
      try {
        session.reopen(table.name);
      } catch (WriterException later) {
        e.addSuppressed(later);
      }
      throw e;
    }
  }

  private void fill(SourceTable table, long revision, TableResult result) {
    Instant readAt = Instant.now();
    long rows = session.load(table.name, table.columnNames(), queries(table), result);
    session.transact(
        "Recording the copy",
        connection -> {
          session.checkpoints.complete(connection, table.name, revision, readAt);
          // A second run, or the last commit of a killed one, may have added rows.
          long stored = Session.count(connection, session.name(table.name));
          if (stored != rows) {
            throw new WriterException(
                "it holds " + stored + " rows, but " + rows + " were read; run migrate again");
          }
          return true;
        });
  }
}
