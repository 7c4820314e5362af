package matrixonewriter.testing;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import matrixonewriter.server.Dialect;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The one server of a run: the user's, a throw-away MySQL, or a MatrixOne container. */
public final class TestServer {
  public static final String USER = System.getenv().getOrDefault("MATRIXONE_USER", "root");
  public static final String PASSWORD = System.getenv().getOrDefault("MATRIXONE_PASSWORD", "111");
  private static final String DEFAULT_IMAGE = "matrixorigin/matrixone:4.2.0";
  private static TestServer instance;

  /** Host and port. */
  public final String address;

  public final String version;
  public final Dialect dialect;
  private final String origin;

  private TestServer(String address, String origin, int waitSeconds) throws InterruptedException {
    this.address = address;
    this.origin = origin;
    version = awaitVersion(waitSeconds);
    dialect = Dialect.of(version);
  }

  public static synchronized TestServer get() {
    if (instance == null) {
      try {
        instance = start();
      } catch (IOException | InterruptedException e) {
        throw new IllegalStateException("no server could be started", e);
      }
      System.out.println("Server: " + instance);
    }
    return instance;
  }

  private static TestServer start() throws IOException, InterruptedException {
    String url = System.getenv("MATRIXONE_URL");
    if (url != null) {
      return new TestServer(addressOf(url), "MATRIXONE_URL", 0);
    }
    String image = System.getenv("MATRIXONE_IMAGE");
    Path mysqld = image == null ? LocalMysql.findOrInstall() : null;
    if (mysqld != null) {
      return new TestServer("127.0.0.1:" + LocalMysql.start(mysqld), "a throw-away MySQL", 120);
    }
    if (!DockerClientFactory.instance().isDockerAvailable()) {
      throw new IllegalStateException(
          "No server. Set MATRIXONE_URL, or install one of: MySQL 8 (mysqld on PATH), micromamba, conda, Docker.");
    }
    GenericContainer<?> container = new GenericContainer<>(image == null ? DEFAULT_IMAGE : image);
    container
        .withExposedPorts(6001)
        .waitingFor(Wait.forListeningPort())
        .withStartupTimeout(Duration.ofMinutes(5))
        .start();
    return new TestServer(
        container.getHost() + ":" + container.getMappedPort(6001), "a container", 120);
  }

  public static String addressOf(String url) {
    return url.replaceFirst("^.*://", "").replaceFirst("[/?].*", "");
  }

  private String awaitVersion(int seconds) throws InterruptedException {
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(seconds);
    while (true) {
      try (Connection connection = connect("")) {
        return connection.getMetaData().getDatabaseProductVersion();
      } catch (SQLException e) {
        if (System.nanoTime() - deadline > 0) {
          throw new IllegalStateException("cannot log in to " + address + " as " + USER, e);
        }
        Thread.sleep(250);
      }
    }
  }

  public Connection connect(String database) throws SQLException {
    return DriverManager.getConnection(
        "jdbc:mysql://"
            + address
            + "/"
            + database
            + "?allowLoadLocalInfile=true&characterEncoding=UTF-8&characterSetResults=UTF-8",
        USER,
        PASSWORD);
  }

  /** Generated columns, CHECK constraints, unique prefixes and partitions. */
  public boolean hasNewerTableFeatures() {
    return dialect == Dialect.MATRIXONE_4 || dialect == Dialect.MYSQL_8;
  }

  public boolean isMatrixOne() {
    return version.contains("MatrixOne");
  }

  @Override
  public String toString() {
    return version + " at " + address + " (" + origin + ")";
  }
}
