package matrixonewriter.value;

import matrixonewriter.schema.DataType;
import matrixonewriter.server.Dialect;

/**
 * GEOMETRY and its subtypes. A value travels as WKT, which has no SRID: MatrixOne keeps one for the
 * whole column, so a value that names another is refused.
 */
final class GeometryCodec extends Codec {
  /** The one kind of shape that the column takes, or empty for any. */
  private final String kind;

  private final int srid;
  private final String sridArguments;

  GeometryCodec(DataType type, Dialect dialect) {
    super(Binding.TEXT);
    kind = type.shape;
    srid = type.srid;
    sridArguments = srid == 0 ? "" : ", " + srid + dialect.longitudeFirstOption();
  }

  @Override
  boolean write(Object value, FieldBuffer out) throws Refusal {
    Shape shape = Shape.of(value);
    if (!kind.isEmpty() && !kind.equals(shape.kind)) {
      throw new Refusal("is a " + shape.kind + ", not a " + kind);
    }
    if (shape.srid != 0 && shape.srid != srid) {
      throw new Refusal(
          "has SRID " + shape.srid + ", which only a column declared with that SRID keeps");
    }
    out.putText(shape.wkt);
    return false;
  }

  @Override
  public String fromText(String sqlOperand) {
    return "ST_GeomFromText(" + sqlOperand + sridArguments + ")";
  }

  @Override
  public void encodeStored(byte[] stored, FieldBuffer out) throws Refusal {
    out.putText(Shape.of(stored).wkt);
  }

  /** MySQL checks latitudes, and MatrixOne the number of points. */
  @Override
  public boolean leavesJudgingToServer() {
    return true;
  }

  @Override
  public boolean sorts() {
    return false;
  }
}
