package matrixonewriter.job;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.List;
import matrixonewriter.config.Destination;
import matrixonewriter.config.Publish;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.conflict.ConflictStrategy;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.Table;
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
import matrixonewriter.value.Codecs;
import matrixonewriter.write.TableSink;
import org.jspecify.annotations.Nullable;

/** One table of the job, matched to the job's columns. */
final class Target {
  final Destination destination;
  final Server server;
  final Layout layout;
  final Codecs codecs;
  final ConflictStrategy strategy;
  TableSignature signature;
  private final WriterConfig config;
  private @Nullable TableSink writer;

  Target(
      Destination destination,
      Server server,
      Catalog.Entry entry,
      List<String> columns,
      WriterConfig config,
      Codecs codecs) {
    this.destination = destination;
    this.server = server;
    this.config = config;
    this.codecs = codecs;
    Table table = entry.table;
    signature = entry.signature;
    strategy = ConflictStrategy.of(config.writeMode);
    List<String> listed =
        columns.stream()
            .map(name -> table.hasColumn(name) ? table.column(name).name : name)
            .collect(toList());
    layout =
        new Layout(
            table,
            new ColumnMapping(
                listed, config.updateColumns, config.versionColumn, config.deleteMarker),
            codecs);
    if (strategy.overwrites() && !layout.keys.areSupplied()) {
      throw new WriterException(
          "writeMode "
              + config.writeMode
              + " needs a primary or unique key whose columns are all in column, and "
              + table.name
              + " has none, so it could only append copies. Use insert, or add a key");
    }
  }

  /** The routes lead into this table, or into its staging table. */
  void open(Routes routes, ConflictStrategy used, TableSignature written) {
    writer = new TableSink(server, routes, used, written, config);
  }

  TableSink writer() {
    return requireNonNull(writer, "the table has no route yet");
  }

  /** The job's own preSql may have truncated the table, which is no change by another session. */
  void afterPreSql(Retry retry) {
    signature =
        retry.run(
            "Checking table " + layout.table.name,
            () ->
                server.withRollback(
                    connection -> {
                      catchUp(connection);
                      return signature.afterEmptying(new Catalog(connection, server.info()));
                    }));
    if (config.publish == null) {
      open(writer().routes, strategy, signature);
    }
  }

  /** Fails if another session has changed the table since it was checked. */
  boolean verify(Catalog catalog) throws SQLException {
    signature.verify(catalog);
    if (!layout.table.hasChildren()
        && (strategy.overwrites() || config.publish == Publish.OVERWRITE)) {
      signature.verifyChildless(catalog);
    }
    return true;
  }

  /** Makes the connection's node wait for what the job has committed on the others. */
  void catchUp(TargetConnection connection) throws SQLException {
    Routes routes = writer().routes;
    if (!layout.dialect.has(Trait.COMPUTE_NODES)) {
      return;
    }
    // A user with only the INSERT privilege may load a keyed table, and not insert into it.
    if (routes.lock == null || config.publish != null) {
      connection.execute(new WriteSql(layout).insertNothing());
    } else {
      routes.lock.take(connection);
    }
  }

  /** The column for each of a record's values. A marker that the table lacks counts as text. */
  List<Column> listedColumns() {
    Table table = layout.table;
    return layout.mapping.listed.stream()
        .map(
            name ->
                table
                    .find(name)
                    .orElseGet(() -> Column.of(name, DataType.of(TypeKind.TEXT, "text"))))
        .collect(toList());
  }
}
