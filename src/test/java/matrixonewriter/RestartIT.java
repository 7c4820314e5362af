package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import matrixonewriter.server.Trait;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.Installation;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.Relay.Fate;
import matrixonewriter.testing.SourceTest;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A server that has just started may confirm a commit and store nothing. */
class RestartIT extends SourceTest {
  private static final int ROWS = 3000;
  private static final int RESTARTED_ROWS = 300_000;
  private static final long FORGETFUL_NANOS = TimeUnit.MILLISECONDS.toNanos(1500);

  /** The job's keys, after the privileges of its user if that is no administrator. */
  static Stream<String> jobs() {
    return Stream.of(
        "'statusTable': 'status'",
        "'writeMode': 'insert ignore'",
        "INSERT; 'writeMode': 'insert ignore'",
        "'writeMode': 'update'",
        "'publish': 'append'",
        "'writeMode': 'replace', 'loadMethod': 'insert'",
        "SELECT, INSERT, UPDATE; 'writeMode': 'update'",
        "'publish': 'overwrite', 'statusTable': 'status'");
  }

  @BeforeEach
  void createTables() {
    assumeMatrixOne();
    db.execute(PAIRS, "CREATE TABLE scripts (name VARCHAR(9))");
  }

  private TestHost job(String settings, String url) throws IOException {
    String[] parts = settings.split("; ");
    TestHost job = parts.length > 1 ? db.jobWithOnly(parts[0]) : db.job();
    if (parts.length > 1) {
      db.grant("INSERT ON TABLE " + db.name + ".scripts");
    }
    Json.asMap(Json.MAPPER.readTree("{" + parts[parts.length - 1].replace('\'', '"') + "}"))
        .forEach((key, value) -> job.with(key, value));
    return job.with(
        "connection", db.parameter(url, "t").get("connection"),
        "preSql", asList("BEGIN", "INSERT INTO scripts VALUES ('pre')", "COMMIT"),
        "postSql", asList("BEGIN", "INSERT INTO scripts VALUES ('post')", "COMMIT"));
  }

  /**
   * Forgets commits for a while from the first packet that holds the text. With {@code cutting},
   * that packet's link is lost, as in a restart.
   */
  private static Relay forgetfulFrom(String text, boolean cutting) throws IOException {
    AtomicReference<Long> since = new AtomicReference<>();
    return new Relay(packet -> {
      if (packet.contains(text) && since.compareAndSet(null, System.nanoTime()) && cutting) {
        return Fate.CUT;
      }
      boolean commit = packet.endsWith("COMMIT") || packet.equals(Relay.TRIAL_COMMIT);
      return commit && since.get() != null && System.nanoTime() - since.get() < FORGETFUL_NANOS
          ? Fate.FORGET
          : Fate.PASS;
    });
  }

  private void assertStoredOnce(int rows) {
    assertEquals(rows + "|" + rows, rowsAndKeys());
    assertEquals("post pre", db.text("SELECT name FROM scripts ORDER BY name"));
    assertFalse(db.text("SHOW TABLES").contains("datax"));
  }

  @ParameterizedTest
  @MethodSource("jobs")
  void noRowIsLostAfterALostLink(String settings) throws IOException {
    try (Relay relay = forgetfulFrom("v2500", true)) {
      job(settings, relay.url(db))
          .with("maxBatchRows", 2000)
          .run(pairs(0, ROWS))
          .assertOk(0)
          .assertLogs("has not shown that it stores");
    }
    assertStoredOnce(ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"'writeMode': 'insert'", "'statusTable': 'status'", "'publish': 'overwrite'"})
  void aJobThatStartsInThoseSecondsWaits(String settings) throws IOException {
    try (Relay relay = forgetfulFrom("BEGIN", false)) {
      job(settings, relay.url(db)).run(pairs(0, ROWS)).assertOk(0);
      assertTrue(relay.faults.get() > 0);
    }
    assertStoredOnce(ROWS);
  }

  @Test
  void aCommandThatStartsInThoseSecondsWaits() throws Exception {
    mysql("CREATE TABLE s (id INT PRIMARY KEY)", fill("s", "n", ROWS));
    try (Relay relay = forgetfulFrom("BEGIN", false)) {
      ProcessBuilder command = Installation.command("migrate", source, db);
      command.command().set(command.command().indexOf("--to") + 1, relay.url(db));
      Commands.run(command).assertOk(0);
      assertTrue(relay.faults.get() > 0);
    }
    assertEquals(ROWS, db.count("s"));
  }

  @ParameterizedTest
  @CsvSource({"1, LOSE_REPLY", "2, CUT"})
  void aTrialTableThatALostLinkLeftIsDropped(int nth, Fate fate) throws IOException {
    try (Relay relay = Relay.at(nth, Relay.TRIAL_COMMIT, fate)) {
      db.jobAt(relay.url(db)).run(pairs(0, 10)).assertOk(0).assertLogs("retry 1");
    }
    assertEquals("scripts t", db.text("SHOW TABLES"));
  }

  @Test
  void soIsOneThatAKilledJobLeft() {
    assumeFalse(db.server.dialect.has(Trait.STORES_TEMPORARY_TABLES), "it ends with its session");
    db.execute(
        "CREATE TABLE datax_trial_1700000000000_1f (n INT)",
        "CREATE TABLE datax_trial_mine (n INT)");
    db.job().run(pairs(0, 10)).assertOk(0);
    assertEquals("datax_trial_mine scripts t", db.text("SHOW TABLES"));
  }

  /** Only some restarts have such seconds, so -Drestarts sets how many there are. */
  static Stream<String> restartedJobs() {
    List<String> all = jobs().collect(toList());
    return IntStream.range(0, Integer.getInteger("restarts", 1))
        .mapToObj(round -> all.get(round % all.size()));
  }

  /** One job runs through the restart, and another starts as soon as the server answers. */
  @ParameterizedTest
  @MethodSource("restartedJobs")
  @Timeout(400)
  void aRealRestartLosesAndDoublesNoRow(String settings) throws Exception {
    String restart = System.getenv("MATRIXONE_RESTART");
    assumeTrue(
        restart != null,
        "needs MATRIXONE_RESTART: a command that kills the server and starts it again");
    db.execute("CREATE TABLE late (id INT, v VARCHAR(9))", "INSERT INTO late VALUES (-1, 'old')");
    TestHost late =
        db.jobWithOnly("INSERT")
            .with(
                "connection",
                db.parameter(db.url(db.server.address), "late").get("connection"),
                "preSql",
                "DELETE FROM late WHERE id < 0");
    db.grant("SELECT, INSERT, DELETE ON TABLE " + db.name + ".late");
    TestHost job = job(settings, db.url(db.server.address)).with("maxBatchRows", 2000);
    CountDownLatch halfway = new CountDownLatch(1);
    CompletableFuture<Outcome> running =
        CompletableFuture.supplyAsync(() ->
            job.run(
                around(
                    pairs(0, RESTARTED_ROWS / 2),
                    halfway::countDown,
                    pairs(RESTARTED_ROWS / 2, RESTARTED_ROWS))));
    halfway.await();
    Commands.require("sh", "-c", restart);
    late.run(pairs(0, 10)).assertOk(0);
    Outcome outcome = running.join();
    db.reconnect();
    outcome.assertOk(0).assertLogs("retry 1");
    assertStoredOnce(RESTARTED_ROWS);
    assertEquals("10|0", db.text("SELECT COUNT(*), MIN(id) FROM late"));
    System.out.println(
        "Restarted; the server did not store at first: "
            + outcome.log.matches("(?s).*(cannot reach its storage|did not store it).*"));
  }
}
