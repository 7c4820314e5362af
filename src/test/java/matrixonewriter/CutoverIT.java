package matrixonewriter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import matrixonewriter.testing.FollowTest;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.SourceDb;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Proving a live copy, cutting over, and the seal. */
class CutoverIT extends FollowTest {
  private void shop(SourceDb.Kind kind) throws Exception {
    source(
        kind,
        "CREATE TABLE t (id "
            + (kind == SourceDb.Kind.MYSQL ? "INT AUTO_INCREMENT" : "serial")
            + " PRIMARY KEY, v INT)",
        fill("t (v)", "0", 1000));
  }

  /** Keeps a few rows changing all the time, and others now and then. */
  private AutoCloseable writing() throws SQLException {
    Connection session = source.connect();
    AtomicBoolean stopped = new AtomicBoolean();
    FutureTask<Void> writer =
        new FutureTask<>(() -> {
          Random random = new Random(1);
          try (session;
              Statement statement = session.createStatement()) {
            for (; !stopped.get(); Thread.sleep(20)) {
              statement.execute(
                  "UPDATE t SET v = v + 1 WHERE id IN (1, 2, " + (10 + random.nextInt(990)) + ")");
              statement.execute("INSERT INTO t (v) VALUES (0)");
            }
          }
          return null;
        });
    new Thread(writer).start();
    return () -> {
      stopped.set(true);
      writer.get();
    };
  }

  private void assertIdsGoOnAbove(long used) {
    db.execute("INSERT INTO t (v) VALUES (-1)");
    assertTrue(Long.parseLong(db.text("SELECT id FROM t WHERE v = -1")) > used);
  }

  private void useUpIds() throws SQLException {
    source.execute(
        "INSERT INTO t VALUES (900000, 0)",
        "DELETE FROM t WHERE id = 900000",
        isMysql() ? "SELECT 1" : "SELECT setval('t_id_seq', 900000)");
  }

  @ParameterizedTest
  @EnumSource
  void aLiveCopyIsProvedAndCutOverOnceTheSourceIsStill(SourceDb.Kind kind) throws Exception {
    shop(kind);
    Process follow = follow();
    try (AutoCloseable _ = writing()) {
      command("verify").assertOk(0);
      db.execute("UPDATE t SET v = 7 WHERE id = 5");
      Outcome wrong = command("verify").assertFails("status 1").assertLogs("key (id = '5')");
      assertEquals(
          1, wrong.log.lines().filter(line -> line.contains("key (")).count(), wrong::toString);
      command("cutover").assertFails("status 1").assertLogs("still being written to (t)");
    }
    assertTrue(follow.isAlive(), this::output);
    source.execute("UPDATE t SET v = 8 WHERE id = 5");
    useUpIds();
    proven("cutover").assertLogs("is sealed");
    assertEquals(0, follow.waitFor(), this::output);
    assertTrue(isMysql() || slots().equals("0"));
    assertIdsGoOnAbove(900_000);
  }

  @ParameterizedTest
  @EnumSource
  void aCopyThatOnlySyncHasKeptIsSealedUntilItIsUnsealed(SourceDb.Kind kind) throws Exception {
    shop(kind);
    command("cutover").assertFails("status 2").assertLogs("holds no copy");
    command("migrate").assertOk(0);
    try (AutoCloseable _ = writing()) {
      command("cutover").assertFails("status 1").assertLogs("still being written to");
    }
    useUpIds();
    proven("cutover");
    assertIdsGoOnAbove(900_000);
    for (String verb : List.of("migrate", "sync", "follow")) {
      command(verb).assertFails("status 2").assertLogs("run unseal");
    }
    command("cutover").assertOk(0);
    assertEquals(1, db.count("t WHERE v = -1"));
    assertTrue(isMysql() || slots().equals("0"));
    command("unseal").assertOk(0);
    catchUp();
  }

  @Test
  void aSyncThatWasUnderWayCommitsNothingAfterTheSeal() throws Exception {
    shop(SourceDb.Kind.MYSQL);
    command("migrate").assertOk(0);
    source.execute("DELETE FROM t WHERE id = 1");
    CountDownLatch reached = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    try (Relay relay = holding(1, "datax_sync_", reached, release)) {
      FutureTask<Outcome> sync = inBackground(through(null, relay.url(db), "sync"));
      reached.await();
      command("cutover").assertOk(0);
      db.execute("INSERT INTO t (v) VALUES (-1)");
      release.countDown();
      sync.get().assertFails("status 1").assertLogs("sealed");
    }
    assertEquals(1, db.count("t WHERE v = -1"));
  }
}
