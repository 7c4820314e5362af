package matrixonewriter.reader;

import static matrixonewriter.schema.TypeKind.DATETIME;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.INSTANT;
import static matrixonewriter.schema.TypeKind.TIME;
import static matrixonewriter.schema.TypeKind.TIME_WITH_OFFSET;

import java.util.Optional;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.source.SourceEngine;
import org.jspecify.annotations.Nullable;

/** What a JDBC reader loses of a column, and the SQL that reads it whole. */
final class ReaderCasts {
  private static final int MILLISECOND_DIGITS = 3;

  private final ReaderDriver driver;

  ReaderCasts(ReaderDriver driver) {
    this.driver = driver;
  }

  /** Whether an item of the reader's {@code column} is the cast of this column. */
  boolean isCastOf(Column column, String item) {
    return item.equals(driver.engine().dataxReader().cast(column)) || item.equals(named(column));
  }

  /** The name lets {@code ["*"]} find the target's column. */
  private String named(Column column) {
    SourceEngine engine = driver.engine();
    return engine.dataxReader().cast(column) + " AS " + engine.sql().quote(column.name);
  }

  /** A warning where the reader, given the bare column, keeps fewer digits than it has. */
  Optional<String> warning(Column column) {
    return Optional.ofNullable(lostDigits(column.type))
        .map(loss -> "The reader " + loss + " in column " + column.name + ". " + remedy(column));
  }

  private @Nullable String lostDigits(DataType type) {
    boolean mysql = driver == ReaderDriver.MYSQL;
    if (mysql && type.is(TIME) && type.scale > 0) {
      return "drops fractions of a second";
    }
    if (type.is(TIME, TIME_WITH_OFFSET, DATETIME, INSTANT) && type.scale > MILLISECOND_DIGITS) {
      return "drops microseconds";
    }
    return mysql && type.is(FLOAT) ? "keeps only six digits of each value" : null;
  }

  String remedy(Column column) {
    if (driver == ReaderDriver.OTHER) {
      return "Have it read CAST(\""
          + column.name.replace("\"", "\"\"")
          + "\" AS VARCHAR(40)) instead";
    }
    boolean needsUtc = driver == ReaderDriver.MYSQL && column.type.is(INSTANT);
    return "Have it read "
        + named(column)
        + " instead"
        + (needsUtc ? ", with " + useUtc() + " in its session" : "");
  }

  /** Only MySQL's driver needs it. */
  static String useUtc() {
    return ReaderDriver.MYSQL.engine().dataxReader().useUtc();
  }
}
