package matrixonewriter.server;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The session's offset from UTC at any instant. A zone such as SYSTEM or CST has rules that only
 * the server knows, so it is asked, for many days at a time.
 */
public final class SessionZone {
  private static final int DAY = 86_400;
  private static final int BLOCK_DAYS = 256;

  /** Zones change their offset on a quarter of an hour. */
  private static final int QUARTER = 900;

  /** MySQL converts instants from 1970 to 3000; outside them the nearest offset stands. */
  private static final long LAST_SECOND = 32_000_000_000L;

  private final Server server;
  private final Retry retry;
  private final @Nullable ZoneOffset fixed;
  private final Map<Long, int[]> byDay = new ConcurrentHashMap<>();
  private final Map<Long, int[]> byQuarter = new ConcurrentHashMap<>();

  public SessionZone(Server server, Retry retry) {
    this.server = server;
    this.retry = retry;
    Matcher offset = Pattern.compile("([+-])(\\d\\d?):(\\d\\d)").matcher(server.info().zone);
    if (offset.matches()) {
      fixed =
          ZoneOffset.ofHoursMinutes(
              Integer.parseInt(offset.group(1) + offset.group(2)),
              Integer.parseInt(offset.group(1) + offset.group(3)));
    } else {
      fixed = server.info().zone.equals("UTC") ? ZoneOffset.UTC : null;
    }
  }

  public int offsetSeconds(long epochSecond) {
    if (fixed != null) {
      return fixed.getTotalSeconds();
    }
    long second = Math.max(0, Math.min(epochSecond, LAST_SECOND));
    long day = second / DAY;
    int[] block =
        byDay.computeIfAbsent(
            day / BLOCK_DAYS, index -> ask(index * BLOCK_DAYS * DAY, DAY, BLOCK_DAYS + 1));
    int index = (int) (day % BLOCK_DAYS);
    if (block[index] == block[index + 1]) {
      return block[index];
    }
    return byQuarter
        .computeIfAbsent(day, changing -> ask(changing * DAY, QUARTER, DAY / QUARTER))[
        (int) (second % DAY / QUARTER)];
  }

  private int[] ask(long first, long step, int count) {
    StringJoiner sql = new StringJoiner(", ", "SELECT ", "");
    for (int index = 0; index < count; index++) {
      sql.add("CAST(FROM_UNIXTIME(" + (first + index * step) + ") AS CHAR)");
    }
    List<String> clocks =
        retry.run(
            "Reading the session's time zone",
            () -> server.withRollback(connection -> connection.queryRow(sql.toString())));
    int[] offsets = new int[count];
    Arrays.setAll(
        offsets,
        index ->
            (int)
                (LocalDateTime.parse(clocks.get(index).replace(' ', 'T'))
                        .toEpochSecond(ZoneOffset.UTC)
                    - first
                    - index * step));
    return offsets;
  }
}
