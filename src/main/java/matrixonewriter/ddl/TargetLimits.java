package matrixonewriter.ddl;

import matrixonewriter.server.Dialect;

/** What a target server's columns can hold. */
final class TargetLimits {
  static final int DECIMAL_SCALE = 30;

  final int decimalDigits;

  /** The longest VARCHAR. */
  final int varcharLength;

  /** The length given to a column of a key where the source sets none. */
  final int keyLength;

  final boolean hasUuid;

  private TargetLimits(int decimalDigits, int varcharLength, int keyLength, boolean hasUuid) {
    this.decimalDigits = decimalDigits;
    this.varcharLength = varcharLength;
    this.keyLength = keyLength;
    this.hasUuid = hasUuid;
  }

  static TargetLimits of(Dialect dialect) {
    switch (dialect) {
      case MYSQL_8:
      case OTHER:
        return new TargetLimits(65, 16_383, 255, false);
      case MATRIXONE_4:
        return new TargetLimits(65, 65_535, 65_535, true);
      default:
        return new TargetLimits(38, 65_535, 65_535, true);
    }
  }
}
