package matrixonewriter.source;

import java.util.List;
import java.util.function.BiFunction;
import matrixonewriter.schema.Column;
import org.jspecify.annotations.Nullable;

/** The expressions that differ between engines. They are for a session that has been pinned. */
public interface SourceSql {
  String quote(String name);

  /** The column, or what is read in its place. */
  default String operand(Column column) {
    return column.readAs == null ? quote(column.name) : column.readAs;
  }

  /** The condition that a date is no day of the calendar, or lies outside these whole seconds. */
  String isBadDate(Column column, String first, String last);

  /** For such a date, the nearest that is not bad. */
  String nearestDate(Column column, String first, String last);

  /** Gives the column's whole value, in a spelling that a sink in UTC takes. */
  String value(Column column);

  /**
   * Gives the value as the server's own text, unless that would hide part of it. It is for
   * comparing, so it shares nothing with {@link #value}.
   */
  String compared(Column column);

  /** The condition that a value would come out changed, or null if none can. */
  @Nullable String unreadable(Column column);

  /** Gives a key column's value in the spelling that {@link #literal} takes. */
  String keyPart(Column column);

  String literal(Column column, byte[] value);

  /**
   * The condition that the columns hold one of these keys, which are spelt as {@link #value} gives
   * them.
   */
  String among(List<Column> columns, List<byte[][]> keys);

  /** The condition that a row sorts after these values of the key, or else that it does not. */
  String compareKey(List<Column> key, List<byte[]> values, boolean after);

  /** The keys as bracketed lists of literals, with commas between them. */
  static String tuples(
      List<Column> columns, List<byte[][]> keys, BiFunction<Column, byte[], String> literal) {
    StringBuilder sql = new StringBuilder();
    for (byte[][] key : keys) {
      sql.append(sql.length() == 0 ? "(" : ",(");
      for (int part = 0; part < key.length; part++) {
        sql.append(part == 0 ? "" : ",").append(literal.apply(columns.get(part), key[part]));
      }
      sql.append(')');
    }
    return sql.toString();
  }
}
