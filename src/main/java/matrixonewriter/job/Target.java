package matrixonewriter.job;

import java.util.List;
import matrixonewriter.config.Destination;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.send.Layout;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.Table;
import matrixonewriter.source.ReaderSchema;
import matrixonewriter.value.Codecs;

/** One table of the job, checked and matched to the job's columns. */
final class Target {
  final Destination destination;
  final Server server;
  final Table table;
  final Layout layout;
  private final WriterConfig config;
  private final Codecs codecs;
  private final Retry retry;

  /** {@code columns} is empty for all of this table's. */
  Target(
      Destination destination,
      Server server,
      List<String> columns,
      ReaderSchema reader,
      WriterConfig config,
      Codecs codecs,
      Retry retry) {
    this.destination = destination;
    this.server = server;
    this.config = config;
    this.codecs = codecs;
    this.retry = retry;
    table =
        retry.run(
            "Checking table " + destination.table,
            () ->
                server.withRollback(
                    link -> new Catalog(link, server.info()).describe(destination.table)));
    layout =
        new Layout(
            table,
            null,
            columns.isEmpty() ? reader.wildcardColumns(table) : columns,
            config.updateColumns,
            codecs);
    if (config.writeMode.overwrites() && !layout.suppliesKey()) {
      throw new WriterException(
          "writeMode "
              + config.writeMode
              + " needs a primary or unique key whose columns are all in column, and "
              + table.name
              + " has none, so it could only append copies. Use insert, or add a key");
    }
  }

  Layout stagedIn(TableName staging) {
    return new Layout(table, staging, layout.listed, config.updateColumns, codecs);
  }

  /**
   * Picks the way of sending into this table or its staging table, and proves the privileges for
   * it.
   */
  RouteProbe route(Layout into) {
    return new RouteProbe(server, into, config, retry);
  }
}
