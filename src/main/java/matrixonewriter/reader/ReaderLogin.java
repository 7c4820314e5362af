package matrixonewriter.reader;

import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** How a DataX reader reaches its database. */
final class ReaderLogin {
  private static final int CONNECT_SECONDS = 5;

  private final String reader;
  final ReaderDriver driver;
  private final String url;
  private final String user;
  private final String password;

  ReaderLogin(String reader, String url, String user, @Nullable String password) {
    this.reader = reader;
    this.driver = ReaderDriver.of(url);
    this.url = url;
    this.user = user;
    this.password = password == null ? "" : password;
  }

  ReaderConnection open(List<String> session) throws SQLException {
    return new ReaderConnection(driver, connect(), session);
  }

  boolean hasDriver() {
    return DataxHome.hasReader(reader) && loadDriver() != null;
  }

  private @Nullable Driver loadDriver() {
    try {
      for (Driver loaded : ServiceLoader.load(Driver.class, DataxHome.readerClasses(reader))) {
        if (loaded.acceptsURL(url)) {
          return loaded;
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
    if (driver == ReaderDriver.MYSQL) {
      properties.setProperty("connectTimeout", Integer.toString(CONNECT_SECONDS * 1000));
      // Some other kind of server may accept the connection and then say nothing.
      properties.setProperty("socketTimeout", Integer.toString(CONNECT_SECONDS * 1000));
      // DataX's reader sets these two as well.
      properties.setProperty("tinyInt1isBit", "false");
      properties.setProperty("yearIsDateType", "false");
    } else if (driver == ReaderDriver.POSTGRESQL) {
      properties.setProperty("loginTimeout", Integer.toString(CONNECT_SECONDS));
    }
    Driver loaded = loadDriver();
    Connection connection = loaded == null ? null : loaded.connect(url, properties);
    if (connection == null) {
      throw new SQLException("no driver of " + reader + " takes this URL");
    }
    if (driver == ReaderDriver.MYSQL) {
      connection.setNetworkTimeout(Runnable::run, 0);
    }
    return connection;
  }
}
