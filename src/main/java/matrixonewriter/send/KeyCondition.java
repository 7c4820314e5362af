package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import matrixonewriter.server.Link;
import matrixonewriter.server.Sql;
import matrixonewriter.value.Binding;
import matrixonewriter.value.Codec;

/** A WHERE clause that picks rows by their values of one key, with its parameters. */
final class KeyCondition {
  /** The most keys for {@link #among}. */
  static final int MAX_KEYS = 5000;

  private final Layout layout;
  private final Key key;
  private final List<byte[]> values = new ArrayList<>();
  private final List<Binding> bindings = new ArrayList<>();
  private String text = "";

  private KeyCondition(Layout layout, Key key) {
    this.layout = layout;
    this.key = key;
  }

  /**
   * Each column between its least and its greatest value in the rows, which takes in their keys and
   * maybe others.
   */
  static KeyCondition around(Layout layout, Key key, Rows rows, int from, int to) {
    KeyCondition condition = new KeyCondition(layout, key);
    StringJoiner ranges = new StringJoiner(" AND ", " WHERE ", "").setEmptyValue("");
    for (int part = 0; part < key.fields.length; part++) {
      Codec codec = layout.fields.get(key.fields[part]).codec;
      byte[] least = null;
      byte[] greatest = null;
      for (int row = from; row < to && codec.sorts(); row++) {
        byte[] value = rows.value(row, key.fields[part]);
        if (value != null) {
          least = least == null || compare(value, least, codec.binding) < 0 ? value : least;
          greatest =
              greatest == null || compare(value, greatest, codec.binding) > 0 ? value : greatest;
        }
      }
      if (least != null && greatest != null) {
        ranges.add(layout.comparables(key).get(part) + " BETWEEN ? AND ?");
        condition.add(least, codec.binding);
        condition.add(greatest, codec.binding);
      }
    }
    condition.text = ranges.toString();
    return condition;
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

  /**
   * Exactly the keys of the chosen rows. MatrixOne expands a list of tuples, or of values that need
   * a cast, into a chain of ORs, which is slow and beside another list crashes it; those go as a
   * table of text.
   */
  static KeyCondition among(Layout layout, Key key, Rows rows, int[] chosen) {
    KeyCondition condition = new KeyCondition(layout, key);
    boolean list =
        !layout.matrixOne
            || (key.fields.length == 1
                && layout.fields.get(key.fields[0]).column.kind.matches("\\w*int|\\w*char"));
    for (int row : chosen) {
      for (int field : key.fields) {
        Binding binding = layout.fields.get(field).codec.binding;
        byte[] value = requireNonNull(rows.value(row, field));
        if (list || binding == Binding.BYTES) {
          condition.add(value, binding);
        } else {
          condition.add(
              binding == Binding.BITS ? new BigInteger(1, value).toString().getBytes(UTF_8) : value,
              Binding.TEXT);
        }
      }
    }
    String parameters = Sql.repeat("?", key.fields.length, ",");
    String keys =
        list
            ? Sql.repeat(
                key.fields.length == 1 ? parameters : "(" + parameters + ")", chosen.length, ",")
            : "SELECT "
                + condition.casts()
                + " FROM (VALUES "
                + Sql.repeat("ROW(" + parameters + ")", chosen.length, ",")
                + ") AS given";
    condition.text =
        " WHERE (" + String.join(", ", layout.comparables(key)) + ") IN (" + keys + ")";
    return condition;
  }

  private String casts() {
    StringJoiner casts = new StringJoiner(", ");
    for (int part = 0; part < key.fields.length; part++) {
      Field field = layout.fields.get(key.fields[part]);
      String type =
          field.codec.comparedAs() == null ? field.column.declaredType : field.codec.comparedAs();
      casts.add("CAST(column_" + part + " AS " + type + ")");
    }
    return casts.toString();
  }

  private void add(byte[] value, Binding binding) {
    values.add(value);
    bindings.add(binding);
  }

  /** Runs {@code head FROM table WHERE ...}. */
  <T> T run(Link link, String head, Link.StatementWork<T> work) throws SQLException {
    return link.prepared(
        head + " FROM " + Sql.name(key.table) + text,
        statement -> {
          for (int index = 0; index < values.size(); index++) {
            bindings.get(index).bind(statement, index + 1, values.get(index));
          }
          return work.with(statement);
        });
  }

  static List<int[]> chunks(int[] rows) {
    List<int[]> chunks = new ArrayList<>();
    for (int from = 0; from < rows.length; from += MAX_KEYS) {
      chunks.add(Arrays.copyOfRange(rows, from, Math.min(rows.length, from + MAX_KEYS)));
    }
    return chunks;
  }
}
