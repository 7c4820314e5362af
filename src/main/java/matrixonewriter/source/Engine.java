package matrixonewriter.source;

import matrixonewriter.config.WriterException;

/** The kind of database behind a JDBC reader. */
public enum Engine {
  MYSQL("mysqlreader", "`", "SET time_zone = '+00:00'"),
  POSTGRESQL("postgresqlreader", "\"", "SET TIME ZONE 'UTC'"),
  /** Any other. Only what JDBC itself tells of it is known. */
  OTHER("rdbmsreader", "\"", "");

  /** The DataX plugin that reads it. */
  public final String reader;

  /** The statement that makes a session show instants in UTC. */
  public final String useUtc;

  private final String quote;

  Engine(String reader, String quote, String useUtc) {
    this.reader = reader;
    this.quote = quote;
    this.useUtc = useUtc;
  }

  public static Engine of(String url) {
    return url.startsWith("jdbc:mysql:")
        ? MYSQL
        : url.startsWith("jdbc:postgresql:") ? POSTGRESQL : OTHER;
  }

  /** The engine of a command's source, which must be a known one. */
  public static Engine ofUrl(String url) {
    if (of(url) == OTHER) {
      throw new WriterException(
          "--from must look like jdbc:mysql://host:3306/database or jdbc:postgresql://host:5432/database");
    }
    return of(url);
  }

  public String quote(String name) {
    return quote + name.replace(quote, quote + quote) + quote;
  }
}
