package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.Relay.Fate;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A job that reports success has stored every good row once, whatever happened on the way. */
class FaultsIT extends DatabaseTest {
  private static final String KEYLESS = "CREATE TABLE t (id INT, v VARCHAR(9))";

  @ParameterizedTest
  @ValueSource(strings = {"load", "insert"})
  void aCutLinkIsReplacedAndItsSessionSetAgain(String method) throws IOException {
    db.execute("CREATE TABLE t (id INT, v VARCHAR(9), at TIMESTAMP NULL)");
    try (Relay relay = Relay.at(1, "v150", Fate.CUT)) {
      db.jobAt(relay.url(db))
          .with(
              "loadMethod",
              method,
              "batchSize",
              100,
              "session",
              singletonList("SET time_zone = '+01:00'"))
          .run(
              IntStream.range(0, 300)
                  .mapToObj(id -> row(id, "v" + id, "1970-01-02 01:00:00"))
                  .collect(toList()))
          .assertOk(0)
          .assertLogs("1 retries");
    }
    assertEquals(
        "300|300 300", rowsAndKeys() + " " + db.count("t WHERE UNIX_TIMESTAMP(at) = 86400"));
  }

  @Test
  void aSlowSourceIsCommittedWhileItWaitsAndOutlivesAnIdleCut() throws IOException {
    db.execute(KEYLESS);
    try (Relay relay = new Relay(packet -> Fate.PASS)) {
      Runnable pause =
          () -> {
            await(() -> db.text("SELECT SUM(rows_written) FROM status").equals("10"));
            relay.cutLinks();
          };
      db.jobAt(relay.url(db))
          .with("statusTable", "status")
          .run(around(pairs(0, 10), pause, pairs(10, 20)))
          .assertOk(0);
    }
    assertEquals("20|20", rowsAndKeys());
  }

  @ParameterizedTest
  @ValueSource(strings = {"load", "insert"})
  void aLinkCutWhileItsBatchWaitsForTheOneBeforeLeavesNoDoubt(String method) throws IOException {
    assumeMatrixOne();
    db.execute(KEYLESS);
    AtomicReference<Relay> self = new AtomicReference<>();
    AtomicBoolean secondSent = new AtomicBoolean();
    Function<String, Fate> holdTheFirst =
        packet -> {
          secondSent.compareAndSet(false, packet.contains("v150"));
          if (!packet.contains("v50") || self.get().faults.get() > 0) {
            return Fate.PASS;
          }
          await(secondSent::get);
          assertDoesNotThrow(() -> Thread.sleep(500));
          self.get().cutLinks();
          return Fate.CUT;
        };
    try (Relay relay = new Relay(holdTheFirst)) {
      self.set(relay);
      db.jobAt(relay.url(db))
          .with("loadMethod", method, "batchSize", 100)
          .run(pairs(0, 200))
          .assertOk(0)
          .assertLogs("2 retries");
    }
    assertEquals("200|200", rowsAndKeys());
  }

  @Test
  void aServerThatStopsReadingIsGivenUpOn() throws IOException {
    db.execute("CREATE TABLE t (id INT, v LONGBLOB)");
    byte[] large = new byte[9 << 20];
    Arrays.fill(large, (byte) 'x');
    try (Relay relay = Relay.at(1, "xxxx", Fate.HANG)) {
      db.jobAt(relay.url(db) + "&socketTimeout=5000")
          .run(row(1, large))
          .assertOk(0)
          .assertLogs("no answer within 5000 ms");
    }
    assertEquals("1|1", rowsAndKeys());
  }

  @Test
  void aLostCommitReplyIsNeverGuessed() throws IOException {
    db.execute(KEYLESS);
    try (Relay relay = Relay.at(2, "COMMIT", Fate.LOSE_REPLY)) {
      db.jobAt(relay.url(db))
          .with("batchSize", 100)
          .run(pairs(0, 500))
          .assertFails("records 101 to 200 are in doubt")
          .assertFails("statusTable");
    }
    await(() -> rowsAndKeys().equals("200|200"));
  }

