package matrixonewriter.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import org.jspecify.annotations.Nullable;

/** How an encoded field becomes a statement parameter. */
public enum Binding {
  /** A bare literal: a quoted number is three times slower, and means something else in a BOOL. */
  NUMBER,
  FLOAT,
  DOUBLE,
  /** Big-endian bytes, sent as the number that they spell. */
  BITS,
  TEXT,
  BYTES;

  public void bind(PreparedStatement statement, int index, byte @Nullable [] field)
      throws SQLException {
    if (field == null) {
      statement.setNull(index, Types.NULL);
      return;
    }
    switch (this) {
      case BYTES:
        statement.setBytes(index, field);
        break;
      case BITS:
        statement.setBigDecimal(index, new BigDecimal(new BigInteger(1, field)));
        break;
      case NUMBER:
        statement.setBigDecimal(index, new BigDecimal(new String(field, UTF_8)));
        break;
      case FLOAT:
        // The server reads a double and narrows it, so only the widened float is safe from a second
        // rounding.
        statement.setDouble(index, Float.parseFloat(new String(field, UTF_8)));
        break;
      case DOUBLE:
        statement.setDouble(index, Double.parseDouble(new String(field, UTF_8)));
        break;
      default:
        statement.setString(index, new String(field, UTF_8));
    }
  }
}
