package matrixonewriter.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import javax.net.ssl.SSLException;
import matrixonewriter.config.Secrets;
import matrixonewriter.config.WriterException;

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
    Connection connection = engine.connect(url, user, password);
    reached = true;
    return connection;
  }

  /** A mistyped host is soon reported, and one that has answered gets the time to restart. */
  Duration loginPatience() {
    return reached ? silenceLimit : FIRST_LOGIN_PATIENCE;
  }

  Secrets secrets() {
    return Secrets.of(password);
  }

  String loginStep() {
    return "Connecting to " + this + " as " + user;
  }

  String loginAdvice(SQLException error) {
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
