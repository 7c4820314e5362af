package matrixonewriter.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import javax.net.ssl.SSLException;
import matrixonewriter.config.Secrets;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Retry;
import matrixonewriter.server.StopSignal;

/** The database that a command reads. */
public final class Source {
  private static final Duration FIRST_LOGIN_PATIENCE = Duration.ofSeconds(2);

  public final SourceEngine engine;
  public final String url;
  public final String user;

  /** How long a connection may be silent while the source is not seen to work on its query. */
  final Duration silenceLimit;

  private final String password;
  private volatile boolean reached;

  public Source(String url, String user, String password, Duration silenceLimit) {
    engine =
        SourceEngine.forUrl(url)
            .orElseThrow(() ->
                new WriterException(
                    "--from must look like jdbc:mysql://host:3306/database or jdbc:postgresql://host:5432/database"));
    this.url = url;
    this.user = user;
    this.password = password;
    this.silenceLimit = silenceLimit;
  }

  Connection connect() throws SQLException {
    return connect(new Properties());
  }

  Connection connect(Properties more) throws SQLException {
    Connection connection = engine.connect(url, user, password, more);
    reached = true;
    return connection;
  }

  /**
   * Runs work that logs in, again if it fails for a passing reason. A mistyped host is soon
   * reported, and one that has answered gets the time to restart.
   */
  <T> T login(Retry.Attempt<T> work) {
    return new Retry(
            reached ? silenceLimit : FIRST_LOGIN_PATIENCE, Secrets.of(password), new StopSignal())
        .run(
            "Connecting to " + this + " as " + user,
            () -> {
              try {
                return work.run();
              } catch (SQLException e) {
                throw new SQLException(
                    e.getMessage() + loginAdvice(e),
                    engine.isTransient(e) ? Fault.TRY_AGAIN : "HY000",
                    e);
              }
            });
  }

  private static String loginAdvice(SQLException error) {
    return WriterException.causeOfKind(error, SSLException.class) == null
        ? ""
        : " Check the server's certificate, and the TLS options in --from.";
  }

  /** What tells this source from any other. */
  public String identity(String homeSchema) {
    return engine.identity(toString(), homeSchema);
  }

  /** The URL without its options. */
  @Override
  public String toString() {
    return url.replaceFirst("[?;].*", "");
  }
}
