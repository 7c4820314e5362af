package matrixonewriter.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.List;
import matrixonewriter.commit.StagedTable;
import matrixonewriter.config.Destination;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.send.ColumnMapping;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Routes;
import matrixonewriter.send.WriteSql;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.TableSignature;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import matrixonewriter.value.DateFormats;
import matrixonewriter.write.SinkPlan;
import matrixonewriter.write.SinkRuntime;
import matrixonewriter.write.TableSink;
import matrixonewriter.write.TargetTable;
import org.jspecify.annotations.Nullable;

/** One table of the job, matched to the job's columns. */
final class Target {
  final Destination destination;
  final Server server;
  final Layout layout;
  final TargetTable table;

  private final Retry retry;
  private @Nullable StagedTable staged;
  private @Nullable TableSink sink;

  Target(
      Destination destination,
      Server server,
      Retry retry,
      Catalog.Entry entry,
      List<String> columns,
      WriterConfig config,
      DateFormats dates) {
    this.destination = destination;
    this.server = server;
    this.retry = retry;
    List<String> listed =
        columns.stream()
            .map(name -> entry.table.find(name).map(column -> column.name).orElse(name))
            .collect(toList());
    table =
        new TargetTable(
            entry,
            new ColumnMapping(
                listed, config.updateColumns, config.versionColumn, config.deleteMarker),
            config.options,
            dates);
    layout = table.layout(server, retry);
  }

  /** Chooses the routes into this table. */
  void open() {
    open(SinkPlan.check(table, server, retry));
  }

  void open(StagedTable staging) {
    staged = staging;
    sink = staging.sink;
  }

  private void open(SinkPlan plan) {
    sink = new TableSink(plan, server, retry, SinkRuntime.ofThisJvm());
  }

  TableSink sink() {
    return requireNonNull(sink, "the table has no route yet");
  }

  /** The job's own preSql may have truncated the table, which is no change by another session. */
  void afterPreSql() {
    TableSignature signature =
        retry.run(
            "Checking table " + layout.table.name,
            () ->
                server.withRollback(connection -> {
                  catchUp(connection);
                  return table.signature.afterEmptying(new Catalog(connection, server.info()));
                }));
    if (staged == null) {
      open(sink().plan.withSignature(signature));
    } else {
      staged.expect(signature);
    }
  }

  /** Makes the connection's node wait for what the job has committed on the others. */
  void catchUp(TargetConnection connection) throws SQLException {
    Routes routes = sink().routes;
    if (!layout.dialect.has(Trait.COMPUTE_NODES)) {
      return;
    }
    // A user with only the INSERT privilege may load a keyed table, and not insert into it.
    if (routes.lock == null || staged != null) {
      connection.execute(new WriteSql(layout).insertNothing());
    } else {
      routes.lock.take(connection);
    }
  }

  /** The column for each of a record's values. A marker that the table lacks counts as text. */
  List<Column> listedColumns() {

    return layout.mapping.listed.stream()
        .map(name ->
            layout
                .table
                .find(name)
                .orElseGet(() -> Column.of(name, DataType.of(TypeKind.TEXT, "text"))))
        .collect(toList());
  }
}
