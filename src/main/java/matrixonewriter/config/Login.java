package matrixonewriter.config;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How to reach one target server. */
public final class Login {
  public final JdbcUrl url;

  /** Where the writer may make tables of its own. The URL need not name it. */
  public final String database;

  public final String user;
  public final @Nullable String password;

  /** The statements that start each session. */
  public final List<String> session;

  public final Secrets secrets;

  public Login(
      JdbcUrl url,
      String database,
      String user,
      @Nullable String password,
      List<String> session,
      Secrets secrets) {
    this.url = url;
    this.database = database;
    this.user = user;
    this.password = password;
    this.session = session;
    this.secrets = secrets;
  }

  /** For a database that may not exist yet. */
  public Login outsideDatabase() {
    return new Login(url.withoutDatabase(), database, user, password, session, secrets);
  }
}
