package matrixonewriter.config;

import static java.util.Arrays.asList;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tells a misspelt key, which would silently change what a job does, from a foreign one. */
public final class KnownKeys {
  private static final Logger LOG = LoggerFactory.getLogger(KnownKeys.class);

  public static final List<String> PARAMETER =
      Collections.unmodifiableList(
          asList(
              "username",
              "password",
              "passwordEnv",
              "connection",
              "column",
              "writeMode",
              "updateColumn",
              "versionColumn",
              "deleteWhen",
              "preSql",
              "postSql",
              "session",
              "emptyAsNull",
              "loadMethod",
              "batchSize",
              "batchByteSize",
              "publish",
              "allowEmpty",
              "createTable",
              "decimalSeparator",
              "statusTable",
              "rejectDir",
              "jdbcUrl",
              "table",
              "database",
              "maxBatchRows",
              "maxBatchSize",
              "flushInterval",
              "flushQueueLength"));

  static final List<String> CONNECTION = asList("jdbcUrl", "table", "database");

  /** Set by DataX, or declared by mysqlwriter and never read. */
  private static final List<String> INTERNAL =
      asList(
          "dryRun",
          "tableNumber",
          "insertOrReplaceTemplate",
          "onConflictColumn",
          "appName",
          "dbNamePattern",
          "dbRule",
          "tableNamePattern",
          "tableRule");

  private static final int LONG_KEY = 8;

  private KnownKeys() {}

  static void check(Parameters given, List<String> known) {
    for (String key : given.keys()) {
      if (known.contains(key) || INTERNAL.contains(key)) {
        continue;
      }
      if (key.startsWith("*") && known.contains(key.substring(1))) {
        throw new WriterException(
            key + " was not decrypted; DataX needs job.setting.keyVersion for that");
      }
      for (String candidate : known) {
        if (resembles(plain(key), plain(candidate))) {
          throw new WriterException("unknown key '" + key + "'; did you mean " + candidate + "?");
        }
      }
      LOG.warn("Ignoring the unknown key '{}'", key.replaceAll("\\p{Cntrl}", " "));
    }
  }

  private static String plain(String key) {
    return key.toLowerCase(Locale.ROOT).replaceAll("[-_ ]", "");
  }

  private static boolean resembles(String key, String known) {
    // Two edits apart, fetchSize would pass for batchSize, and version for session.
    boolean lenient = known.length() >= LONG_KEY && key.startsWith(known.substring(0, 1));
    return withinEdits(key, known, lenient ? 2 : 1);
  }

  /** An edit adds, drops or changes a letter, or swaps two neighbours. */
  private static boolean withinEdits(String left, String right, int edits) {
    if (left.isEmpty() || right.isEmpty()) {
      return left.length() + right.length() <= edits;
    }
    String leftRest = left.substring(1);
    String rightRest = right.substring(1);
    if (left.charAt(0) == right.charAt(0)) {
      return withinEdits(leftRest, rightRest, edits);
    }
    boolean swapped =
        leftRest.indexOf(right.charAt(0)) == 0 && rightRest.indexOf(left.charAt(0)) == 0;
    return edits > 0
        && (withinEdits(leftRest, rightRest, edits - 1)
            || withinEdits(leftRest, right, edits - 1)
            || withinEdits(left, rightRest, edits - 1)
            || (swapped && withinEdits(left.substring(2), right.substring(2), edits - 1)));
  }
}
