package matrixonewriter.config;

import org.jspecify.annotations.Nullable;

/** One table of one connection entry. */
public final class Destination {
  public final JdbcUrl url;
  public final TableName table;

  /** The name as the job spells it, which stands in for {@code @table}. */
  public final String written;

  Destination(JdbcUrl url, @Nullable String database, String written) {
    this.url = url;
    this.table = TableName.parse("table", written).orIn(url.database()).orIn(database);
    this.written = written;
  }
}
