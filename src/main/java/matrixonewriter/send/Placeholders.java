package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.UTF_8;
import static matrixonewriter.schema.TypeKind.ENUM;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import matrixonewriter.schema.DataType;
import matrixonewriter.value.Binding;
import matrixonewriter.value.FieldBuffer;

/**
 * Binds encoded fields to a prepared statement, so that the driver writes them as {@link Literals}
 * would.
 */
final class Placeholders {
  /** A long holds any number of so few characters. */
  private static final int LONG_LENGTH = 18;

  private Placeholders() {}

  /** What stands for the field in the statement. */
  static String placeholder(Field field) {
    return field.carrierType != null && field.codec.binding == Binding.TEXT
        ? field.codec.fromText("?")
        : "?";
  }

  /** Binds the field at {@code start}, and gives where the next field starts. */
  static int bind(
      PreparedStatement statement, int index, Field field, FieldBuffer buffer, int start)
      throws SQLException {
    int end = buffer.fieldEnd(start);
    byte[] value = buffer.field(start, end);
    if (value == null) {
      statement.setNull(index, Types.NULL);
    } else {
      bind(statement, index, field, value);
    }
    return end + 1;
  }

  private static void bind(PreparedStatement statement, int index, Field field, byte[] value)
      throws SQLException {
    switch (field.codec.binding) {
      case TEXT:
        statement.setString(index, new String(value, UTF_8));
        break;
      case BYTES:
        statement.setBytes(index, value);
        break;
      case BITS:
        statement.setInt(index, value[0]);
        break;
      case FLOAT:
        // The server reads a double and narrows it, so only the widened float is rounded once.
        statement.setDouble(index, Float.parseFloat(new String(value, UTF_8)));
        break;
      case DOUBLE:
        statement.setDouble(index, Double.parseDouble(new String(value, UTF_8)));
        break;
      default:
        bindNumber(statement, index, field.column.type, new String(value, UTF_8));
    }
  }

  private static void bindNumber(
      PreparedStatement statement, int index, DataType type, String digits) throws SQLException {
    if (type.kind == ENUM) {
      // A statement would take a position for a label where one matches.
      statement.setString(index, type.labels.get(Integer.parseInt(digits) - 1));
    } else if (digits.length() <= LONG_LENGTH && digits.indexOf('.') < 0) {
      statement.setLong(index, Long.parseLong(digits));
    } else {
      statement.setBigDecimal(index, new BigDecimal(digits));
    }
  }
}
