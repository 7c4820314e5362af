package matrixonewriter.source;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import matrixonewriter.server.RowHandler;
import matrixonewriter.translate.Syntax;
import org.jspecify.annotations.Nullable;

/** A kind of source database. Each has a package of its own, and no other code tells them apart. */
public interface SourceEngine {
  /** What a session that has been silent is doing. */
  enum Activity {
    WORKING,
    LOCKED,
    /** It has no statement to work on, or is gone, so the connection is at fault. */
    NONE
  }

  /** How long a login may take. */
  int LOGIN_SECONDS = 10;

  static Optional<SourceEngine> forUrl(String url) {
    for (SourceEngine engine :
        ServiceLoader.load(SourceEngine.class, SourceEngine.class.getClassLoader())) {
      if (engine.accepts(url)) {
        return Optional.of(engine);
      }
    }
    return Optional.empty();
  }

  boolean accepts(String url);

  /** What tells this source from any other. {@code address} is its URL without options. */
  String identity(String address, String schema);

  /** {@code more} holds options of the driver. */
  Connection connect(String url, String user, String password, Properties more) throws SQLException;

  /** Starts a transaction that sees one instant: now, or the one that {@code shared} names. */
  void beginSnapshot(SourceConnection connection, @Nullable String shared) throws SQLException;

  /** The name by which other connections can see the same instant, or null if they cannot. */
  @Nullable String shareSnapshot(SourceConnection connection) throws SQLException;

  /** Fixes every setting that changes which rows a query gives, or how it spells them. */
  void pinSession(SourceConnection connection) throws SQLException;

  /** Hands over the rows one at a time. If the handler throws, the connection stays usable. */
  void stream(Connection jdbc, String query, Selection selection, RowHandler handler)
      throws SQLException;

  String sessionId(SourceConnection connection) throws SQLException;

  Activity activity(SourceConnection other, String sessionId) throws SQLException;

  /** Whether reading again, on a new connection and at a later instant, may well work. */
  boolean isTransient(SQLException error);

  /** What cures the error, as in "; grant SELECT", or empty text. */
  String advice(SQLException error);

  SourceCatalog catalog(SourceConnection connection);

  SourceSql sql();

  ChangeLog changeLog(Source source) throws SQLException;

  Syntax syntax();

  DataxReader dataxReader();
}
