package matrixonewriter.reader;

import static java.util.stream.Collectors.joining;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * How far mysqlreader's TIMESTAMP values are from their instants. The server shows a clock time in
 * its session's zone, and the driver reads it in another, so this is measured through both.
 */
final class ClockShift {
  static final ClockShift NONE = new ClockShift(new long[] {0}, new long[] {0});

  /** No zone has changed its offset and changed it back in less time. */
  private static final long STEP_SECONDS = TimeUnit.DAYS.toSeconds(21);

  private static final long QUARTER_HOUR = 900;
  private static final int PER_QUERY = 400;

  /** The first value that the reader gives in each period, and the period's correction. */
  private final long[] starts;

  private final long[] shifts;

  private ClockShift(long[] starts, long[] shifts) {
    this.starts = starts;
    this.shifts = shifts;
  }

  static ClockShift measure(ReaderConnection source) throws SQLException {
    NavigableMap<Long, Long> samples = new TreeMap<>();
    List<Long> wanted = new ArrayList<>();
    for (long second = STEP_SECONDS; second < Integer.MAX_VALUE; second += STEP_SECONDS) {
      wanted.add(second);
    }
    // Zones change on a quarter of an hour. Each round halves the gaps that hold a change.
    while (!wanted.isEmpty()) {
      for (int from = 0; from < wanted.size(); from += PER_QUERY) {
        sample(source, wanted.subList(from, Math.min(from + PER_QUERY, wanted.size())), samples);
      }
      wanted.clear();
      for (Map.Entry<Long, Long> sample : samples.entrySet()) {
        Map.Entry<Long, Long> next = samples.higherEntry(sample.getKey());
        long half = next == null ? 0 : (next.getKey() - sample.getKey()) / QUARTER_HOUR / 2;
        if (next != null && half > 0 && !next.getValue().equals(sample.getValue())) {
          wanted.add(sample.getKey() + half * QUARTER_HOUR);
        }
      }
    }
    return of(samples);
  }

  private static void sample(ReaderConnection source, List<Long> seconds, Map<Long, Long> samples)
      throws SQLException {
    String sql = seconds.stream().map(at -> "FROM_UNIXTIME(" + at + ")").collect(joining(","));
    try (Statement statement = source.jdbc.createStatement();
        ResultSet row = statement.executeQuery("SELECT " + sql)) {
      row.next();
      for (int index = 0; index < seconds.size(); index++) {
        long second = seconds.get(index);
        samples.put(second, second * 1000 - row.getTimestamp(index + 1).getTime());
      }
    }
  }

  /** From the correction in milliseconds at each of some epoch seconds. */
  private static ClockShift of(NavigableMap<Long, Long> samples) {
    NavigableMap<Long, Long> periods = new TreeMap<>();
    long previous = samples.firstEntry().getValue();
    periods.put(Long.MIN_VALUE, previous);
    for (Map.Entry<Long, Long> sample : samples.entrySet()) {
      if (sample.getValue() != previous) {
        // Values that two periods share go to the earlier one.
        periods.put(
            sample.getKey() * 1000 - Math.min(previous, sample.getValue()), sample.getValue());
        previous = sample.getValue();
      }
    }
    return new ClockShift(
        periods.keySet().stream().mapToLong(Long::longValue).toArray(),
        periods.values().stream().mapToLong(Long::longValue).toArray());
  }

  /**
   * The lengths in seconds of the periods whose clock times come twice, as when summer time ends.
   */
  long[] overlaps() {
    return IntStream.range(1, shifts.length)
        .mapToLong(index -> (shifts[index] - shifts[index - 1]) / 1000)
        .filter(seconds -> seconds > 0)
        .distinct()
        .toArray();
  }

  boolean isSameAs(ClockShift other) {
    return Arrays.equals(starts, other.starts) && Arrays.equals(shifts, other.shifts);
  }

  long instant(long readMillis) {
    int found = Arrays.binarySearch(starts, readMillis);
    return readMillis + shifts[found >= 0 ? found : Math.max(0, -found - 2)];
  }
}
