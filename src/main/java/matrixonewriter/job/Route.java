package matrixonewriter.job;

import java.sql.SQLException;
import java.util.stream.IntStream;
import matrixonewriter.config.LoadMethod;
import matrixonewriter.config.WriteMode;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.send.Action;
import matrixonewriter.send.BulkSender;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Rows;
import matrixonewriter.send.StatementSender;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Link;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.ServerInfo;
import matrixonewriter.write.Outlet;
import org.jspecify.annotations.Nullable;

/** The way of sending into one table: chosen, tried with no rows, and explained. */
final class Route {
  final Outlet outlet;

  /** For the log. */
  final String description;

  private final Server server;
  private final Layout layout;
  private final Retry retry;

  Route(Server server, Layout layout, WriterConfig config, Retry retry) {
    this.server = server;
    this.layout = layout;
    this.retry = retry;
    ServerInfo info = server.info();
    StatementSender statements = new StatementSender(layout, info, config.statementRows);
    BulkSender bulk = new BulkSender(layout, statements, true);
    String obstacle =
        config.loadMethod == LoadMethod.INSERT ? "loadMethod is insert" : loadObstacle(bulk);
    String scratchObstacle = null;
    if (obstacle != null && config.loadMethod == LoadMethod.LOAD) {
      throw new WriterException(
          "loadMethod is load, but " + layout.table + " cannot be loaded in bulk: " + obstacle);
    }
    if (obstacle != null) {
      require("INSERT", statements::touch);
    }
    if (config.writeMode.overwrites()) {
      Action overwrite = overwrite(config.writeMode, info.matrixOne);
      require("writeMode " + config.writeMode, link -> statements.touch(link, overwrite));
      scratchObstacle =
          obstacle == null
              ? refusal(
                  link -> bulk.sendThroughScratch(link, new Rows(layout.fields.size()), overwrite))
              : null;
    }
    if (scratchObstacle != null && config.loadMethod == LoadMethod.LOAD) {
      throw new WriterException(
          "loadMethod is load, but writeMode "
              + config.writeMode
              + " then needs a scratch table beside "
              + layout.table
              + ": "
              + scratchObstacle);
    }
    outlet =
        new Outlet(
            server,
            layout,
            obstacle != null
                ? statements
                : new BulkSender(layout, statements, scratchObstacle == null),
            config,
            obstacle == null
                && scratchObstacle == null
                && config.writeMode == WriteMode.UPDATE
                && mayReplace(bulk));
    if (obstacle != null) {
      description = "INSERT batches, because " + obstacle;
    } else {
      description =
          "bulk load"
              + (scratchObstacle == null
                  ? ""
                  : ", with batches for stored keys, because no scratch table can be used: "
                      + scratchObstacle);
    }
  }

  private interface Trial {
    void run(Link link) throws SQLException;
  }

  private @Nullable String loadObstacle(BulkSender bulk) {
    if (!server.info().loadsInBulk()) {
      return "bulk loads need MatrixOne 3 or MySQL 8";
    }
    return layout.loadObstacle == null ? refusal(bulk::touch) : layout.loadObstacle;
  }

  /**
   * A delete and an insert equal an update of every column, unless the delete reaches other tables.
   */
  private boolean mayReplace(BulkSender bulk) {
    return server.info().matrixOne
        && layout.updatesWholeRow
        && !retry.run(
            "Checking table " + layout.table,
            () ->
                server.rehearse(
                    link -> new Catalog(link, server.info()).mayHaveChildren(layout.table)))
        && refusal(
                link ->
                    bulk.sendThroughScratch(
                        link, new Rows(layout.fields.size()), overwrite(WriteMode.REPLACE, true)))
            == null;
  }

  /** What the mode does to a stored row, with no rows to do it to. */
  private Action overwrite(WriteMode mode, boolean matrixOne) {
    Key key = layout.keys.get(0);
    if (mode == WriteMode.UPDATE) {
      int[] assigned =
          IntStream.range(0, layout.fields.size())
              .filter(
                  field ->
                      layout.fields.get(field).updatable
                          && (layout.keys.size() > 1 || !key.has(field)))
              .toArray();
      return matrixOne && assigned.length > 0
          ? Action.update(layout, new int[0], key, assigned)
          : new Action(Action.Kind.UPSERT, new int[0], key, assigned);
    }
    return new Action(matrixOne ? Action.Kind.DELETE : Action.Kind.REPLACE, new int[0], key);
  }

  private void require(String what, Trial trial) {
    String refusal = refusal(trial);
    if (refusal != null) {
      throw new WriterException(
          "this user cannot use " + what + " on " + layout.table + ": " + refusal);
    }
  }

  private @Nullable String refusal(Trial trial) {
    try {
      retry.attempt(
          "Checking privileges on " + layout.table,
          () ->
              server.rehearse(
                  link -> {
                    trial.run(link);
                    return true;
                  }));
      return null;
    } catch (SQLException e) {
      return WriterException.describe(e);
    }
  }
}
