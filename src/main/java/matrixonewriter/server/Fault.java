package matrixonewriter.server;

import java.io.IOException;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Pattern;
import matrixonewriter.config.WriterException;

/** What an error says about the rows that met it. */
public enum Fault {
  DUPLICATE_KEY,
  FOREIGN_KEY,
  BAD_VALUE,
  /** Sending again may well work. */
  TRANSIENT,
  DENIED,
  MISSING_TABLE,
  /** Anything not known to be one of the above, so that doubt fails the job and loses no row. */
  FATAL;

  /** The SQLSTATE of a transient condition that the writer itself detects. */
  public static final String TRY_AGAIN = "40001";

  public static final int NO_SUCH_TABLE = 1146;
  private static final int SYNTAX = 1064;
  public static final int OUT_OF_RANGE = 1690;

  /** MatrixOne's catch-all codes; only the message tells their cases apart. */
  private static final int INTERNAL = 20101;

  private static final int INVALID_ARGUMENT = 20203;
  private static final int INVALID_INPUT = 20301;

  /**
   * How the messages about a row's value begin. Names and values are quoted further on in a
   * message, and could hold any word, so only its start counts.
   */
  private static final Pattern ABOUT_A_VALUE =
      Pattern.compile(
          "internal error: (convert to mysql (enum|set) failed|can't cast |the input value |invalid (json|geometry|datalink)|error while casting)"
              + "|invalid input: (json text|invalid (json|geometry|date|time|year|wkt|vector|point|coord)|table has no partition|year |.{0,80} is illegal string|.{0,80} beyond the range)");

  private static final Pattern ABOUT_A_NAME = Pattern.compile("internal error: (column|table) ");

  private static final Pattern PASSING =
      Pattern.compile(
          "context (canceled|deadline)|timeout|timed out|connection re|broken pipe|closed|not ready|shutting down|\\beof\\b");

  /**
   * A node's own connection to another has failed. MatrixOne passes that on under no code of its
   * own.
   */
  private static final Pattern BETWEEN_NODES =
      Pattern.compile("(dial|read|write|writeto) tcp[46]? ");

  public static Fault of(SQLException error) {
    String message = String.valueOf(error.getMessage()).toLowerCase(Locale.ROOT);
    int code = error.getErrorCode();
    switch (code) {
      case 1062:
      case 1586:
        // MatrixOne 4 reports in this way that two transactions deleted the same row.
        return message.endsWith("_delete_rowid'") ? TRANSIENT : DUPLICATE_KEY;
      case 1216:
      case 1217:
      case 1451:
      case 1452:
        return FOREIGN_KEY;
      case 1048:
      case 1263:
      case 1264:
      case 1265:
      case 1292:
      case 1366:
      case 1367:
      case 1406:
      case 1411:
      case 1416:
      case 1526:
      case 1644:
      case OUT_OF_RANGE:
      case 3037:
      case 3140:
      case 3157:
      case 3819:
      case 3988:
      case 20201:
      case 20202:

      case 20204:
      case 20304:
        return BAD_VALUE;
      case 1040:
      case 1053:
      case 1205:
      case 1213:
      case 3169:
      case 4031:
        return TRANSIENT;
      case 1044:
      case 1045:
      case 1142:
      case 1143:
      case 1227:
      case 1370:
        return DENIED;
      case 1049:
      case NO_SUCH_TABLE:
        return MISSING_TABLE;
      case SYNTAX:
        return message.matches("(?s)[^\"]*table \".*\" does not exist") ? MISSING_TABLE : FATAL;
      case INVALID_INPUT:
        return ABOUT_A_VALUE.matcher(message).lookingAt() ? BAD_VALUE : FATAL;
      case INTERNAL:
        return ofInternal(message);
      case INVALID_ARGUMENT:
        // The same code refuses a function or an operator for a column's type, whatever the rows.
        return message.matches("(?s)invalid argument (aggregate )?(function|operator) .*")
            ? FATAL
            : BAD_VALUE;
      default:
        // MatrixOne numbers its RPC, transaction and lock errors from 20500 to 20799.
        boolean passing =
            (code >= 20500 && code < 20800)
                || TRY_AGAIN.equals(error.getSQLState())
                || BETWEEN_NODES.matcher(message).lookingAt();
        boolean untrusted = WriterException.causeOfKind(error, CertificateException.class) != null;
        return passing || (isConnectionLost(error) && !untrusted) ? TRANSIENT : FATAL;
    }
  }

  private static Fault ofInternal(String message) {
    if (ABOUT_A_VALUE.matcher(message).lookingAt()) {
      return BAD_VALUE;
    }
    if (ABOUT_A_NAME.matcher(message).lookingAt() || message.contains("panic")) {
      return FATAL;
    }
    if (message.contains("foreign key constraint fails")) {
      return FOREIGN_KEY;
    }
    if (message.contains("do not have privilege")) {
      return DENIED;
    }
    return PASSING.matcher(message).find() ? TRANSIENT : FATAL;
  }

  /** MatrixOne gives it under a catch-all code when the SQL at fault is its own. */
  public static boolean isSyntaxError(SQLException error) {
    return String.valueOf(error.getMessage()).startsWith("You have an error in your SQL syntax");
  }

  public static boolean isConnectionLost(SQLException error) {
    return String.valueOf(error.getSQLState()).startsWith("08");
  }

  /**
   * In the middle of a streamed result, the driver reports a lost connection as an unknown error
   * with a stack trace for its message.
   */
  public static SQLException plain(SQLException error) {
    Throwable cause = WriterException.causeOfKind(error, IOException.class);
    return cause == null || isConnectionLost(error)
        ? error
        : new SQLException("the connection was lost", "08S01", cause);
  }

  /** Whether a COMMIT that gave this error is sure to have been undone. */
  public static boolean undidCommit(SQLException error) {
    int code = error.getErrorCode();
    return of(error).isBadRow()
        || code == 1062
        || code == 1213
        || code == 20619
        || code == 20628
        || code == 20631
        || code == 20701;
  }

  /** Whether the server will not take a statement as it is written, whoever sends it and when. */
  public static boolean isRefusal(SQLException error) {
    return of(error) != TRANSIENT && of(error) != DENIED;
  }

  public boolean isBadRow() {
    return this == DUPLICATE_KEY || this == FOREIGN_KEY || this == BAD_VALUE;
  }
}
