package matrixonewriter.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.UnaryOperator;
import matrixonewriter.schema.DataType;
import matrixonewriter.source.Selection;
import matrixonewriter.value.Refusal;
import matrixonewriter.value.Shape;
import matrixonewriter.value.Values;
import org.jspecify.annotations.Nullable;

/** How one side reads a column: what it selects, and how the values are made comparable. */
final class ColumnReading {
  private final String sql;
  private final DataType type;
  final UnaryOperator<byte[]> canonicalizer;
  private final UnaryOperator<byte[]> readable;
  private final boolean binary;

  ColumnReading(String sql, DataType type, UnaryOperator<byte[]> canonicalizer, boolean binary) {
    this(sql, type, canonicalizer, Canonicalizer.EXACT, binary);
  }

  private ColumnReading(
      String sql,
      DataType type,
      UnaryOperator<byte[]> canonicalizer,
      UnaryOperator<byte[]> readable,
      boolean binary) {
    this.sql = sql;
    this.type = type;
    this.canonicalizer = canonicalizer;
    this.readable = readable;
    this.binary = binary;
  }

  /** MatrixOne gives a shape without an SRID, because it keeps one for the column. */
  static ColumnReading ofShapes(String sql, DataType type, int columnSrid) {
    UnaryOperator<byte[]> canonicalizer =
        bytes -> {
          try {
            Shape shape = Shape.of(bytes);
            int srid = shape.srid == 0 ? columnSrid : shape.srid;
            return ((srid == 0 ? "" : "SRID=" + srid + ";") + shape.wkt).getBytes(UTF_8);
          } catch (Refusal e) {
            return bytes;
          }
        };
    return new ColumnReading(sql, type, canonicalizer, canonicalizer, false);
  }

  /** The same values, for a type that {@link IntegerSpelling#suits}. */
  ColumnReading asIntegers() {
    IntegerSpelling spelling = new IntegerSpelling(type);
    return new ColumnReading(
        spelling.sql(sql),
        type,
        integer -> canonicalizer.apply(spelling.apply(integer)),
        spelling,
        binary);
  }

  /** Gives its place in a row. */
  int addTo(Selection selection) {
    return selection.add(sql, type.isBinary());
  }

  String show(byte @Nullable [] value) {
    return Values.show(value == null || binary ? value : new String(readable.apply(value), UTF_8));
  }
}
