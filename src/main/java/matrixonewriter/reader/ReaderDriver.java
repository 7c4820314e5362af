package matrixonewriter.reader;

import java.util.Arrays;
import matrixonewriter.source.SourceEngine;

/** The driver behind a JDBC reader. Each has its own ways of changing a value. */
enum ReaderDriver {
  MYSQL("jdbc:mysql:"),
  POSTGRESQL("jdbc:postgresql:"),
  /** Any other. Only what JDBC itself tells of its database is known. */
  OTHER("jdbc:");

  private final String scheme;

  ReaderDriver(String scheme) {
    this.scheme = scheme;
  }

  static ReaderDriver of(String url) {
    return Arrays.stream(values())
        .filter(driver -> url.startsWith(driver.scheme))
        .findFirst()
        .orElse(OTHER);
  }

  /** Not for {@link #OTHER}. */
  SourceEngine engine() {
    return SourceEngine.forUrl(scheme).orElseThrow(IllegalStateException::new);
  }
}
