package matrixonewriter.commit;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import matrixonewriter.config.TableName;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.TableFlush;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.write.RowCounts;

/** Applies the staged rows of several tables in one transaction, once through any fault. */
public final class Committer {
  /** What the caller adds to the transaction. It may be run again, from {@link #begin} on. */
  public interface Host {
    /** Lends the connection for the transaction. */
    <T> T withConnection(TargetConnection.Work<T> work) throws SQLException;

    /** Runs once the tables are locked, before any row changes. */
    void begin(TargetConnection connection) throws SQLException;

    /** Runs after each table's rows, and may refuse the result. */
    void applied(TargetConnection connection, StagedTable table, Result result) throws SQLException;

    /** Leaves a mark that commits with the rows. */
    void mark(TargetConnection connection) throws SQLException;

    /** Waits for any commit that is still in flight, so the answer is final. */
    boolean isMarked(TargetConnection connection) throws SQLException;
  }

  /** What one table's staged rows did. */
  public static final class Result {
    public final long staged;

    /** Whether an overwrite removed some row. */
    public final boolean removedRows;

    /** The change to the writers' counts. */
    public final RowCounts change;

    private Result(long staged, boolean removedRows, RowCounts change) {
      this.staged = staged;
      this.removedRows = removedRows;
      this.change = change;
    }
  }

  /** Where the table cannot be locked, another session may take a key after the look-up. */
  private static final int DUPLICATE_TRIES = 8;

  private final Server server;
  private final List<StagedTable> tables;
  private final Host host;
  private boolean inDoubt;
  private int duplicates;
  private RowCounts change = RowCounts.ZERO;

  public Committer(Server server, List<StagedTable> tables, Host host) {
    this.server = server;
    this.tables = tables;
    this.host = host;
  }

  /**
   * Gives the change to the writers' counts. After a failure nothing has changed, unless {@link
   * #isInDoubt}.
   */
  public RowCounts commit(String what, Retry retry) throws SQLException {
    if (TableFlush.isNeeded(tables.stream().mapToLong(StagedTable::mostRemovedEntries).sum())) {
      tables.forEach(table -> table.flush.start());
      tables.forEach(table -> table.flush.await());
    }
    retry.attempt(
        what,
        () ->
            (inDoubt && server.withRollback(host::isMarked)) || host.withConnection(this::attempt));
    return change;
  }

  /** Whether a commit was sent, and its outcome never learnt. */
  public boolean isInDoubt() {
    return inDoubt;
  }

  private boolean attempt(TargetConnection connection) throws SQLException {
    inDoubt = false;
    connection.useTransactions();
    try {
      change = apply(connection);
    } catch (SQLException e) {
      boolean raced =
          Fault.of(e) == Fault.DUPLICATE_KEY
              && tables.stream().anyMatch(StagedTable::takesDuplicates);
      throw raced && ++duplicates < DUPLICATE_TRIES
          ? new SQLException(e.getMessage(), Fault.TRY_AGAIN, e)
          : e;
    }
    try {
      connection.commit();
    } catch (SQLException e) {
      inDoubt = !Fault.undidCommit(e);
      throw e;
    }
    return true;
  }

  private RowCounts apply(TargetConnection connection) throws SQLException {
    Map<StagedTable, Long> staged = new HashMap<>();
    for (StagedTable table : tables) {
      table.merge.lock(connection);
      staged.put(table, table.count(connection));
    }
    host.begin(connection);
    List<StagedTable> ordered = parentsFirst();
    boolean[] removedRows = new boolean[ordered.size()];
    for (int index = ordered.size() - 1; index >= 0; index--) {
      removedRows[index] = ordered.get(index).merge.removeOldRows(connection);
    }
    RowCounts all = RowCounts.ZERO;
    for (int index = 0; index < ordered.size(); index++) {
      StagedTable table = ordered.get(index);
      long rows = requireNonNull(staged.get(table));
      RowCounts one = table.merge.run(connection, rows);
      host.applied(connection, table, new Result(rows, removedRows[index], one));
      all = all.plus(one);
      // In another session, since the host's SQL can change how a definition is spelt.
      server.withRollback(other -> table.verify(new Catalog(other, server.info())));
    }
    host.mark(connection);
    return all;
  }

  private List<StagedTable> parentsFirst() {
    Map<TableName, StagedTable> left = new HashMap<>();
    tables.forEach(table -> left.put(table.name(), table));
    List<StagedTable> ordered = new ArrayList<>();
    tables.forEach(table -> visit(table.name(), left, ordered));
    return ordered;
  }

  private static void visit(
      TableName name, Map<TableName, StagedTable> left, List<StagedTable> ordered) {
    StagedTable table = left.remove(name);
    if (table != null) {
      table.parents().forEach(parent -> visit(parent, left, ordered));
      ordered.add(table);
    }
  }
}
