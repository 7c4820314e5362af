package matrixonewriter.migration;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.commit.Committer;
import matrixonewriter.commit.StagedTable;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Fault;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.write.RunId;

/** The one transaction in which related tables change, with their checkpoints. */
final class GroupCommit implements Committer.Host {
  private final CopyRun run;
  private final TargetDatabase target;
  private final Map<StagedTable, TableChanges> tables = new LinkedHashMap<>();
  private final Map<TableChanges, Long> deleted = new LinkedHashMap<>();
  private final String id = RunId.next();

  GroupCommit(CopyRun run, List<TableChanges> group) {
    this.run = run;
    target = run.target;
    // Two runs then take their locks in one order.
    group.stream()
        .sorted(Comparator.comparing(table -> table.source.name))
        .forEach(table -> tables.put(table.staged(), table));
  }

  void run() {
    Committer committer = new Committer(target.server(), new ArrayList<>(tables.keySet()), this);
    try {
      committer.commit("Changing the table", target.retry);
    } catch (SQLException e) {
      if (Fault.of(e) == Fault.BAD_VALUE) {
        tables
            .values()
            .forEach(
                table -> run.rules.judge(table.source, e, table.staged().sink.layout.table.name));
      }
      throw new WriterException("Changing the table failed", e);
    }
  }

  /** Follows the commit. A table counts as done once its generated columns equal the source's. */
  void confirm() {
    for (TableChanges table : tables.values()) {
      try {
        run.rules.compare(table.source);
      } catch (WriterException e) {
        // Only a whole reading would mend the rows that the cursor has passed.
        target.transact(
            "Recording wrong values",
            connection ->
                target.checkpoints.reopen(
                    connection, table.source.name, run.plan().sourceIdentity));
        throw e;
      }
    }
    deleted.forEach(TableChanges::report);
  }

  @Override
  public <T> T withConnection(TargetConnection.Work<T> work) throws SQLException {
    return target.server().borrow(connection -> connection.atLength(work));
  }

  @Override
  public void begin(TargetConnection connection) throws SQLException {
    for (TableChanges table : tables.values()) {
      table.lock(connection);
      target.progress.takeOver(connection, table.source.name, id);
    }
  }

  @Override
  public void applied(TargetConnection connection, StagedTable staged, Committer.Result result)
      throws SQLException {
    TableChanges table = requireNonNull(tables.get(staged));
    String name = table.source.name;
    long stored = target.count(connection, name);
    if (stored != table.sourceRows()) {
      throw new WriterException(
          name
              + " would hold "
              + stored
              + " rows where the source has "
              + table.sourceRows()
              + "; keep other sessions from writing to it, and sync it without --cursor");
    }
    deleted.put(table, result.change.deleted);
  }

  @Override
  public void mark(TargetConnection connection) throws SQLException {
    Instant readAt = run.snapshot().takenAt();
    for (TableChanges table : tables.values()) {
      String name = table.source.name;
      Cursor cursor = table.cursor;
      target.checkpoints.complete(
          connection,
          name,
          readAt,
          cursor == null ? "" : cursor.column.name,
          cursor == null ? "" : cursor.greatest(connection, target.name(name), readAt));
      target.progress.complete(connection, name, id, table.sourceRows(), readAt);
    }
  }

  @Override
  public boolean isMarked(TargetConnection connection) throws SQLException {
    return target.progress.isOwnedBy(connection, tables.values().iterator().next().source.name, id);
  }
}
