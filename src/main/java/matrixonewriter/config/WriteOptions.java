package matrixonewriter.config;

import static java.util.Collections.emptyMap;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** How the sink treats and sends rows. docs/parameters.md describes each key. */
public final class WriteOptions implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int UNLIMITED = Integer.MAX_VALUE;
  private static final int DEFAULT_STATEMENT_ROWS = 2048;
  private static final long MAX_FLUSH_MILLIS = 1000;

  public final WriteMode writeMode;
  public final boolean emptyAsNull;
  public final boolean decimalComma;
  public final LoadMethod loadMethod;
  public final int statementRows;
  public final int maxBatchRows;
  public final int maxBatchBytes;
  public final long flushMillis;

  /**
   * Whether the rows are a copy of another database's. Then a value is rejected where it would be
   * rounded or replaced by an id, and foreign keys are left to the source, which has judged them.
   */
  public final boolean exactCopy;

  WriteOptions(Parameters given, WriteMode writeMode, boolean exactCopy) {
    this.writeMode = writeMode;
    this.exactCopy = exactCopy;
    emptyAsNull = given.flag("emptyAsNull", !exactCopy);
    decimalComma = decimalComma(given.filled("decimalSeparator"));
    LoadMethod method = given.choice("loadMethod", LoadMethod.values());
    loadMethod = method == null ? LoadMethod.AUTO : method;
    statementRows = limit(given.number("batchSize", 1, DEFAULT_STATEMENT_ROWS));
    maxBatchRows =
        limit(
            Math.min(
                given.number("batchSize", 1, UNLIMITED),
                given.number("maxBatchRows", 1, UNLIMITED)));
    // mysqlwriter takes any batchByteSize; one below 1 means a row at a time.
    maxBatchBytes =
        limit(
            Math.min(
                given.number("batchByteSize", Long.MIN_VALUE, UNLIMITED),
                given.number("maxBatchSize", 1, UNLIMITED)));
    flushMillis = Math.min(given.number("flushInterval", 0, MAX_FLUSH_MILLIS), MAX_FLUSH_MILLIS);
    given.number("flushQueueLength", 1, 1);
  }

  /** The session must have its foreign key checks off. */
  public static WriteOptions forExactCopy(WriteMode writeMode) {
    return new WriteOptions(new Parameters("defaults", emptyMap()), writeMode, true);
  }

  private static boolean decimalComma(@Nullable String separator) {
    if (separator != null && !separator.matches("[.,]")) {
      throw new WriterException("decimalSeparator is '" + separator + "'; use \".\" or \",\"");
    }
    return ",".equals(separator);
  }

  private static int limit(long value) {
    return (int) Math.max(1, Math.min(value, UNLIMITED));
  }
}
