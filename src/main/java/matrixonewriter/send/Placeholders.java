package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.jdbc.JdbcPreparedStatement;
import java.sql.SQLException;
import matrixonewriter.server.SqlBuffer;
import matrixonewriter.value.Binding;
import matrixonewriter.value.FieldBuffer;

/** Binds encoded fields to a prepared statement. */
final class Placeholders {
  private final SqlBuffer literal = new SqlBuffer();

  /** What stands for the field in the statement. */
  static String placeholder(Field field) {
    return field.carrierType != null && isQuoted(field) ? field.codec.fromText("?") : "?";
  }

  private static boolean isQuoted(Field field) {
    return field.codec.binding == Binding.TEXT || field.codec.binding == Binding.BYTES;
  }

  /** Binds the field at {@code start}, and gives where the next field starts. */
  int bind(JdbcPreparedStatement statement, int index, Field field, FieldBuffer buffer, int start)
      throws SQLException {
    int end = buffer.fieldEnd(start);
    if (isQuoted(field) && (buffer.array()[start] == '"' || field.carrierType != null)) {
      byte[] value = buffer.field(start, end);
      if (value == null || field.codec.binding == Binding.BYTES) {
        statement.setBytes(index, value);
      } else {
        statement.setString(index, new String(value, UTF_8));
      }
    } else {
      // A number or a date that a codec has spelt. The driver would print it twice more.
      Literals.appendField(literal.clear(), field, buffer, start);
      statement.setBytes(index, literal.toBytes(), false);
    }
    return end + 1;
  }
}
