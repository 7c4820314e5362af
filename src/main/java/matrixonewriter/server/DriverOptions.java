package matrixonewriter.server;

import java.util.Properties;

/** The options of Connector/J that no URL may change, for sources and targets alike. */
public final class DriverOptions {
  private DriverOptions() {}

  public static void keepExact(Properties properties) {
    // A connection made behind the writer's back would lack its session and its transaction.
    force(properties, "false", "autoReconnect", "autoReconnectForPools");
    force(properties, "0", "secondsBeforeRetrySource", "queriesBeforeRetrySource");
    // These would change values, counts or errors on the way.
    force(
        properties,
        "false",
        "forceConnectionTimeZoneToSession",
        "useServerPrepStmts",
        "useCursorFetch",
        "useAffectedRows",
        "continueBatchOnError");
    // The driver would rewrite a name that looks like {fn now()}.
    force(properties, "false", "enableEscapeProcessing", "processEscapeCodesForPrepStmts");
    // The driver would send a SET around each streamed query, and MatrixOne commits at a SET.
    force(properties, "0", "netTimeoutForStreamingResults");
    // The driver would ask the server before each write whether the session may write.
    force(properties, "false", "readOnlyPropagatesToServer");
    // The driver would read the clock for each row.
    force(properties, "false", "maintainTimeStats");
    force(properties, "UTF-8", "characterEncoding");
    force(properties, "-1", "maxRows");
    properties.remove("connectionCollation");
    properties.remove("characterSetResults");
    // A path announces local loads in the handshake, and this one can hold no file.
    force(properties, "\0", "allowLoadLocalInfileInPath");
    force(properties, "false", "allowLoadLocalInfile", "allowUrlInLocalInfile");
  }

  private static void force(Properties properties, String value, String... names) {
    for (String name : names) {
      properties.setProperty(name, value);
    }
  }
}
