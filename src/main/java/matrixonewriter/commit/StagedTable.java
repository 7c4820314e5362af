package matrixonewriter.commit;

import static java.util.Collections.emptyList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import matrixonewriter.config.Publish;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.conflict.ConflictStrategy;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.Table;
import matrixonewriter.send.Action;
import matrixonewriter.send.Layout;
import matrixonewriter.send.RouteChoice;
import matrixonewriter.send.Routes;
import matrixonewriter.send.WriteSql;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Privileges;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TableFlush;
import matrixonewriter.server.TableSignature;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.write.RouteProbe;
import matrixonewriter.write.RowCounts;
import matrixonewriter.write.SinkPlan;
import matrixonewriter.write.SinkRuntime;
import matrixonewriter.write.TableSink;
import matrixonewriter.write.TargetTable;

/** A table whose rows wait in a staging table, until a {@link Committer} applies them. */
public final class StagedTable {
  /** Writes into the staging table. */
  public final TableSink sink;

  final Merge merge;
  final TableFlush flush;
  private final Layout layout;
  private TargetTable target;
  private RowCounts written = RowCounts.ZERO;

  /**
   * Proves the privileges, and creates the staging table {@code name}. The caller drops it, also if
   * this fails. {@code siblings} are all the tables that will be committed together.
   */
  public StagedTable(
      Server server,
      Retry retry,
      SinkRuntime runtime,
      TargetTable target,
      Publish publish,
      TableName name,
      Collection<TableName> siblings) {
    this.target = target;
    layout = target.layout(server, retry);
    ConflictStrategy applied =
        publish == Publish.APPEND ? target.strategy : ConflictStrategy.INSERT;
    RouteChoice choice =
        new RouteProbe(server, layout, target.options, retry).routesFromStaging(applied, publish);
    TargetTable staging = create(server, retry, applied, name, siblings);
    sink = new TableSink(SinkPlan.check(staging, server, retry), server, retry, runtime);
    merge =
        new Merge(
            new Routes(layout, choice, () -> false, target.options, server.info()),
            applied,
            publish,
            sink);
    requirePrivileges(new Privileges(server, retry));
    flush = new TableFlush(server, layout.dialect, layout.table, merge.removesRows());
    flush.start();
  }

  private TargetTable create(
      Server server,
      Retry retry,
      ConflictStrategy applied,
      TableName name,
      Collection<TableName> siblings) {
    boolean replayed = applied.overwrites();
    // What a version or a delete does depends on the target's rows, so all such rows are kept.
    // A copy needs no keys here either: its source has judged them.
    boolean log = target.options.exactCopy || (replayed && ConflictStrategy.followsChanges(layout));
    boolean numbered =
        replayed
            || Overwrite.updatesByRanges(layout)
            || (!target.options.exactCopy && layout.table.features.hasCounter);
    StagingDefinition definition =
        new StagingDefinition(
            layout, numbered, log, applied.keepsStoredValues(), target.options.exactCopy);
    Catalog.Entry entry;
    server.noteNewTables();
    try {
      entry =
          retry.attempt(
              "Creating the staging table for " + name(),
              () ->
                  server.transact(connection -> {
                    // A user may be able to create a table, and not to drop it.
                    connection.execute("DROP TABLE IF EXISTS " + Sql.name(name));
                    connection.execute(definition.createSql(name));
                    connection.commit();
                    return new Catalog(connection, server.info()).entry(name);
                  }));
    } catch (SQLException e) {
      Privileges privileges = new Privileges(server, retry);
      throw privileges.explain(
          "a staging table for " + name(), e, () -> privileges.grantToCreate(name));
    }
    // A parent that is staged too can be judged only once both tables have their rows.
    List<ForeignKey> parents = new ArrayList<>(target.table.visibleForeignKeys());
    parents.removeIf(key -> target.options.exactCopy || siblings.contains(key.parent));
    // A record may hold a value for a generated column, which no table is sent.
    List<Column> columns = new ArrayList<>(definition.columns);
    target.table.columns.stream().filter(column -> column.generated).forEach(columns::add);
    return target.stagedIn(
        new Table(
            entry.table.name, columns, definition.keys, parents, emptyList(), entry.table.features),
        entry.signature,
        log ? ConflictStrategy.INSERT : target.strategy);
  }

  private void requirePrivileges(Privileges privileges) {
    String purpose = "publish on " + name();
    privileges.require(
        purpose,
        "SELECT",
        name(),
        connection -> connection.query("SELECT 1 FROM " + Sql.name(name()) + " WHERE 1 = 0"));
    privileges.requireOnOwnTable(purpose, sink.layout.table.name, merge::insertNothing);
    for (Action trial : merge.trials()) {
      privileges.require(
          purpose,
          trial.kind == Action.Kind.DELETE ? "DELETE" : "UPDATE",
          name(),
          connection -> connection.execute(new WriteSql(layout).withoutRows(trial)));
    }
  }

  /** Of the table that the rows are for. */
  public TableName name() {
    return target.table.name;
  }

  /** For a table that the host's own SQL has emptied since. */
  public void expect(TableSignature signature) {
    target = target.withSignature(signature);
  }

  /** Takes what one of the sink's writers has flushed. */
  public synchronized void addWritten(RowCounts counts) {
    written = written.plus(counts);
  }

  /** Whether the server can apply so many rows in one transaction. */
  public synchronized boolean fitsOneTransaction() {
    return written.gained <= layout.quirks.maxRows && written.bytes <= layout.quirks.maxBytes;
  }

  /** An overwrite's are not known, and count as many. */
  synchronized long mostRemovedEntries() {
    return TableFlush.entries(
        layout.table, merge.isOverwrite() ? Integer.MAX_VALUE : written.written);
  }

  boolean takesDuplicates() {
    return target.strategy.takesDuplicates();
  }

  Stream<TableName> parents() {
    return layout.keys.parents.stream().map(key -> key.table);
  }

  /** Gives the number of staged rows, which must be what the writers wrote. */
  synchronized long count(TargetConnection connection) throws SQLException {
    TableName staging = sink.layout.table.name;
    long staged = connection.queryNumber("SELECT COUNT(*) FROM " + Sql.name(staging));
    boolean mayBeFewer = sink.plan.target.strategy.isLeftToServer(sink.layout) && staged > 0;
    if (staged > written.gained || (staged < written.gained && !mayBeFewer)) {
      throw new WriterException(
          staging + " holds " + staged + " rows, but " + written.gained + " were written");
    }
    return staged;
  }

  /** Fails if another session has changed the table since it was checked. */
  boolean verify(Catalog catalog) throws SQLException {
    if (!target.options.exactCopy && !target.table.hasChildren() && merge.removesRows()) {
      target.signature.verifyChildless(catalog);
    }
    target.signature.verify(catalog);
    return true;
  }
}
