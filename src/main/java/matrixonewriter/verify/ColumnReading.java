package matrixonewriter.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.UnaryOperator;
import matrixonewriter.value.Refusal;
import matrixonewriter.value.Shape;
import matrixonewriter.value.Values;
import org.jspecify.annotations.Nullable;

/** How one side reads a column: what it selects, and the form in which the values are compared. */
final class ColumnReading {
  final String sql;
  final UnaryOperator<byte[]> form;
  private final UnaryOperator<byte[]> readable;
  private final boolean binary;

  ColumnReading(String sql, UnaryOperator<byte[]> form, boolean binary) {
    this(sql, form, Form.EXACT, binary);
  }

  private ColumnReading(
      String sql, UnaryOperator<byte[]> form, UnaryOperator<byte[]> readable, boolean binary) {
    this.sql = sql;
    this.form = form;
    this.readable = readable;
    this.binary = binary;
  }

  /** MatrixOne gives a shape without an SRID, because it keeps one for the column. */
  static ColumnReading ofShapes(String sql, int columnSrid) {
    UnaryOperator<byte[]> form =
        bytes -> {
          try {
            Shape shape = Shape.of(bytes);
            int srid = shape.srid == 0 ? columnSrid : shape.srid;
            return ((srid == 0 ? "" : "SRID=" + srid + ";") + shape.wkt).getBytes(UTF_8);
          } catch (Refusal e) {
            return bytes;
          }
        };
    return new ColumnReading(sql, form, form, false);
  }

  String show(byte @Nullable [] value) {
    return Values.show(value == null || binary ? value : new String(readable.apply(value), UTF_8));
  }
}
