package matrixonewriter.server;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The hosts of one jdbcUrl: which gets the next piece of work, and its idle connections. */
final class Hosts {
  private static final long REST_NANOS = TimeUnit.SECONDS.toNanos(30);

  /** One address. The enclosing object guards its state. */
  static final class Host {
    final String url;
    private final Deque<TargetConnection> idle = new ArrayDeque<>();
    private int inFlight;
    private long restingUntil = System.nanoTime();

    private Host(String url) {
      this.url = url;
    }
  }

  /** The host that was chosen longest ago comes first, so ties rotate. */
  private final List<Host> rotation = new ArrayList<>();

  private boolean spreading;

  Hosts(List<String> urls) {
    urls.forEach(url -> rotation.add(new Host(url)));
  }

  synchronized void spread() {
    spreading = true;
  }

  synchronized int size() {
    return rotation.size();
  }

  /** The live host with the least in flight; if all have failed lately, the next in turn. */
  synchronized Host take() {
    long now = System.nanoTime();
    Host chosen =
        Collections.min(
            rotation,
            Comparator.comparingInt(
                host -> host.restingUntil - now > 0 ? Integer.MAX_VALUE : host.inFlight));
    if (spreading || chosen.restingUntil - now > 0) {
      rotation.remove(chosen);
      rotation.add(chosen);
    }
    chosen.inFlight++;
    return chosen;
  }

  synchronized @Nullable TargetConnection idleConnection(Host host) {
    return host.idle.poll();
  }

  synchronized void giveBack(Host host, @Nullable TargetConnection reusable) {
    host.inFlight--;
    if (reusable != null) {
      host.idle.push(reusable);
      host.restingUntil = System.nanoTime();
    }
  }

  /** Skips the host for a while. Its idle connections are likely dead too. */
  synchronized void rest(Host host) {
    host.restingUntil = System.nanoTime() + REST_NANOS;
    host.idle.forEach(TargetConnection::cut);
    host.idle.clear();
  }

  synchronized void closeIdle() {
    for (Host host : rotation) {
      host.idle.forEach(TargetConnection::close);
      host.idle.clear();
    }
  }
}
