package matrixonewriter;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.Relay.Fate;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Links are cut at seeded random packets; no job that succeeds may lose or double a row. */
class RandomFaultsIT extends DatabaseTest {
  private static final int JOBS_PER_MODE = 56;
  private static final int ROWS = 150;

  @ParameterizedTest
  @ValueSource(strings = {"insert", "insert ignore", "update", "replace"})
  void noRowIsLostOrDoubled(String mode) throws IOException {
    Random random = new Random(mode.hashCode());
    int faults = 0;
    int successes = 0;
    for (int number = 0; number < JOBS_PER_MODE; number++) {
      boolean keyed = !mode.equals("insert") || random.nextBoolean();
      String table = "t" + number;
      db.execute(
          "CREATE TABLE " + table + " (id INT" + (keyed ? " PRIMARY KEY" : "") + ", v VARCHAR(9))",
          "INSERT INTO " + table + " VALUES (-1, 'old')");
      String safety = asList("", "statusTable", "publish").get(random.nextInt(3));
      Random dice = new Random(random.nextLong());
      AtomicInteger cuts = new AtomicInteger(4);
      try (Relay relay =
          new Relay(packet ->
              dice.nextInt(packet.endsWith("COMMIT") ? 5 : 25) > 0 || cuts.decrementAndGet() < 0
                  ? Fate.PASS
                  : dice.nextBoolean() ? Fate.CUT : Fate.LOSE_REPLY)) {
        TestHost job =
            new TestHost(db.parameter(relay.url(db), table))
                .with(
                    "writeMode",
                    mode,
                    "loadMethod",
                    random.nextBoolean() ? "auto" : "insert",
                    "batchSize",
                    50)
                .with(
                    "statusTable",
                    safety.equals("statusTable") ? "status" : null,
                    "publish",
                    safety.equals("publish") ? "append" : null);
        List<Object[]> rows = pairs(0, ROWS);
        rows.add(60, row(ROWS, "far too long"));
        if (keyed) {
          rows.add(120, row(3, "again"));
        }
        Outcome outcome = job.run(rows);
        faults += relay.faults.get();
        successes += outcome.ok() ? 1 : 0;
        check(outcome, table, mode, keyed, safety);
      }
    }
    assertTrue(
        faults > JOBS_PER_MODE && successes > JOBS_PER_MODE / 2,
        faults + " faults, " + successes + " successes");
  }

  private void check(Outcome outcome, String table, String mode, boolean keyed, String safety) {
    String counts = db.text("SELECT COUNT(*), COUNT(DISTINCT id + 0) FROM " + table);
    if (!outcome.ok() && mode.equals("insert") && safety.isEmpty()) {
      outcome.assertFails("in doubt");
      assertTrue(counts.matches("(\\d+)\\|\\1"), counts);
      return;
    }
    outcome.assertOk(keyed && mode.equals("insert") ? 2 : 1);
    assertEquals((ROWS + 1) + "|" + (ROWS + 1), counts, outcome::toString);
    assertEquals(
        mode.startsWith("insert") ? "v3" : "again",
        db.text("SELECT v FROM " + table + " WHERE id = 3"));
    assertFalse(db.text("SHOW TABLES").contains("datax_"), outcome::toString);
    if (safety.equals("statusTable")) {
      assertEquals(
          (ROWS + (keyed ? 2 : 1)) + "|succeeded",
          db.text(
              "SELECT rows_written + rows_skipped + rows_rejected, job_state FROM status WHERE target_table = '"
                  + db.name
                  + "."
                  + table
                  + "'"));
    }
  }
}
