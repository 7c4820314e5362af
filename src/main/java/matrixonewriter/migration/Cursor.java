package matrixonewriter.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static matrixonewriter.schema.TypeKind.DATE;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.INTEGER;

import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.SourceSql;
import org.jspecify.annotations.Nullable;

/** A column whose value rises whenever its row changes: a time, a date or an integer. */
final class Cursor {
  /** No zone's clock is further ahead of UTC. */
  private static final int EASTMOST_HOURS = 14;

  final Column column;

  private Cursor(Column column) {
    this.column = column;
  }

  /** Null where the table has no such column, or no key by which to match its rows. */
  static @Nullable Cursor of(Table table, String name) {
    return table
        .find(name)
        .filter(column -> column.type.isDated() || column.type.is(INTEGER))
        .filter(column -> !table.rowKey().isEmpty())
        .map(Cursor::new)
        .orElse(null);
  }

  /**
   * The greatest value in the target's table, or empty text. A time after {@code readAt} does not
   * count: after one row dated 2099, every change would lie below the cursor.
   */
  String greatest(TargetConnection connection, String table, Instant readAt) throws SQLException {
    String name = Sql.name(column.name);
    String sql = "SELECT CAST(MAX(" + name + ") AS CHAR) FROM " + table;
    if (column.type.isDated()) {
      // A second more, since the bound has no fraction.
      LocalDateTime latest =
          LocalDateTime.ofInstant(readAt, ZoneOffset.UTC)
              .plusHours(column.type.is(INSTANT) ? 0 : EASTMOST_HOURS)
              .plusSeconds(1);
      sql += " WHERE " + name + " <= '" + text(latest) + "'";
    }
    return connection.queryRow(sql).get(0);
  }

  /** The source's condition for the rows from {@code overlap} before {@code value} on. */
  String since(SourceSql sql, String value, long overlap) {
    String bound;
    if (column.type.is(INTEGER)) {
      bound = new BigInteger(value).subtract(BigInteger.valueOf(overlap)).toString();
    } else {
      String clock = value.contains(" ") ? value.replace(' ', 'T') : value + "T00:00";
      LocalDateTime from = LocalDateTime.parse(clock).minusSeconds(overlap);
      bound = text(from.getYear() < 1 ? LocalDateTime.of(1, 1, 1, 0, 0) : from);
    }
    String name = sql.quote(column.name);
    return "("
        + name
        + " >= "
        + sql.literal(column, bound.getBytes(UTF_8))
        + (column.nullable ? " OR " + name + " IS NULL)" : ")");
  }

  /** Without the fraction of a second, and without the time for a DATE. */
  private String text(LocalDateTime time) {
    return DateTimeFormatter.ofPattern(
            column.type.is(DATE) ? "uuuu-MM-dd" : "uuuu-MM-dd HH:mm:ss", Locale.ROOT)
        .format(time);
  }
}
