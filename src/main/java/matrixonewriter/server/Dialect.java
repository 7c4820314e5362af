package matrixonewriter.server;

import java.time.Instant;

/**
 * The kind of server, chosen once at login. No other code asks which server this is: it asks for a
 * {@link Trait} or a limit.
 */
public enum Dialect {
  MATRIXONE_2(true),
  MATRIXONE_3(true),
  MATRIXONE_4(true),
  /** Any other MatrixOne. It is assumed to have every known fault, and to be trusted with none. */
  MATRIXONE_UNTESTED(true),
  MYSQL_8(false),
  /** Anything else that speaks MySQL's protocol. */
  OTHER(false);

  private final boolean matrixOne;

  Dialect(boolean matrixOne) {
    this.matrixOne = matrixOne;
  }

  /** From the answer to {@code SELECT version()}. A new minor release is a new, untested line. */
  public static Dialect of(String version) {
    if (!version.contains("MatrixOne")) {
      return version.matches("8\\..*") && !version.matches(".*(MariaDB|TiDB|OceanBase).*")
          ? MYSQL_8
          : OTHER;
    }
    switch (version.replaceFirst(".*MatrixOne-v?(\\d+\\.\\d+)\\..*", "$1")) {
      case "2.2":
        return MATRIXONE_2;
      case "3.0":
        return MATRIXONE_3;
      case "4.2":
        return MATRIXONE_4;
      default:
        return MATRIXONE_UNTESTED;
    }
  }

  public boolean has(Trait trait) {
    return trait.holdsFor(this);
  }

  boolean isMatrixOne() {
    return matrixOne;
  }

  public int maxTimeHours() {
    return matrixOne ? 99_999_999 : 838;
  }

  /** The first instant that a TIMESTAMP holds by every route and in every sql_mode. */
  public Instant firstTimestamp() {
    boolean anyYear = this == MATRIXONE_2 || this == MATRIXONE_3;
    return Instant.parse(anyYear ? "0001-01-01T00:00:00Z" : "1970-01-01T00:00:01Z");
  }

  /** The last whole second that a TIMESTAMP holds. */
  public Instant lastTimestamp() {
    return Instant.parse(matrixOne ? "9999-12-31T23:59:59Z" : "2038-01-19T03:14:07Z");
  }

  /** MatrixOne 2 and 3 let a column be declared GEOMETRY, but have no shapes to put into it. */
  public boolean hasShapes() {
    return this != MATRIXONE_2 && this != MATRIXONE_3;
  }

  /** The last argument of ST_GeomFromText, if one is needed to read the longitude first. */
  public String longitudeFirstOption() {
    return this == MYSQL_8 ? ", 'axis-order=long-lat'" : "";
  }

  /** A column's type from information_schema.columns. A shape's ends in its SRID, if it has one. */
  String columnTypeSql() {
    return this == MYSQL_8
        ? "CONCAT(column_type, COALESCE(CONCAT(' SRID ', srs_id), ''))"
        : "column_type";
  }

  public int maxJsonDepth() {
    return matrixOne ? 1000 : 100;
  }
}
