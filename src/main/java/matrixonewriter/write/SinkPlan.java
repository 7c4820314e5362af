package matrixonewriter.write;

import java.io.Serializable;
import matrixonewriter.send.RouteChoice;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.ServerInfo;
import matrixonewriter.server.TableSignature;

/** The result of the start-up checks for one table: all that a writer needs but a connection. */
public final class SinkPlan implements Serializable {
  private static final long serialVersionUID = 1L;

  public final TargetTable target;
  public final RouteChoice routes;
  final ServerInfo server;

  SinkPlan(TargetTable target, RouteChoice routes, ServerInfo server) {
    this.target = target;
    this.routes = routes;
    this.server = server;
  }

  /** Proves the privileges and chooses the routes. It changes nothing. */
  public static SinkPlan check(TargetTable target, Server server, Retry retry) {
    RouteProbe probe = new RouteProbe(server, target.layout(server, retry), target.options, retry);
    return new SinkPlan(target, probe.routes(target.strategy), server.info());
  }

  public SinkPlan withSignature(TableSignature newer) {
    return new SinkPlan(target.withSignature(newer), routes, server);
  }
}
