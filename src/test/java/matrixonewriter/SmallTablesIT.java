package matrixonewriter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceRelay;
import matrixonewriter.testing.SourceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Small tables go in groups, and any that cannot goes by itself. */
class SmallTablesIT extends SourceTest {
  private final List<String> statements = new CopyOnWriteArrayList<>();

  private Outcome recorded(String verb, String... more) throws Exception {
    statements.clear();
    try (Relay relay =
        new Relay(packet -> {
          statements.add(packet);
          return Relay.Fate.PASS;
        })) {
      return Commands.run(through(null, relay.url(db), verb, more));
    }
  }

  private long sent(String text) {
    return statements.stream().filter(packet -> packet.contains(text)).count();
  }

  @Test
  void aGroupCommitsOnceAndLeavesOutWhatIsUnusual() throws Exception {
    mysql(
        "SET sql_mode = ''",
        "CREATE TABLE bad (day DATE)",
        "INSERT INTO bad VALUES ('2024-00-00')",
        "CREATE TABLE bits (id INT PRIMARY KEY, b BIT(8))",
        "INSERT INTO bits VALUES (1, 32)",
        "CREATE TABLE none (id INT)",
        "CREATE TABLE large (id INT)",
        fill("large", "n", 10_001));
    for (int table = 0; table < 8; table++) {
      source.execute(
          "CREATE TABLE t"
              + table
              + " (id INT "
              + (table % 2 == 0 ? "AUTO_INCREMENT PRIMARY KEY" : "")
              + ", v INT)",
          fill("t" + table, "n + 1, NULLIF(n, 3)", 10 + table));
    }
    recorded("migrate", "--parallel", "1")
        .assertFails("1")
        .assertLogs("error: bad: rows were rejected");
    assertEquals(3, sent("complete = 1"), "one for the group, one for bits and one for large");
    assertEquals(
        "17 10001 32",
        db.count("t7")
            + " "
            + db.count("large")
            + " "
            + db.text("SELECT CAST(b AS UNSIGNED) FROM bits"));
    command("verify").assertFails("1").assertLogs("11 equal, 1 different");
    db.execute("DELETE FROM t7 WHERE id = 1");
    command("migrate")
        .assertFails("1")
        .assertLogs("t6: skipped")
        .assertLogs("it holds 16 rows, but 17 were copied");
  }

  @Test
  void aTableThatAnotherRunFillsMeanwhileIsNotDoubled() throws Exception {
    mysql("CREATE TABLE t (id INT)", fill("t", "n", 50));
    CountDownLatch reached = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    try (Relay relay = holding(1, "LOAD DATA", reached, release)) {
      FutureTask<Outcome> slow = inBackground(through(null, relay.url(db), "migrate"));
      reached.await();
      command("migrate").assertOk(0);
      release.countDown();
      slow.get().assertOk(0);
    }
    assertEquals("50|50", rowsAndKeys());
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void syncWritesOnlyTheTablesThatDiffer(SourceDb.Kind kind) throws Exception {
    source =
        new SourceDb(
            kind,
            "CREATE TABLE same (id INT PRIMARY KEY, v TEXT)",
            fill("same", "n, 'a'", 30),
            PAIRS,
            "INSERT INTO t VALUES (1, 'a'), (2, NULL)");
    command("migrate").assertOk(0);
    recorded("sync").assertOk(0).assertLogs("same: unchanged").assertLogs("t: unchanged");
    assertEquals(0, sent("datax_sync_"));
    source.execute("UPDATE t SET v = CASE id WHEN 2 THEN 'a' END");
    command("sync").assertOk(0).assertLogs("same: unchanged").assertLogs("t: reloaded");
    assertEquals("1|<null> 2|a", table());
  }

  @Test
  void anUnchangedParentIsReadAgainWithItsChild() throws Exception {
    mysql(
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "CREATE TABLE t (id INT PRIMARY KEY, FOREIGN KEY (id) REFERENCES p (id))",
        "INSERT INTO p VALUES (1)");
    AtomicBoolean armed = new AtomicBoolean();
    SourceRelay.Cue cue =
        (relay, chunk, toServer) -> {
          if (toServer && chunk.contains("ORDER BY t.") && armed.getAndSet(false)) {
            source.execute("INSERT INTO p VALUES (2)", "INSERT INTO t VALUES (2)");
            relay.cutLinks();
          }
        };
    try (SourceRelay relay = new SourceRelay(source, cue)) {
      Commands.run(through(relay.url(), null, "migrate")).assertOk(0);
      source.execute("INSERT INTO t VALUES (1)");
      armed.set(true);
      Commands.run(through(relay.url(), null, "sync")).assertOk(0).assertLogs("p: unchanged");
    }
    assertEquals("1 2, 1 2", db.text("SELECT id FROM p ORDER BY id") + ", " + table());
  }

  @Test
  void aKilledRunsStagingTableIsDroppedThoughNothingHasChangedSince() throws Exception {
    mysql(PAIRS, "INSERT INTO t VALUES (1, 'a')");
    command("migrate").assertOk(0);
    source.execute("UPDATE t SET v = 'b'");
    CountDownLatch reached = new CountDownLatch(1);
    CountDownLatch release = new CountDownLatch(1);
    try (Relay relay = holding(1, "complete = 1", reached, release)) {
      Process run = start(through(null, relay.url(db), "sync"));
      reached.await();
      run.destroyForcibly().waitFor();
      release.countDown();
    }
    source.execute("UPDATE t SET v = 'a'");
    assertTrue(db.text("SHOW TABLES").contains("datax_sync_"));
    command("sync").assertOk(0);
    assertFalse(db.text("SHOW TABLES").contains("datax_sync_"));
  }
}
