package matrixonewriter.reader;

import static java.util.Collections.singletonList;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import matrixonewriter.config.WriterException;
import matrixonewriter.source.Engine;
import matrixonewriter.source.SourceConnection;
import org.jspecify.annotations.Nullable;

/** How a DataX reader reaches its database. */
public final class SourceLogin {
  private static final int CONNECT_SECONDS = 5;

  public final String reader;
  public final Engine engine;
  public final String url;
  public final String user;
  public final String password;

  public SourceLogin(String reader, String url, String user, @Nullable String password) {
    this.reader = reader;
    this.engine = Engine.of(url);
    this.url = url;
    this.user = user;
    this.password = password == null ? "" : password;
  }

  /** A connection through the reader plugin's own driver, with a session in UTC. */
  public SourceConnection open() {
    try {
      return open(singletonList(engine.useUtc));
    } catch (SQLException e) {
      throw new WriterException("Connecting to " + this + " as " + user + " failed", e);
    }
  }

  SourceConnection open(List<String> session) throws SQLException {
    return new SourceConnection(engine, connect(), session);
  }

  boolean hasDriver() {
    return DataxHome.hasReader(reader) && driver() != null;
  }

  private @Nullable Driver driver() {
    try {
      for (Driver driver : ServiceLoader.load(Driver.class, DataxHome.readerClasses(reader))) {
        if (driver.acceptsURL(url)) {
          return driver;
        }
      }
      return null;
    } catch (SQLException | ServiceConfigurationError e) {
      // A reader may name its driver itself, and never meet the one that cannot be loaded.
      return null;
    }
  }

  private Connection connect() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", user);
    properties.setProperty("password", password);
    if (engine == Engine.MYSQL) {
      properties.setProperty("connectTimeout", Integer.toString(CONNECT_SECONDS * 1000));
      // Some other kind of server may accept the connection and then say nothing.
      properties.setProperty("socketTimeout", Integer.toString(CONNECT_SECONDS * 1000));
      // DataX's reader sets these two as well.
      properties.setProperty("tinyInt1isBit", "false");
      properties.setProperty("yearIsDateType", "false");
    } else if (engine == Engine.POSTGRESQL) {
      properties.setProperty("loginTimeout", Integer.toString(CONNECT_SECONDS));
    }
    Driver driver = driver();
    Connection connection = driver == null ? null : driver.connect(url, properties);
    if (connection == null) {
      throw new SQLException("no driver of " + reader + " takes this URL");
    }
    if (engine == Engine.MYSQL) {
      connection.setNetworkTimeout(Runnable::run, 0);
    }
    return connection;
  }

  /** The URL without the parts that may hold a password. */
  @Override
  public String toString() {
    return url.replaceFirst("[?;].*", "").replaceFirst("(//|:thin:).*@", "$1");
  }
}
