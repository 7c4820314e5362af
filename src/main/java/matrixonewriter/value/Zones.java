package matrixonewriter.value;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Time zones that a value names, such as Asia/Shanghai. */
final class Zones {
  /** Oracle writes the names in capitals. */
  private static final Map<String, String> SPELLINGS = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  static {
    ZoneId.getAvailableZoneIds().forEach(id -> SPELLINGS.put(id, id));
  }

  private Zones() {}

  static ZoneId named(String name) throws Refusal {
    try {
      return ZoneId.of(SPELLINGS.getOrDefault(name, name));
    } catch (DateTimeException e) {
      throw new Refusal("names no known time zone, such as Asia/Shanghai");
    }
  }

  /** The zone's seconds east of UTC when its clocks show this time. */
  static int offsetAt(ZoneId zone, long tenthMicros) throws Refusal {
    LocalDateTime clock =
        LocalDateTime.ofEpochSecond(
            Math.floorDiv(tenthMicros, ClockTimes.SECOND), 0, ZoneOffset.UTC);
    List<ZoneOffset> offsets = zone.getRules().getValidOffsets(clock);
    if (offsets.size() != 1) {
      throw new Refusal(
          offsets.isEmpty()
              ? "is a clock time that its time zone skips"
              : "is ambiguous: its time zone repeats that hour; write the offset too");
    }
    return offsets.get(0).getTotalSeconds();
  }
}
