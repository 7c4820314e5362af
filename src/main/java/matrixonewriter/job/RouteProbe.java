package matrixonewriter.job;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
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
import matrixonewriter.server.Link;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.write.TableWriter;
import org.jspecify.annotations.Nullable;

/** The way of sending into one table: chosen, tried with no rows, and explained. */
final class RouteProbe {

  final TableWriter outlet;

  /** For the log. */
  final String description;

  private final Server server;
  private final Layout layout;
  private final Retry retry;

  RouteProbe(Server server, Layout layout, WriterConfig config, Retry retry) {
    this.server = server;
    this.layout = layout;
    this.retry = retry;
    StatementSender statements = new StatementSender(layout, server.info(), config.statementRows);
    BulkSender trial = new BulkSender(layout, statements, EnumSet.allOf(Action.Kind.class));
    String obstacle =
        config.loadMethod == LoadMethod.INSERT ? "loadMethod is insert" : loadObstacle(trial);
    if (obstacle != null) {
      requireNotBulk(config, obstacle);
      require("INSERT", statements::touch);
    }

    Set<Action.Kind> throughScratch = EnumSet.noneOf(Action.Kind.class);
    String scratchObstacle = null;
    for (Action overwrite : overwrites(config.writeMode)) {
      require("writeMode " + config.writeMode, link -> statements.touch(link, overwrite));
      String refusal = obstacle == null ? scratchRefusal(trial, overwrite) : null;
      if (refusal == null) {
        throughScratch.add(overwrite.kind);
      } else {
        scratchObstacle = "no scratch table can be used: " + refusal;
        requireNotBulk(config, scratchObstacle);
      }
    }
    boolean updatesByReplacing =
        obstacle == null
            && config.writeMode == WriteMode.UPDATE
            && layout.matrixOne
            && layout.updatesWholeRow
            && scratchRefusal(trial, delete()) == null;
    if (updatesByReplacing) {
      throughScratch.add(Action.Kind.DELETE);
    }

    outlet =
        new TableWriter(
            server,
            layout,
            obstacle == null ? new BulkSender(layout, statements, throughScratch) : statements,
            config,
            updatesByReplacing);
    if (obstacle != null) {
      description = "INSERT batches, because " + obstacle;
    } else {
      description =
          "bulk load"
              + (scratchObstacle == null
                  ? ""
                  : ", with statements for stored keys, because " + scratchObstacle);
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

  private void requireNotBulk(WriterConfig config, String obstacle) {
    if (config.loadMethod == LoadMethod.LOAD) {
      throw new WriterException(
          "loadMethod is load, but " + layout.table + " cannot be loaded in bulk: " + obstacle);
    }
  }

  /** Each thing that the mode may do to a stored row, with no rows to do it to. */
  private List<Action> overwrites(WriteMode mode) {
    if (!mode.overwrites()) {
      return emptyList();
    }
    if (mode == WriteMode.REPLACE) {
      return singletonList(
          layout.matrixOne ? delete() : new Action(Action.Kind.REPLACE, Action.NO_ROWS, null));
    }
    if (!layout.matrixOne) {
      return singletonList(
          new Action(
              Action.Kind.UPSERT, Action.NO_ROWS, null, layout.select(field -> field.updatable)));
    }
    Key key = layout.keys.get(0);
    // With and without a change to the other keys.
    return Stream.of(
            layout.select(field -> field.updatable && !field.inKey), layout.updatableBesides(key))
        .filter(assigned -> assigned.length > 0)
        .map(assigned -> Action.update(layout, Action.NO_ROWS, key, assigned))
        .collect(toList());
  }

  private Action delete() {
    return new Action(Action.Kind.DELETE, Action.NO_ROWS, layout.keys.get(0));
  }

  private @Nullable String scratchRefusal(BulkSender bulk, Action action) {
    return refusal(link -> bulk.sendThroughScratch(link, new Rows(layout.fields.size()), action));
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
              server.withRollback(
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
