package matrixonewriter.source.mysql;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A place in the binlog, written as {@code binlog.000007:1234 on SERVER of CREATED after GTIDS}.
 * The file's time of creation tells it from a later one of the same name.
 */
final class BinlogPosition {
  private static final Pattern TEXT =
      Pattern.compile("(?s)(.*):(\\d+) on (\\S+) of (\\d+)(?: after (.*))?");

  final String file;
  final long offset;
  final String server;
  final long created;

  /** Empty where the server gives its transactions no global ids. */
  final String gtids;

  BinlogPosition(String file, long offset, String server, long created, String gtids) {
    this.file = file;
    this.offset = offset;
    this.server = server;
    this.created = created;
    this.gtids = gtids;
  }

  static @Nullable BinlogPosition parse(String text) {
    Matcher parts = TEXT.matcher(text);
    return parts.matches()
        ? new BinlogPosition(
            parts.group(1),
            Long.parseLong(parts.group(2)),
            parts.group(3),
            Long.parseLong(parts.group(4)),
            Objects.toString(parts.group(5), ""))
        : null;
  }

  /** Files are numbered, and the number grows longer. */
  static long number(String file) {
    return file.isEmpty() ? -1 : Long.parseLong(file.substring(file.lastIndexOf('.') + 1));
  }

  boolean isBefore(String otherFile, long otherOffset) {
    return file.equals(otherFile) ? offset < otherOffset : number(file) < number(otherFile);
  }

  @Override
  public String toString() {
    return file
        + ":"
        + offset
        + " on "
        + server
        + " of "
        + created
        + (gtids.isEmpty() ? "" : " after " + gtids);
  }
}
