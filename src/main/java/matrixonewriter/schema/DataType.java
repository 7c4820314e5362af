package matrixonewriter.schema;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static matrixonewriter.schema.TypeKind.ARRAY;
import static matrixonewriter.schema.TypeKind.BINARY;
import static matrixonewriter.schema.TypeKind.BLOB;
import static matrixonewriter.schema.TypeKind.DATE;
import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.GEOMETRY;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.LARGE_OBJECT;
import static matrixonewriter.schema.TypeKind.SET;
import static matrixonewriter.schema.TypeKind.VARBINARY;

import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A column's logical type. It is parsed once, where a catalog is read. */
public final class DataType implements Serializable {
  /** A size or scale that the type does not limit. */
  public static final int NONE = -1;

  private static final long serialVersionUID = 1L;

  public final TypeKind kind;

  /** As the type's own database writes it in SQL. */
  public final String sql;

  /**
   * The bits of an integer, the digits of a decimal, the elements of a vector, the characters of a
   * CHAR or VARCHAR, and the bytes of other strings.
   */
  public final int size;

  /** The digits after the point, of a number or of a second. */
  public final int scale;

  public final boolean unsigned;

  /** Of an ENUM or a SET; empty where the user may not read them. */
  public final List<String> labels;

  /** The one kind of shape that a GEOMETRY takes, such as POINT, or empty for any. */
  public final String shape;

  /** The reference system that a GEOMETRY declares, or 0. */
  public final int srid;

  /** Of an ARRAY whose elements hold no structure of their own. */
  public final @Nullable DataType element;

  private DataType(
      TypeKind kind,
      String sql,
      int size,
      int scale,
      boolean unsigned,
      List<String> labels,
      String shape,
      int srid,
      @Nullable DataType element) {
    this.kind = kind;
    this.sql = sql;
    this.size = size;
    this.scale = scale;
    this.unsigned = unsigned;
    this.labels = labels;
    this.shape = shape;
    this.srid = srid;
    this.element = element;
  }

  public static DataType of(TypeKind kind, String sql) {
    return of(kind, sql, NONE, 0);
  }

  public static DataType of(TypeKind kind, String sql, int size, int scale) {
    return number(kind, sql, size, scale, false);
  }

  public static DataType number(TypeKind kind, String sql, int size, int scale, boolean unsigned) {
    return new DataType(kind, sql, size, scale, unsigned, emptyList(), "", 0, null);
  }

  public static DataType labelled(TypeKind kind, String sql, List<String> labels) {
    return new DataType(kind, sql, NONE, 0, false, labels, "", 0, null);
  }

  public static DataType geometry(String sql, String shape, int srid) {
    return new DataType(GEOMETRY, sql, NONE, 0, false, emptyList(), shape, srid, null);
  }

  public static DataType array(String sql, @Nullable DataType element) {
    return new DataType(ARRAY, sql, NONE, 0, false, emptyList(), "", 0, element);
  }

  public boolean is(TypeKind... kinds) {
    return asList(kinds).contains(kind);
  }

  /** Whether values are days, with or without a time of day. */
  public boolean isDated() {
    return is(DATE, DATETIME, INSTANT);
  }

  /** Whether a query gives the values as bytes that are not text. */
  public boolean isBinary() {
    return is(BINARY, VARBINARY, BLOB, LARGE_OBJECT, GEOMETRY);
  }

  /**
   * Whether this ENUM has, or may have, a label that is another label's position, as in ENUM('0',
   * '1').
   */
  public boolean hasPositionForLabel() {
    return kind == ENUM
        && (labels.isEmpty()
            || IntStream.rangeClosed(1, labels.size())
                .anyMatch(position ->
                    labels.contains(Integer.toString(position))
                        && !labels.get(position - 1).equals(Integer.toString(position))));
  }

  /** The type for a message: without a list of labels. */
  @Override
  public String toString() {
    return (is(ENUM, SET) ? kind.name() : sql).toLowerCase(Locale.ROOT);
  }
}
