package matrixonewriter.migration;

import java.math.BigInteger;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Optional;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.Engine;
import matrixonewriter.source.SourceColumn;
import matrixonewriter.source.SourceTable;
import org.jspecify.annotations.Nullable;

/** A column whose value rises whenever its row changes: a time, a date or an integer. */
final class Cursor {
  /** No zone's clock is further ahead of UTC. */
  private static final int EASTMOST_HOURS = 14;

  final SourceColumn column;

  private Cursor(SourceColumn column) {
    this.column = column;
  }

  /** Null where the table has no such column, or no key by which to match its rows. */
  static @Nullable Cursor of(SourceTable table, @Nullable String name) {
    return Optional.ofNullable(name)
        .flatMap(table::find)
        .filter(column -> column.type.isDated() || column.type.isInteger())
        .filter(column -> !table.rowKey().isEmpty())
        .map(Cursor::new)
        .orElse(null);
  }

  /**
   * The greatest value in the target's table, or empty text. A time after {@code readAt} does not
   * count: one row dated 2099 would hide every change until then.
   */
  String greatest(TargetConnection connection, String table, LocalDateTime readAt)
      throws SQLException {
    String name = Sql.name(column.name);
    String sql = "SELECT CAST(MAX(" + name + ") AS CHAR) FROM " + table;
    if (column.type.isDated()) {
      // A second more, since readAt has no fraction.
      LocalDateTime latest =
          readAt.plusHours(column.type.isInstant() ? 0 : EASTMOST_HOURS).plusSeconds(1);
      sql += " WHERE " + name + " <= '" + text(latest) + "'";
    }
    return connection.queryRow(sql).get(0);
  }

  /** The source's condition for the rows from {@code overlap} before {@code value} on. */
  String since(String value, long overlap) {
    String bound;
    if (column.type.isInteger()) {
      bound = new BigInteger(value).subtract(BigInteger.valueOf(overlap)).toString();
    } else {
      String clock = value.contains(" ") ? value.replace(' ', 'T') : value + "T00:00";
      LocalDateTime from = LocalDateTime.parse(clock).minusSeconds(overlap);
      boolean zoned = column.type.isInstant() && column.type.engine == Engine.POSTGRESQL;
      bound = "'" + text(from) + (zoned ? "+00'" : "'");
    }
    return column.sql()
        + " >= "
        + bound
        + (column.nullable ? " OR " + column.sql() + " IS NULL" : "");
  }

  /** Without the fraction of a second, and without the time for a DATE. */
  private String text(LocalDateTime time) {
    String pattern = column.type.name.equals("date") ? "uuuu-MM-dd" : "uuuu-MM-dd HH:mm:ss";
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(time);
  }
}
