package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Trait;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * An application inserts, updates and deletes at random while a job writes the same keys. For each
 * key, what both saw and what is stored must fit some serial order of their writes.
 */
class NeighboursIT extends DatabaseTest {
  private static final int KEYS = 300;

  /** As on MatrixOne. Otherwise MySQL locks the gaps between keys, and no race can occur. */
  private static final String READ_COMMITTED =
      "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED";

  /** One write to one key. The stored value is null where there is no row. */
  private interface Write {
    /** The values that it can leave, given the stored one and what its writer saw. */
    List<Integer> after(Integer stored);
  }

  private final Map<Integer, List<Write>> application = new ConcurrentHashMap<>();
  private final AtomicBoolean jobRuns = new AtomicBoolean(true);

  static Stream<Arguments> jobs() {
    return Stream.of("insert", "insert ignore", "update", "replace")
        .flatMap(mode ->
            Stream.of("auto", "insert", "publish")
                .filter(way -> !(way.equals("publish") && mode.equals("insert")))
                .flatMap(way ->
                    Stream.of(Arguments.of(mode, way, true), Arguments.of(mode, way, false))));
  }

  @ParameterizedTest(name = "{0} by {1}, business key {2}")
  @MethodSource("jobs")
  void theResultFitsASerialOrder(String mode, String way, boolean businessKey) throws Exception {
    db.execute(
        businessKey
            ? "CREATE TABLE t (id BIGINT AUTO_INCREMENT PRIMARY KEY, code INT, v INT, UNIQUE KEY (code))"
            : "CREATE TABLE t (code INT PRIMARY KEY, v INT)",
        "INSERT INTO t (code, v) VALUES "
            + IntStream.range(0, KEYS / 2)
                .mapToObj(half -> "(" + 2 * half + ", 0)")
                .collect(joining(", ")));
    FutureTask<Integer> writes =
        new FutureTask<>(() -> runApplication(new Random(mode.hashCode())));
    new Thread(writes).start();
    await(() -> !application.isEmpty() || writes.isDone());
    Outcome outcome;
    try (Relay relay = new Relay(this::letTheApplicationIn)) {
      outcome =
          db.jobAt(relay.url(db))
              .with("session", db.server.isMatrixOne() ? null : singletonList(READ_COMMITTED))
              .with("writeMode", mode, "column", asList("code", "v"), "batchSize", 60)
              .with(
                  way.equals("publish") ? "publish" : "loadMethod",
                  way.equals("publish") ? "append" : way)
              .run(IntStream.range(0, KEYS).mapToObj(code -> row(code, 1)).collect(toList()));
    } finally {
      jobRuns.set(false);
    }
    int deadlocks = writes.get();
    assertTrue(outcome.ok(), outcome::toString);
    assertTrue(
        deadlocks == 0
            || !(db.server.dialect.has(Trait.JOIN_LOCKS_TABLE_ALONE)
                || db.server.dialect.has(Trait.LARGE_INSERT_LOCKS_TABLE_FIRST))
            || way.equals("insert"),
        deadlocks + " deadlocks");
    Set<Integer> rejected =
        outcome.dirty.stream()
            .map(dirty -> ((Number) dirty.values.get(0)).intValue())
            .collect(toSet());
    assertTrue(rejected.isEmpty() || mode.equals("insert"), outcome::toString);
    Map<Integer, Integer> stored = new HashMap<>();
    for (String row : db.rows("SELECT code, v FROM t")) {
      assertNull(
          stored.put(Integer.valueOf(row.split("\\|")[0]), Integer.valueOf(row.split("\\|")[1])),
          row);
    }
    for (int code = 0; code < KEYS; code++) {
      List<Write> others = application.getOrDefault(code, emptyList());
      Write job = jobsWrite(mode, rejected.contains(code));
      assertTrue(
          outcomes(code % 2 == 0 ? 0 : null, others, job).contains(stored.get(code)),
          "key " + code + " holds " + stored.get(code));
    }
  }

  /** Widens the moment between a look-up and the write that is planned from it. */
  private Relay.Fate letTheApplicationIn(String packet) {
    if (packet.matches("(?s).{0,3}(INSERT|UPDATE|DELETE|LOAD) .*") && !packet.contains("1 = 0")) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(25));
    }
    return Relay.Fate.PASS;
  }

  private static Write jobsWrite(String mode, boolean rejected) {
    if (!mode.startsWith("insert")) {
      return stored -> singletonList(1);
    }
    return stored ->
        mode.equals("insert") && rejected == (stored == null)
            ? emptyList()
            : singletonList(stored == null ? 1 : stored);
  }

  /** What the key can hold at the end, for each place of the job's write among the others. */
  private static List<Integer> outcomes(Integer initial, List<Write> others, Write job) {
    List<Integer> all = new ArrayList<>();
    for (int place = 0; place <= others.size(); place++) {
      List<Write> order = new ArrayList<>(others);
      order.add(place, job);
      List<Integer> values = singletonList(initial);
      for (Write write : order) {
        values = values.isEmpty() ? values : write.after(values.get(0));
      }
      all.addAll(values);
    }
    return all;
  }

  /** Gives the number of writes that lost a deadlock. */
  private int runApplication(Random random) throws SQLException {
    int deadlocks = 0;
    try (Connection connection = db.server.connect(db.name);
        Statement statement = connection.createStatement()) {
      for (int value = 2; jobRuns.get(); value++) {
        int code = random.nextInt(KEYS);
        try {
          Write write = write(statement, random.nextInt(3), code, value);
          application.computeIfAbsent(code, unused -> new ArrayList<>()).add(write);
        } catch (SQLException e) {
          assertEquals(Fault.TRANSIENT, Fault.of(e), e::toString);
          deadlocks++;
        }
      }
    }
    return deadlocks;
  }

  private static Write write(Statement statement, int kind, int code, int value)
      throws SQLException {
    if (kind == 0) {
      try {
        statement.executeUpdate("INSERT INTO t (code, v) VALUES (" + code + ", " + value + ")");
        return stored -> stored == null ? singletonList(value) : emptyList();
      } catch (SQLException e) {
        if (Fault.of(e) != Fault.DUPLICATE_KEY) {
          throw e;
        }
        return stored -> stored == null ? emptyList() : singletonList(stored);
      }
    }
    String sql = kind == 1 ? "UPDATE t SET v = " + value : "DELETE FROM t";
    if (statement.executeUpdate(sql + " WHERE code = " + code) == 0) {
      return stored -> stored == null ? singletonList(null) : emptyList();
    }
    return stored -> stored == null ? emptyList() : singletonList(kind == 1 ? value : null);
  }
}
