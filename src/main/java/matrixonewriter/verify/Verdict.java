package matrixonewriter.verify;

import static java.util.Collections.emptyList;

import java.util.List;

/** What comparing one table showed. */
public final class Verdict {
  /** A table that is known to differ outweighs one that could not be read. */
  public enum Kind {
    EQUAL,
    UNKNOWN,
    DIFFERENT
  }

  public final String table;
  public final Kind kind;
  public final String summary;

  /** The first rows that differ, one a line. */
  public final List<String> differences;

  Verdict(String table, Kind kind, String summary, List<String> differences) {
    this.table = table;
    this.kind = kind;
    this.summary = summary;
    this.differences = differences;
  }

  Verdict(String table, Kind kind, String summary) {
    this(table, kind, summary, emptyList());
  }
}
