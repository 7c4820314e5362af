package matrixonewriter.source;

import static java.util.Collections.emptyList;

import java.util.List;

/** A column's type, as its source names it. */
public final class SourceType {
  /** A PostgreSQL {@code numeric} without a precision, sized by the values that it holds. */
  public static final String MEASURED_NUMERIC = "measured numeric";

  public final Engine engine;

  /**
   * In lower case and without sizes: MySQL's {@code int}, PostgreSQL's {@code int4}. A domain has
   * the name of its base type, every array is {@code array}, and every enumeration {@code enum}.
   */
  public final String name;

  /** The length, or a number's digits; -1 where there is no limit. */
  public final int size;

  /** The digits after the point, of a number or of a second. */
  public final int scale;

  public final boolean unsigned;

  /** The labels of an ENUM or a SET. */
  public final List<String> labels;

  public SourceType(
      Engine engine, String name, int size, int scale, boolean unsigned, List<String> labels) {
    this.engine = engine;
    this.name = name;
    this.size = size;
    this.scale = scale;
    this.unsigned = unsigned;
    this.labels = labels;
  }

  /** Whether values are points in time, which each zone shows as another clock time. */
  public boolean isInstant() {
    return name.equals(engine == Engine.MYSQL ? "timestamp" : "timestamptz");
  }

  public boolean isInteger() {
    return name.matches("(tiny|small|medium|big)?int|int[248]");
  }

  /** Whether values are days, with or without a time of day. */
  public boolean isDated() {
    return name.matches("date|datetime|timestamp|timestamptz");
  }

  /** Whether values are bytes. MySQL's spatial types count, since they are stored as bytes. */
  public boolean isBinary() {
    return name.matches(".*(binary|blob)|bytea")
        || (engine == Engine.MYSQL && name.matches("geom.*|(multi)?(point|linestring|polygon)"));
  }

  public static SourceType of(Engine engine, String name, int size, int scale) {
    return new SourceType(engine, name, size, scale, false, emptyList());
  }
}
