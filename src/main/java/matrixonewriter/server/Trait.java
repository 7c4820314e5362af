package matrixonewriter.server;

import static java.util.Arrays.asList;
import static matrixonewriter.server.Dialect.MATRIXONE_2;
import static matrixonewriter.server.Dialect.MATRIXONE_3;
import static matrixonewriter.server.Dialect.MATRIXONE_4;
import static matrixonewriter.server.Dialect.MATRIXONE_UNTESTED;

/** A capability or a fault that only some servers have. */
public enum Trait {
  /** TEXT and BLOB come in one size, which only the packet bounds. */
  UNSIZED_LARGE_OBJECTS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** A load cannot carry YEAR, BIT or a DECIMAL of more than 38 digits. */
  LOAD_LACKS_TYPES(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED),
  /** A range with the column on the right, as in {@code 1 <= id AND id < 101}, loses rows. */
  MIRRORED_RANGE_LOSES_ROWS(MATRIXONE_2, MATRIXONE_3, MATRIXONE_4, MATRIXONE_UNTESTED);

  private final int dialects;

  Trait(Dialect... having) {
    dialects = asList(having).stream().mapToInt(dialect -> 1 << dialect.ordinal()).sum();
  }

  boolean holdsFor(Dialect dialect) {
    return (dialects & (1 << dialect.ordinal())) != 0;
  }
}
