package matrixonewriter.server;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import matrixonewriter.config.JdbcUrl;
import matrixonewriter.config.Login;
import matrixonewriter.config.Secrets;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The server behind one jdbcUrl. It lends connections, reused and spread over the hosts. */
public final class Server implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);
  private static final long CATALOG_LAG_NANOS = TimeUnit.SECONDS.toNanos(5);

  private static final Duration BRIEF_PATIENCE = Duration.ofSeconds(2);
  private static final Duration CLEAN_UP_PATIENCE = Duration.ofSeconds(15);

  public final Secrets secrets;

  /** What has worked in one of its databases, and so need not be tried for each table. */
  public final Set<String> provenTrials = ConcurrentHashMap.newKeySet();

  private final JdbcUrl url;
  private final Connector connector;
  private final TrialTables trials;
  private final StorageCheck storage;
  private final Set<TargetConnection> lent = ConcurrentHashMap.newKeySet();
  private @Nullable SessionZone zone;
  private volatile Hosts hosts;
  private volatile boolean reached;
  private volatile boolean driverPicksHost;
  private volatile long lagEndsAt = System.nanoTime();

  public Server(Login login) {
    url = login.url;
    secrets = login.secrets;
    connector = new Connector(login);
    trials = new TrialTables(login.database);
    storage = new StorageCheck(trials);
    hosts = new Hosts(url.hosts().stream().map(url::of).collect(toList()));
  }

  /** Logs in for a person who waits, and who should soon hear of a mistyped host. */
  public static Server connect(Login login) {
    Server server = new Server(login);
    server.connect(new Retry(BRIEF_PATIENCE, login.secrets, new StopSignal()));
    return server;
  }

  /** Logs in, and learns what the server is. */
  public void connect(Retry retry) {
    retry.run(
        "Connecting to " + url + " as " + connector.username(),
        () -> onSomeHost(true, connection -> true));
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

  public synchronized SessionZone zone(Retry retry) {
    if (zone == null) {
      zone = new SessionZone(this, retry);
    }
    return zone;
  }

  public ServerInfo info() {
    return connector.info();
  }

  /**
   * Lends a connection whose node stores commits, for work that ends its own transaction. If it
   * throws, that is rolled back.
   */
  public <T> T borrow(TargetConnection.Work<T> work) throws SQLException {
    return onSomeHost(
        true,
        connection -> {
          storage.require(connection, info(), true);
          storage.noteAnswer(connection);
          T result = work.on(connection);
          storage.noteAnswer(connection);
          return result;
        });
  }

  /** Runs work in a transaction of its own, and commits. */
  public <T> T transact(TargetConnection.Work<T> work) throws SQLException {
    return borrow(connection -> {
      T result = work.on(connection);
      connection.commit();
      return result;
    });
  }

  /** Runs work that only reads, or only sees whether something can be done, and undoes it. */
  public <T> T withRollback(TargetConnection.Work<T> work) throws SQLException {
    return onSomeHost(
        true,
        connection -> {
          T result = work.on(connection);
          connection.rollback();
          return result;
        });
  }

  /** Lends a fresh autocommit connection, so that what the user's SQL sets reaches no batch. */
  public <T> T borrowForScript(TargetConnection.Work<T> work) throws SQLException {
    return borrowForReading(connection -> {
      requireStorage(connection);
      return work.on(connection);
    });
  }

  /** Lends a fresh autocommit connection for queries, which may run long. */
  private <T> T borrowForReading(TargetConnection.Work<T> work) throws SQLException {
    TargetConnection connection = onSomeHost(false, opened -> opened);
    try {
      return work.on(connection);
    } catch (SQLException e) {
      noteFailure(e);
      throw e;
    } finally {
      release(connection);
    }
  }

  /** Like {@link #borrowForScript}, for a session that lasts until {@link #release}. */
  public TargetConnection openForScript() throws SQLException {
    TargetConnection connection = onSomeHost(false, opened -> opened);
    try {
      requireStorage(connection);
      return connection;
    } catch (SQLException e) {
      release(connection);
      throw e;
    }
  }

  /** For a script's session that is used again after a while. The error is a transient one. */
  public void requireStorage(TargetConnection scriptConnection) throws SQLException {
    storage.require(scriptConnection, info(), false);
  }

  private void noteFailure(SQLException error) {
    if (Fault.isConnectionLost(error)) {
      storage.noteLostConnection();
    }
  }

  public void release(TargetConnection scriptConnection) {
    lent.remove(scriptConnection);
    scriptConnection.close();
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
  private boolean mayBeSeveralNodes(TargetConnection connection) {
    try {
      return dialect().has(Trait.COMPUTE_NODES)
          && (hosts.size() > 1 || connection.query("SHOW BACKEND SERVERS").size() > 1);
    } catch (SQLException e) {
      return true;
    }
  }

  private <T> T onSomeHost(boolean forBatches, TargetConnection.Work<T> work) throws SQLException {
    for (int untried = hosts.size(); ; untried--) {
      Hosts.Host host = hosts.take();
      TargetConnection connection = null;
      boolean reusable = false;
      try {
        connection = forBatches ? hosts.idleConnection(host) : null;
        if (connection == null) {
          connection = open(host, forBatches);
        }
        lent.add(connection);
        if (driverPicksHost && forBatches) {
          connector.setUpForBatches(connection);
        }
        T result = work.on(connection);
        reusable = forBatches;
        return result;
      } catch (SQLException e) {
        noteFailure(e);
        if (Fault.isConnectionLost(e)) {
          hosts.rest(host);
        }
        if (connection != null || untried == 1 || !Fault.isConnectionLost(e)) {
          boolean lags = connection != null && lagging(connection, e);
          reusable = forBatches && connection != null && rolledBack(connection, e);
          throw lags ? new SQLException(e.getMessage(), Fault.TRY_AGAIN, e) : e;
        }
        LOG.warn("Skipping {} for now: {}", secrets.hide(host.url), secrets.describe(e));
      } finally {
        if (connection != null && forBatches) {
          lent.remove(connection);
          if (!reusable) {
            connection.close();
          }
        }
        hosts.giveBack(host, reusable ? connection : null);
      }
    }
  }

  private TargetConnection open(Hosts.Host host, boolean forBatches) throws SQLException {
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

  private boolean lagging(TargetConnection connection, SQLException error) {
    return Fault.of(error) == Fault.MISSING_TABLE
        && lagEndsAt - System.nanoTime() > 0
        && mayBeSeveralNodes(connection);
  }

  private static boolean rolledBack(TargetConnection connection, SQLException error) {
    if (!Fault.of(error).isBadRow() && Fault.of(error) != Fault.DENIED) {
      return false;
    }
    try {
      connection.rollback();
      return true;
    } catch (SQLException e) {
      error.addSuppressed(e);
      return false;
    }
  }

  /** Cuts every connection that is in use. */
  public void interrupt() {
    lent.forEach(TargetConnection::cut);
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
