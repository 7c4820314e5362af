package matrixonewriter.server;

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

  public int maxJsonDepth() {
    return matrixOne ? 1000 : 100;
  }
}
