package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import matrixonewriter.server.Trait;
import matrixonewriter.testing.BorrowedTraits;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Relay;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Over a narrow link batches travel side by side, and still end in order. */
class ConcurrencyIT extends DatabaseTest {
  private static final int KEYS = 20_000;

  @ParameterizedTest
  @CsvSource({"insert,0", "insert ignore,0", "update,3", "replace,3"})
  void overlappedBatchesEndInOrder(String mode, int winningRound) throws Exception {
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, round INT, v VARCHAR(90))");
    String padding = String.join("", Collections.nCopies(80, "x"));
    int rounds = mode.equals("insert") ? 1 : 4;
    List<Object[]> rows =
        IntStream.range(0, rounds * KEYS)
            .mapToObj(n -> row(n * 7 % KEYS, n / KEYS, padding))
            .collect(toList());
    rows.addAll(
        IntStream.range(0, 50).mapToObj(n -> row(n * 399, rounds - 1, padding)).collect(toList()));
    AtomicInteger scratchLoads = new AtomicInteger();
    Function<String, Relay.Fate> narrow =
        packet -> {
          scratchLoads.addAndGet(
              packet.contains("LOAD DATA") && packet.contains("datax_place") ? 1 : 0);
          LockSupport.parkNanos(1000L * packet.length());
          return Relay.Fate.PASS;
        };
    try (Relay relay = new Relay(narrow);
        BorrowedTraits borrowed =
            new BorrowedTraits(asList(Trait.LOCKS_ONLY_ITS_KEYS, Trait.LOAD_LOCKS_TABLE))) {
      db.jobAt(relay.url(db))
          .with("writeMode", mode)
          .run(rows)
          .assertOk(mode.equals("insert") ? 50 : 0);
    }
    assertTrue(scratchLoads.get() > 1, "no batch travelled beside another");
    assertEquals(
        KEYS + "|" + KEYS + " " + winningRound + " t",
        rowsAndKeys()
            + " "
            + db.text("SELECT DISTINCT round FROM t")
            + " "
            + db.text("SHOW TABLES"));
  }

  /** The lock is a load of no rows. Taken after the look-up, it would not keep that true. */
  @Test
  void theTableIsLockedBeforeALookUpAndByOneBatchAtATime() throws Exception {
    db.execute(PAIRS, "INSERT INTO t VALUES (1, 'old')");
    StringBuffer steps = new StringBuffer();
    Function<String, Relay.Fate> recorder =
        packet -> {
          boolean onTable = packet.contains(".`t` ");
          steps.append(
              packet.matches(".{0,3}(COMMIT|ROLLBACK)")
                  ? ";"
                  : !onTable
                      ? ""
                      : packet.contains("LOAD DATA")
                          ? "L"
                          : packet.contains("SELECT COUNT(*)") ? "K" : "");
          return Relay.Fate.PASS;
        };
    try (Relay relay = new Relay(recorder);
        BorrowedTraits borrowed = new BorrowedTraits(singletonList(Trait.LOAD_LOCKS_TABLE))) {
      db.jobAt(relay.url(db))
          .with("writeMode", "replace", "batchSize", 50)
          .runTasks(asList(pairs(0, 200), pairs(200, 400), pairs(400, 600)))
          .assertOk(0);
    }
    List<String> lookUps =
        Stream.of(steps.toString().split(";"))
            .filter(transaction -> transaction.contains("K"))
            .collect(toList());
    assertEquals(12, lookUps.size(), steps::toString);
    assertTrue(
        lookUps.stream().allMatch(transaction -> transaction.matches("LK+L")), steps::toString);
    assertEquals("600|600", rowsAndKeys());
  }
}
