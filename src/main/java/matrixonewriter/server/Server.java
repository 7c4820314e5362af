package matrixonewriter.server;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import matrixonewriter.config.Destination;
import matrixonewriter.config.JdbcUrl;
import matrixonewriter.config.Secrets;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server behind one jdbcUrl. It lends connections, reused and spread over the hosts. */
public final class Server implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);
  private static final long CATALOG_LAG_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final Duration CLEAN_UP_PATIENCE = Duration.ofSeconds(15);

  private final JdbcUrl url;
  private final Secrets secrets;
  private final Connector connector;
  private final TrialTables trials;
  private final StorageCheck storage;
  private final Set<Link> lent = ConcurrentHashMap.newKeySet();
  private volatile Hosts hosts;
  private volatile boolean reached;
  private volatile boolean driverPicksHost;
  private volatile long lagEndsAt = System.nanoTime();

  public Server(WriterConfig config, JdbcUrl url) {
    this.url = url;
    secrets = config.secrets;
    connector = new Connector(config, url);
    Destination first =
        config.destinations.stream()
            .filter(table -> table.url.equals(url))
            .findFirst()
            .orElse(config.destinations.get(0));
    trials = new TrialTables(first.table.database());
    storage = new StorageCheck(trials);
    hosts = new Hosts(url.hosts().stream().map(url::of).collect(toList()));
  }

  /** Logs in, and learns what the server is. */
  public void connect(Retry retry) {
    retry.run(
        "Connecting to " + url + " as " + connector.username(),
        () -> onSomeHost(true, link -> true));
    reached = true;
    if (!dialect().has(Trait.COMPUTE_NODES) && hosts.size() > 1) {
      // Elsewhere the hosts are not equals: some may be replicas, and the driver knows which.
      hosts.closeIdle();
      hosts = new Hosts(singletonList(url.ofAllHosts()));
      driverPicksHost = true;
    }
  }

  public Dialect dialect() {
    return info().dialect;
  }

  public ServerInfo info() {
    return connector.info();
  }

  /**
   * Lends a connection whose node stores commits, for work that ends its own transaction. If it
   * throws, that is rolled back.
   */
  public <T> T borrow(Link.Work<T> work) throws SQLException {
    return onSomeHost(
        true,
        link -> {
          storage.require(link, info(), true);
          return work.on(link);
        });
  }

  /** Runs work in a transaction of its own, and commits. */
  public <T> T transact(Link.Work<T> work) throws SQLException {
    return borrow(
        link -> {
          T result = work.on(link);
          link.commit();
          return result;
        });
  }

  /** Runs work that only reads, or only sees whether something can be done, and undoes it. */
  public <T> T withRollback(Link.Work<T> work) throws SQLException {
    return onSomeHost(
        true,
        link -> {
          T result = work.on(link);
          link.rollback();
          return result;
        });
  }

  /** Lends a fresh autocommit connection, so that what the user's SQL sets reaches no batch. */
  public <T> T borrowForScript(Link.Work<T> work) throws SQLException {
    return borrowForReading(
        link -> {
          requireStorage(link);
          return work.on(link);
        });
  }

  /** Lends a fresh autocommit connection for queries, which may run long. */
  public <T> T borrowForReading(Link.Work<T> work) throws SQLException {
    Link link = onSomeHost(false, opened -> opened);
    try {
      return work.on(link);
    } catch (SQLException e) {
      noteFailure(e);
      throw e;
    } finally {
      release(link);
    }
  }

  /** Like {@link #borrowForScript}, for a session that lasts until {@link #release}. */
  public Link openForScript() throws SQLException {
    Link link = onSomeHost(false, opened -> opened);
    try {
      requireStorage(link);
      return link;
    } catch (SQLException e) {
      release(link);
      throw e;
    }
  }

  /** For a script's session that is used again after a while. The error is a transient one. */
  public void requireStorage(Link scriptLink) throws SQLException {
    storage.require(scriptLink, info(), false);
  }

  private void noteFailure(SQLException error) {
    if (Fault.isLinkLost(error)) {
      storage.noteLostLink();
    }
  }

  public void release(Link scriptLink) {
    lent.remove(scriptLink);
    scriptLink.close();
  }

  /** Starts using every host. Until now work stayed on one, which sees what the job created. */
  public void spread() {
    hosts.spread();
    noteNewTables();
  }

  /** Another node learns of a new table a moment later, so for a while a missing one is retried. */
  public void noteNewTables() {
    lagEndsAt = System.nanoTime() + CATALOG_LAG_NANOS;
  }

  /** Whether two connections may be on different nodes. Behind a proxy, one host is many nodes. */
  private boolean mayBeSeveralNodes(Link link) {
    try {
      return dialect().has(Trait.COMPUTE_NODES)
          && (hosts.size() > 1 || link.query("SHOW BACKEND SERVERS").size() > 1);
    } catch (SQLException e) {
      return true;
    }
  }

  private <T> T onSomeHost(boolean forBatches, Link.Work<T> work) throws SQLException {
    for (int untried = hosts.size(); ; untried--) {
      Hosts.Host host = hosts.take();
      Link link = null;
      boolean reusable = false;
      try {
        link = forBatches ? hosts.idleLink(host) : null;
        if (link == null) {
          link = open(host, forBatches);
        }
        lent.add(link);
        if (driverPicksHost && forBatches) {
          connector.setUpForBatches(link);
        }
        T result = work.on(link);
        reusable = forBatches;
        return result;
      } catch (SQLException e) {
        noteFailure(e);
        if (Fault.isLinkLost(e)) {
          hosts.rest(host);
        }
        if (link != null || untried == 1 || !Fault.isLinkLost(e)) {
          boolean lags = link != null && lagging(link, e);
          reusable = forBatches && link != null && rolledBack(link, e);
          throw lags ? new SQLException(e.getMessage(), Fault.TRY_AGAIN, e) : e;
        }
        LOG.warn("Skipping {} for now: {}", secrets.hide(host.url), secrets.describe(e));
      } finally {
        if (link != null && forBatches) {
          lent.remove(link);
          if (!reusable) {
            link.close();
          }
        }
        hosts.giveBack(host, reusable ? link : null);
      }
    }
  }

  private Link open(Hosts.Host host, boolean forBatches) throws SQLException {
    try {
      return forBatches ? connector.openForBatches(host.url) : connector.openForScripts(host.url);
    } catch (SQLException e) {
      // A server that is starting refuses logins with all kinds of errors.
      Fault fault = Fault.of(e);
      if (reached && fault != Fault.DENIED && fault != Fault.MISSING_TABLE) {
        throw new SQLException(e.getMessage(), "08001", e);
      }
      throw e;
    }
  }

  private boolean lagging(Link link, SQLException error) {
    return Fault.of(error) == Fault.MISSING_TABLE
        && lagEndsAt - System.nanoTime() > 0
        && mayBeSeveralNodes(link);
  }

  private static boolean rolledBack(Link link, SQLException error) {
    if (!Fault.of(error).isBadRow() && Fault.of(error) != Fault.DENIED) {
      return false;
    }
    try {
      link.rollback();
      return true;
    } catch (SQLException e) {
      error.addSuppressed(e);
      return false;
    }
  }

  /** Cuts every connection that is in use. */
  public void interrupt() {
    lent.forEach(Link::cut);
  }

  @Override
  public void close() {
    interrupt();
    if (trials.hasLeftovers()) {
      try {
        new Retry(CLEAN_UP_PATIENCE, secrets, new StopSignal())
            .run("Dropping a datax_trial table", () -> onSomeHost(true, trials::dropLeftovers));
      } catch (WriterException e) {
        LOG.warn("{}. Drop it by hand", secrets.describe(e));
      }
    }
    hosts.closeIdle();
  }

  @Override
  public String toString() {
    return url.toString();
  }
}