  @Test
  void everyTasksRecordsInDoubtAreNamed() throws IOException {
    db.execute(KEYLESS);
    CountDownLatch committing = new CountDownLatch(3);
    Function<String, Fate> loseTogether =
        packet -> {
          if (!packet.endsWith("COMMIT")) {
            return Fate.PASS;
          }
          committing.countDown();
          await(() -> committing.getCount() == 0);
          return Fate.LOSE_REPLY;
        };
    try (Relay relay = new Relay(loseTogether)) {
      Outcome outcome =
          db.jobAt(relay.url(db)).runTasks(asList(pairs(0, 1), pairs(1, 3), pairs(3, 6)));
      for (int task = 0; task < 3; task++) {
        outcome.assertFails(
            "Task "
                + task
                + " for "
                + db.name
                + ".t: its records 1 to "
                + (task + 1)
                + " are in doubt");
      }
    }
  }

  @Test
  void aSendersBugReachesDataxWithItsStack() {
    db.execute(PAIRS, "INSERT INTO t VALUES (1, 'old')");
    // The sender thread reports this row, so the failure happens there.
    db.job()
        .onDirtyRecord(() -> requireNonNull(null))
        .run(pairs(1, 2))
        .assertFails("NullPointerException")
        .assertFails("at matrixonewriter.write.Senders");
  }

