package matrixonewriter.source;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.DATE;
import static matrixonewriter.schema.TypeKind.INSTANT;

import java.sql.SQLException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.server.Dialect;

/** What is read in place of a date that the target cannot hold, or that is no day at all. */
public enum BadDates {
  NULL,
  NEAREST;

  private static final DateTimeFormatter SECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

  static BadDates parse(String given) {
    if (!given.matches("(?i)null|nearest")) {
      throw new WriterException("--bad-dates is '" + given + "'; use null or nearest");
    }
    return valueOf(given.toUpperCase(Locale.ROOT));
  }

  private static String first(Column column, Dialect target) {
    return column.type.is(INSTANT)
        ? SECONDS.format(target.firstTimestamp())
        : column.type.is(DATE) ? "0001-01-01" : "0001-01-01 00:00:00";
  }

  private static String last(Column column, Dialect target) {
    return column.type.is(INSTANT) ? SECONDS.format(target.lastTimestamp()) : "9999-12-31 23:59:59";
  }

  private static String isBad(Column column, SourceSql sql, Dialect target) {
    return sql.isBadDate(column, first(column, target), last(column, target));
  }

  /** The source itself replaces the dates as they are read. A row's key cannot become NULL. */
  SourceTable apply(SourceTable table, SourceSql sql, Dialect target) {
    return table.with(parts -> {
      for (Column column : table.table.columns) {
        if (column.type.isDated() && (this == NEAREST || !table.table.rowKey().contains(column))) {
          String instead =
              this == NULL
                  ? "NULL"
                  : sql.nearestDate(column, first(column, target), last(column, target));
          Column.Builder mended =
              column.toBuilder()
                  .readAs(
                      "(CASE WHEN "
                          + isBad(column, sql, target)
                          + " THEN "
                          + instead
                          + " ELSE "
                          + sql.quote(column.name)
                          + " END)");
          if (column.defaultValue != null && column.defaultValue.startsWith("0000")) {
            mended
                .defaultValue(this == NULL ? null : first(column, target))
                .nullable(column.nullable || this == NULL);
          }
          parts.replace(mended.build());
        }
      }
    });
  }

  /** Counts the dates that are replaced, and lets their columns hold what replaces them. */
  SourceTable count(SourceConnection source, SourceTable table, Dialect target)
      throws SQLException {
    List<Column> mended =
        table.table.columns.stream().filter(column -> column.readAs != null).collect(toList());
    if (mended.isEmpty()) {
      return table;
    }
    List<String> counts =
        source
            .query(
                mended.stream()
                    .map(column ->
                        "COUNT(CASE WHEN "
                            + isBad(column, source.engine.sql(), target)
                            + " THEN 1 END)")
                    .collect(joining(", ", "SELECT ", table.fromWhere() + TableReader.ALL)))
            .get(0);
    return table.with(parts -> {
      for (int index = 0; index < mended.size(); index++) {
        Column column = mended.get(index);
        if (!counts.get(index).equals("0")) {
          parts.note(
              Finding.Kind.BAD_DATES,
              column.name,
              counts.get(index) + (this == NULL ? " to NULL" : " to the nearest date"));
          parts.replace(column.toBuilder().nullable(column.nullable || this == NULL).build());
        }
      }
    });
  }
}
