package matrixonewriter.write;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.concurrent.ThreadLocalRandom;

/** Names a job or a run of a command. */
public final class RunId {
  private RunId() {}

  /** The start in UTC, then enough chance to tell apart the runs of one second. */
  public static String next() {
    return DateTimeFormatter.ofPattern("yyyyMMddHHmmss").format(LocalDateTime.now(ZoneOffset.UTC))
        + Long.toString(
            ThreadLocalRandom.current().nextLong(78_364_164_096L, 2_821_109_907_456L),
            Character.MAX_RADIX);
  }
}
