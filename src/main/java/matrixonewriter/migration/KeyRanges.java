package matrixonewriter.migration;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import matrixonewriter.reader.ReaderCasts;
import matrixonewriter.source.SourceColumn;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceTable;

/** Splits the reading of a large table by the first column of its key, if that is an integer. */
final class KeyRanges {
  /** Fewer keys than this are not worth a connection of their own. */
  private static final BigInteger SMALLEST = BigInteger.valueOf(100_000);

  private KeyRanges() {}

  /** At most {@code most} queries that between them read each row once. */
  static List<String> queries(SourceConnection source, SourceTable table, int most)
      throws SQLException {
    String select = ReaderCasts.select(table);
    List<SourceColumn> key = table.rowKey();
    if (key.isEmpty() || !key.get(0).type.isInteger()) {
      return singletonList(select);
    }
    String column = key.get(0).sql();
    String ends = "SELECT COALESCE(MIN(%s), 0), COALESCE(MAX(%s), 0) FROM ".replace("%s", column);
    List<String> row = source.query(ends + table.sql).get(0);
    return conditions(column, new BigInteger(row.get(0)), new BigInteger(row.get(1)), most).stream()
        .map(condition -> select + condition)
        .collect(toList());
  }

  /** The first and last range are open, for keys that arrive meanwhile. */
  static List<String> conditions(String column, BigInteger least, BigInteger greatest, int most) {
    BigInteger span = greatest.subtract(least);
    BigInteger count = span.divide(SMALLEST).min(BigInteger.valueOf(most)).max(BigInteger.ONE);
    List<String> conditions = new ArrayList<>();
    BigInteger step = span.divide(count);
    for (int part = 0; part < count.intValue(); part++) {
      BigInteger from = least.add(step.multiply(BigInteger.valueOf(part)));
      StringJoiner bounds = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
      if (part > 0) {
        bounds.add(column + " >= " + from);
      }
      if (part < count.intValue() - 1) {
        bounds.add(column + " < " + from.add(step));
      }
      conditions.add(bounds.toString());
    }
    return conditions;
  }
}
