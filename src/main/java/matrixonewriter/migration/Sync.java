package matrixonewriter.migration;

import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import matrixonewriter.config.WriterException;
import matrixonewriter.migration.Checkpoints.Checkpoint;
import matrixonewriter.schema.Table;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;
import org.jspecify.annotations.Nullable;

/** Brings a migrated database up to date with its source. */
public final class Sync {
  /** The user's choices. */
  public static final class Options {
    final @Nullable String cursor;
    final long overlap;
    final boolean allowEmpty;
    final int parts;

    /** {@code parts} is the most that a table is split into when it is read whole. */
    public Options(@Nullable String cursor, long overlap, boolean allowEmpty, int parts) {
      this.cursor = cursor;
      this.overlap = overlap;
      this.allowEmpty = allowEmpty;
      this.parts = parts;
    }
  }

  /** How often a table is tried while other runs keep changing it first. */
  private static final int ATTEMPTS = 3;

  private final Session session;
  private final Report report;
  private final Options options;
  private final SchemaPlan plan;

  /** Reads both ends and changes nothing. */
  public Sync(
      Session session,
      Report report,
      SourceConnection source,
      List<SourceTable> tables,
      Options options)
      throws SQLException {
    this.session = session;
    this.report = report;
    this.options = options;
    String cursor = options.cursor;
    if (cursor != null && tables.stream().allMatch(table -> Cursor.of(table, cursor) == null)) {
      throw new WriterException(
          "--cursor: no table has both a key and a date, time or integer column '" + cursor + "'");
    }
    plan = new SchemaPlan(session, source, tables);
  }

  /** Prints the DDL as a script. */
  public void printDdl() {
    plan.print(report, table -> true);
  }

  /** Gives whether every table is up to date. */
  public boolean run() {
    plan.claimTables();
    for (List<SourceTable> round : ForeignKeys.childrenFirst(plan.tables)) {
      report.forEach(round, this::update);
    }
    // MySQL's ON DELETE SET NULL and ON UPDATE CASCADE change a child without moving its cursor.
    ForeignKeys keys = new ForeignKeys(session, plan);
    report.forEach(
        plan.tables.stream()
            .filter(table -> Cursor.of(table, options.cursor) != null && !report.failed(table.name))
            .filter(table -> keys.hasOrphans(table, report))
            .collect(toList()),
        (table, result) ->
            attempt(table, result, TableSync::reload) + ": rows had lost their parent");
    keys.add(report);
    plan.tellWhatIsLeft(report, "");
    return report.finish();
  }

  private String update(SourceTable table, TableResult result) {
    for (SourceTable child : ForeignKeys.descendants(table, plan.tables)) {
      if (report.failed(child.name)) {
        throw new WriterException("left as it was, since its child " + child.name + " failed");
      }
    }
    if (plan.statements(table.name).isEmpty()) {
      return attempt(table, result, TableSync::update);
    }
    // A new column has values in rows whose cursor has not moved, so all rows must be read.
    session.reopen(table.name);
    plan.prepare(table.name);
    return attempt(table, result, TableSync::reload);
  }

  /** A run that another overtakes reads the source again, so old rows never replace newer ones. */
  private String attempt(SourceTable table, TableResult result, Function<TableSync, String> work) {
    for (int attempt = 1; ; attempt++) {
      Checkpoint seen = checkpoint(table);
      Table target = plan.stored(table.name);
      if (attempt > 1 && !session.describe(table.name).columnNames().equals(target.columnNames())) {
        throw new WriterException("another run added a column meanwhile; run sync again");
      }
      try (Scratch scratch = new Scratch(session, table.name, seen.revision)) {
        String outcome =
            work.apply(new TableSync(session, options, table, target, seen, scratch, result));
        scratch.adoptLeftovers(plan.existing);
        return outcome;
      } catch (WriterException e) {
        if (attempt == ATTEMPTS || checkpoint(table).revision == seen.revision) {
          throw e;
        }
      }
    }
  }

  private Checkpoint checkpoint(SourceTable table) {
    return session.read(
        "Reading the checkpoint", connection -> session.checkpoints.of(connection, table.name));
  }
}
