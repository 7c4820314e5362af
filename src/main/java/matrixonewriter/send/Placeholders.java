package matrixonewriter.send;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mysql.cj.jdbc.JdbcPreparedStatement;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.server.SqlBuffer;
import matrixonewriter.value.Binding;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of an INSERT's row, and how encoded fields are bound to them. The driver's work
 * grows with their number, so neighbouring numbers and dates, which a codec has spelt, share one.
 */
final class Placeholders {
  /** The VALUES clause. */
  final String values;

  private final List<Field> fields;

  /** The fields that the driver must escape. */
  private final BitSet escaped = new BitSet();

  private final SqlBuffer literals = new SqlBuffer();

  Placeholders(List<Field> fields) {
    this.fields = fields;
    StringJoiner row = new StringJoiner(",", "VALUES (", ")");
    for (int index = 0; index < fields.size(); index++) {
      Field field = fields.get(index);
      boolean quoted = field.codec.binding == Binding.TEXT || field.codec.binding == Binding.BYTES;
      boolean spelt =
          field.column.type.isDated() || field.column.type.is(TypeKind.TIME, TypeKind.UUID);
      escaped.set(index, quoted && (!spelt || field.carrierType != null));
      if (endsParameter(index - 1) || escaped.get(index)) {
        row.add(escaped.get(index) && field.carrierType != null ? field.codec.fromText("?") : "?");
      }
    }
    values = row.toString();
  }

  private boolean endsParameter(int field) {
    return field < 0 || escaped.get(field);
  }

  void bind(JdbcPreparedStatement statement, Rows rows, int row) throws SQLException {
    int parameter = 1;
    int start = rows.start(row);
    for (int index = 0; index < fields.size(); index++) {
      if (escaped.get(index)) {
        int end = rows.buffer.fieldEnd(start);
        bindValue(statement, parameter++, fields.get(index), rows.buffer.field(start, end));
        start = end + 1;
        continue;
      }
      start =
          Literals.appendField(
              endsParameter(index - 1) ? literals.clear() : literals.sql(','),
              fields.get(index),
              rows.buffer,
              start);
      if (index + 1 == fields.size() || escaped.get(index + 1)) {
        statement.setBytes(parameter++, literals.toBytes(), false);
      }
    }
  }

  private static void bindValue(
      JdbcPreparedStatement statement, int parameter, Field field, byte @Nullable [] value)
      throws SQLException {
    if (value == null || field.codec.binding == Binding.BYTES) {
      statement.setBytes(parameter, value);
    } else {
      statement.setString(parameter, new String(value, UTF_8));
    }
  }
}
