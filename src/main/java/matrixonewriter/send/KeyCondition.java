package matrixonewriter.send;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static matrixonewriter.schema.TypeKind.CHAR;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import java.util.function.IntFunction;
import java.util.stream.IntStream;
import matrixonewriter.server.Sql;
import matrixonewriter.server.SqlBuffer;
import matrixonewriter.server.Trait;
import matrixonewriter.value.Binding;
import matrixonewriter.value.Codec;

/** Conditions that pick a table's rows by their values of one key. */
final class KeyCondition {
  /** The most keys for {@link #among}. */
  static final int MAX_KEYS = 5000;

  static final String ALWAYS = "1 = 1";

  private KeyCondition() {}

  /**
   * Each column between its least and its greatest value in the rows, which takes in their keys and
   * maybe others. {@code alias} is the table's, such as "t.", or empty.
   */
  static String around(Key key, String alias, Rows rows, int[] chosen) {
    SqlBuffer sql = new SqlBuffer();
    for (int part = 0; part < key.fields.length; part++) {
      Codec codec = key.part(part).codec;
      if (!codec.sorts() || !key.part(part).comparesAsBytes() || key.prefixes.get(part) > 0) {
        continue;
      }
      byte[] least = null;
      byte[] greatest = null;
      for (int row : chosen) {
        byte[] value = rows.value(row, key.fields[part]);
        if (value != null) {
          least = least == null || compare(value, least, codec.binding) < 0 ? value : least;
          greatest =
              greatest == null || compare(value, greatest, codec.binding) > 0 ? value : greatest;
        }
      }
      if (least != null && greatest != null) {
        sql.sql((sql.size() == 0 ? "" : " AND ") + key.column(part, alias) + " BETWEEN ");
        Literals.append(sql, codec.binding, least, 0, least.length);
        Literals.append(sql.sql(" AND "), codec.binding, greatest, 0, greatest.length);
      }
    }
    return sql.size() == 0 ? ALWAYS : sql.toString();
  }

  /** Numbers are whole, with no leading zero. */
  private static int compare(byte[] left, byte[] right, Binding binding) {
    int sign = 1;
    if (binding == Binding.NUMBER) {
      sign = left[0] == '-' ? -1 : 1;
      if ((left[0] == '-') != (right[0] == '-')) {
        return sign;
      }
      if (left.length != right.length) {
        return sign * (left.length - right.length);
      }
    }
    for (int at = 0; at < Math.min(left.length, right.length); at++) {
      if (left[at] != right[at]) {
        return sign * (Byte.toUnsignedInt(left[at]) - Byte.toUnsignedInt(right[at]));
      }
    }
    return left.length - right.length;
  }

  /** Exactly the keys of the chosen rows, none of which holds a NULL. */
  static String among(Layout layout, Key key, Rows rows, int[] chosen) {
    SqlBuffer sql = new SqlBuffer();
    // In a partitioned table, the server fails on an equality of the partition's column.
    if (chosen.length == 1 && !layout.quirks.updateMishandlesPartitions) {
      for (int part = 0; part < key.fields.length; part++) {
        appendValue(
            sql.sql((part == 0 ? "" : " AND ") + key.column(part, "") + " = "),
            key,
            part,
            rows,
            chosen[0]);
      }
      return sql.toString();
    }
    sql.sql('(').sql(eachPart(key, part -> key.column(part, ""))).sql(") IN (");
    if (needsSubquery(layout, key)) {
      sql.sql(
          "SELECT "
              + eachPart(key, part -> key.comparable(part, Sql.name(key.part(part).column.name)))
              + " FROM (");
      ValuesTable.append(sql, layout, rows, chosen, key.fields);
      return sql.sql(") AS sought)").toString();
    }
    for (int row : chosen) {
      sql.sql(row == chosen[0] ? "" : ",").sql(key.fields.length == 1 ? "" : "(");
      for (int part = 0; part < key.fields.length; part++) {
        appendValue(part == 0 ? sql : sql.sql(','), key, part, rows, row);
      }
      sql.sql(key.fields.length == 1 ? "" : ")");
    }
    return sql.sql(')').toString();
  }

  /** Whether several values of this key cannot go as a list. */
  static boolean needsSubquery(Layout layout, Key key) {
    boolean plain = key.fields.length == 1 && key.part(0).column.type.is(INTEGER, CHAR, VARCHAR);
    return !plain && layout.dialect.has(Trait.TUPLE_LISTS_EXPAND);
  }

  private static void appendValue(SqlBuffer sql, Key key, int part, Rows rows, int row) {
    byte[] value = key.cut(part, requireNonNull(rows.value(row, key.fields[part])));
    Literals.append(sql, key.part(part).codec.binding, value, 0, value.length);
  }

  private static String eachPart(Key key, IntFunction<String> sql) {
    return IntStream.range(0, key.fields.length).mapToObj(sql).collect(joining(", "));
  }
}