  @ParameterizedTest
  @CsvSource({"CUT,load", "CUT,insert", "LOSE_REPLY,load", "LOSE_REPLY,insert"})
  void aStatusTableResolvesALostCommitEitherWay(Fate fate, String method) throws IOException {
    db.execute(KEYLESS);
    try (Relay relay = Relay.atCommitAfter("rows_written = 200", fate)) {
      db.jobAt(relay.url(db))
          .with("batchSize", 100, "statusTable", "status", "loadMethod", method)
          .run(pairs(0, 500))
          .assertOk(0);
      assertEquals(1, relay.faults.get());
    }
    assertEquals(
        "500|500 500|5", rowsAndKeys() + " " + db.text("SELECT rows_written, batches FROM status"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"insert ignore", "update", "replace"})
  void aLostCommitIsReplayedOnlyWhereEveryRowHasAKey(String mode) throws IOException {
    db.execute("CREATE TABLE t (id INT UNIQUE, v VARCHAR(9))");
    try (Relay relay = Relay.at(1, "COMMIT", Fate.LOSE_REPLY)) {
      db.jobAt(relay.url(db))
          .with("writeMode", mode)
          .run(pairs(0, 100))
          .assertOk(0)
          .assertLogs("100 rows written, 0 skipped");
    }
    assertEquals("100|100", rowsAndKeys());
    try (Relay relay = Relay.at(1, "COMMIT", Fate.LOSE_REPLY)) {
      db.jobAt(relay.url(db))
          .with("writeMode", mode)
          .run(row(null, "no key"))
          .assertFails("in doubt");
    }
  }

  /** Either session may be the victim, so the deadlock is set up again until the writer is. */
  @Test
  @Timeout(300)
  void aDeadlockIsRetried() throws Exception {
    db.execute(PAIRS, "INSERT INTO t VALUES (1, 'old')", "CREATE TABLE ballast (n INT)");
    Outcome outcome = deadlock(1, true);
    for (int round = 2; round < 6 && !outcome.log.contains("retry 1"); round++) {
      outcome = deadlock(round, round % 2 == 1);
    }
    assertTrue(outcome.log.matches("(?is).*retry 1 [^\\n]*deadlock.*"), outcome::toString);
    assertEquals("1|v1", table());
  }

  /** The writer takes t's row and then its status row; another session, the other way round. */
  private Outcome deadlock(int round, boolean writerClosesTheRing) throws Exception {
    String status = "status" + round;
    try (Connection other = db.server.connect(db.name);
        Statement statement = other.createStatement()) {
      CountDownLatch holdsRow = new CountDownLatch(1);
      Runnable takeStatusRow =
          () ->
              run(
                  statement,
                  "BEGIN",
                  "INSERT INTO ballast VALUES (1), (2), (3), (4), (5), (6), (7), (8)",
                  "UPDATE " + status + " SET error = 'held'");
      Function<String, Fate> pause =
          packet -> {
            if (packet.contains("rows_written = 1")) {
              holdsRow.countDown();
              LockSupport.parkNanos(writerClosesTheRing ? 500_000_000 : 0);
            }
            return Fate.PASS;
          };
      try (Relay relay = new Relay(pause)) {
        CompletableFuture<Outcome> job =
            CompletableFuture.supplyAsync(() ->
                db.jobAt(relay.url(db))
                    .with("writeMode", "update", "statusTable", status)
                    .run(around(emptyList(), takeStatusRow, pairs(1, 2))));
        holdsRow.await();
        LockSupport.parkNanos(writerClosesTheRing ? 0 : 500_000_000);
        try {
          statement.execute("UPDATE t SET v = 'other' WHERE id = 1");
        } catch (SQLException victim) {
          assertTrue(victim.getMessage().matches("(?is).*deadlock.*"), victim::toString);
        }
        statement.execute("ROLLBACK");
        return job.get().assertOk(0);
      }
    }
  }

  private static void run(Statement statement, String... sql) {
    try {
      for (String one : sql) {
        statement.execute(one);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"load", "insert"})
  void aDroppedTableFailsTheJobAndRejectsNoRow(String method) {
    db.execute(KEYLESS);
    Outcome outcome =
        db.job()
            .with("loadMethod", method)
            .run(around(emptyList(), () -> db.execute("DROP TABLE t"), pairs(0, 10)));
    assertEquals(emptyList(), outcome.assertFails(db.name + ".t").dirty);
  }

  @Test
  void aRevokedPrivilegeFailsTheJobAndRejectsNoRow() throws IOException {
    db.execute(KEYLESS);
    try (Relay relay = new Relay(packet -> Fate.PASS)) {
      // MatrixOne remembers a session's privileges, so the link is cut too.
      Runnable revoke =
          () -> {
            db.execute("REVOKE INSERT ON TABLE " + db.name + ".t FROM r" + db.name + "_0");
            relay.cutLinks();
          };
      TestHost job =
          db.jobWithOnly("INSERT, SELECT")
              .with("connection", db.parameter(relay.url(db), "t").get("connection"));
      assertEquals(
          emptyList(),
          job.run(around(emptyList(), revoke, pairs(0, 10)))
              .assertFails(db.server.isMatrixOne() ? "privilege" : "denied")
              .dirty);
    }
  }

  @Test
  void aFailedReaderStopsEveryWriter() throws IOException {
    db.execute(PAIRS);
    AtomicInteger next = new AtomicInteger();
    Iterable<Object[]> endless =
        () -> Stream.generate(() -> row(next.incrementAndGet(), "v")).iterator();
    Runnable fail =
        () -> {
          await(() -> db.count("t") > 0);
          throw new IllegalStateException("the source failed");
        };
    try (Relay relay = new Relay(packet -> Fate.PASS)) {
      db.jobAt(relay.url(db))
          .with("batchSize", 100, "statusTable", "status")
          .runTasks(asList(endless, around(emptyList(), fail, emptyList())))
          .assertFails("the source failed");
      await(() -> relay.openLinks() == 0);
    }
    await(() ->
        Thread.getAllStackTraces().keySet().stream()
            .noneMatch(
                thread -> thread.getName().matches("host-task|matrixonewriter-(send|progress)")));
    assertEquals(
        db.count("t") + "|failed|failed|failed",
        db.text("SELECT SUM(rows_written), MIN(state), MAX(state), MAX(job_state) FROM status"));
  }
}
