package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static matrixonewriter.schema.TypeKind.ENUM;

import matrixonewriter.server.SqlBuffer;
import matrixonewriter.value.Binding;
import matrixonewriter.value.FieldBuffer;

/** Writes encoded fields as SQL literals. */
final class Literals {
  /** A double holds any number of so few digits, whichever way the server parses it. */
  private static final int SAFE_DOUBLE_LENGTH = 15;

  private Literals() {}

  /** The value to store for the field at {@code start}. Gives where the next field starts. */
  static int appendField(SqlBuffer sql, Field field, FieldBuffer buffer, int start) {
    int end = buffer.fieldEnd(start);
    byte[] all = buffer.array();
    int quotes = all[start] == '"' ? 1 : 0;
    if (all[start] == 'N') {
      sql.sql(all, start, end);
    } else if (quotes == 0 || !holdsQuote(all, start + 1, end - 1)) {
      appendStored(sql, field, all, start + quotes, end - quotes);
    } else {
      byte[] value = requireNonNull(buffer.field(start, end));
      appendStored(sql, field, value, 0, value.length);
    }
    return end + 1;
  }

  private static boolean holdsQuote(byte[] bytes, int from, int to) {
    for (int at = from; at < to; at++) {
      if (bytes[at] == '"') {
        return true;
      }
    }
    return false;
  }

  static void appendStored(SqlBuffer sql, Field field, byte[] bytes, int from, int to) {
    if (field.column.type.is(ENUM) && field.codec.binding == Binding.NUMBER) {
      // A statement would take a position for a label where one matches.
      sql.text(
          field.column.type.labels.get(
              Integer.parseInt(new String(bytes, from, to - from, UTF_8)) - 1));
    } else if (field.carrierType != null && field.codec.binding == Binding.TEXT) {
      sql.sql(field.codec.fromText(new SqlBuffer().text(bytes, from, to).toString()));
    } else {
      append(sql, field.codec.binding, bytes, from, to);
    }
  }

  /** The value as {@link Field#comparable} has it. */
  static void append(SqlBuffer sql, Binding binding, byte[] bytes, int from, int to) {
    switch (binding) {
      case TEXT:
        sql.text(bytes, from, to);
        break;
      case BYTES:
        sql.sql('x').hex(bytes, from, to);
        break;
      case BITS:
        sql.sql(Integer.toString(bytes[from]));
        break;
      case FLOAT:
        // The server reads a double and narrows it, so only the widened float is rounded once.
        sql.sql(Double.toString(Float.parseFloat(new String(bytes, from, to - from, UTF_8))));
        break;
      default:
        if (binding == Binding.DOUBLE && to - from > SAFE_DOUBLE_LENGTH) {
          sql.sql(Double.valueOf(new String(bytes, from, to - from, UTF_8)).toString());
        } else {
          sql.sql(bytes, from, to);
        }
    }
  }
}
