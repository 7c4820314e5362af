package matrixonewriter.job;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import matrixonewriter.config.Destination;
import matrixonewriter.config.JdbcUrl;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.StopSignal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The servers that a job writes to: one for each jdbcUrl. */
final class Servers {
  private static final Logger LOG = LoggerFactory.getLogger(Servers.class);

  /** Long enough for a blip, and short enough that a mistyped host is soon reported. */
  private static final Duration LOGIN_PATIENCE = Duration.ofSeconds(10);

  private final WriterConfig config;
  private final Map<JdbcUrl, Server> byUrl = new LinkedHashMap<>();

  Servers(WriterConfig config) {
    this.config = config;
    config.destinations.forEach(destination ->
        byUrl.computeIfAbsent(destination.url, url -> new Server(config.login(destination))));
  }

  void connect(String jobId, StopSignal stop) {
    byUrl.forEach((url, server) -> {
      if (url.holdsPassword()) {
        LOG.warn(
            "jdbcUrl holds a password, and DataX prints the URL at the start of its log. Move it to password or passwordEnv");
      }
      server.connect(new Retry(LOGIN_PATIENCE, config.secrets, stop));
      LOG.info("Job {} writes to {}, version {}", jobId, server, server.info().version);
    });
  }

  Server of(Destination destination) {
    return requireNonNull(byUrl.get(destination.url));
  }

  Collection<Server> all() {
    return byUrl.values();
  }
}
