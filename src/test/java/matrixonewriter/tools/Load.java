package matrixonewriter.tools;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.tools.reader.Orders;

/** One kind of job for the benchmark: its tables, its rows, its settings and its peers. */
final class Load {
  /** The value of {@code -Drows} at which each load has the row counts that it states. */
  static final int USUAL_SCALE = 1_000_000;

  private static final int DELETED_QUANTITIES = Orders.QUANTITIES / 5;

  final String name;
  final String description;
  final int rows;

  /** What follows the table's name in CREATE TABLE. */
  final String definition;

  /** Each peer's rows. Where those are fewer than the load's, its start-up time is taken off. */
  final Map<Peer, Integer> peers = new EnumMap<>(Peer.class);

  final List<String> before = new ArrayList<>();
  final List<String> after = new ArrayList<>();
  final Map<String, Object> reading = new HashMap<>();
  final Map<String, Object> writing = new HashMap<>();

  /** Where the rows come from. If both are null, the project's own reader makes them up. */
  LongFunction<String> csvLine;

  SourceDb.Kind source;

  int tables = 1;
  int channels = 1;
  int bytesPerSecond;
  int roundTripMillis;

  /**
   * The table holds an older version of the first rows: 2 for half of them, 1 for all, 0 for none.
   */
  int storedOneIn;

  boolean withoutSelect;
  boolean withNeighbour;
  boolean showsMemory;

  Load(String name, String description, int rows, String definition) {
    this.name = name;
    this.description = description;
    this.rows = rows;
    this.definition = definition;
  }

  Load against(Peer peer) {
    return against(peer, rows);
  }

  Load against(Peer peer, int peerRows) {
    peers.put(peer, peerRows);
    return this;
  }

  Load reading(Object... keysAndValues) {
    reading.putAll(Json.map(keysAndValues));
    return this;
  }

  Load writing(Object... keysAndValues) {
    writing.putAll(Json.map(keysAndValues));
    return this;
  }

  Load fromCsv(LongFunction<String> line) {
    csvLine = line;
    return this;
  }

  Load from(SourceDb.Kind kind) {
    source = kind;
    return this;
  }

  /** Statements that run before the table is created, and one that runs after. */
  Load between(List<String> first, String last) {
    before.addAll(first);
    after.add(last);
    return this;
  }

  Load tables(int count) {
    tables = count;
    return this;
  }

  Load channels(int count) {
    channels = count;
    return this;
  }

  /** Goes through a {@link SlowLink}. Zero means no cap, or no delay. */
  Load link(int cap, int roundTrip) {
    bytesPerSecond = cap;
    roundTripMillis = roundTrip;
    return this;
  }

  Load halfStored() {
    storedOneIn = 2;
    return this;
  }

  /** All rows are stored, and the job deletes one in five and updates the others. */
  Load deleting() {
    storedOneIn = 1;
    List<Integer> quantities = IntStream.range(0, DELETED_QUANTITIES).boxed().collect(toList());
    return writing(
        "writeMode", "update", "deleteWhen", Json.map("column", "qty", "values", quantities));
  }

  Load withoutSelect() {
    withoutSelect = true;
    return this;
  }

  Load showingMemory() {
    showsMemory = true;
    return this;
  }

  Load withNeighbour() {
    withNeighbour = true;
    return this;
  }

  /** The rows that the table holds once a job has sent this many. */
  long goodRows(long sent) {
    if (writing.containsKey("deleteWhen")) {
      return LongStream.range(0, sent)
          .filter(order -> order % Orders.QUANTITIES >= DELETED_QUANTITIES)
          .count();
    }
    return sent - sent / (int) reading.getOrDefault("badEvery", Integer.MAX_VALUE);
  }
}
