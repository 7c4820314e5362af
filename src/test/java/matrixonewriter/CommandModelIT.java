package matrixonewriter;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.Db;
import matrixonewriter.testing.FollowTest;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceRelay;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random schemas are copied, synced and followed while they change, with kills, cuts and lost
 * replies at random points. The copy is compared with the source's history, and not by verify.
 */
@Timeout(300)
class CommandModelIT extends FollowTest {
  private final AtomicInteger packetsToFault = new AtomicInteger();
  private final AtomicLong sourceCutAt = new AtomicLong();
  private volatile Fault fault = Fault.NONE;
  private volatile Process process;
  private RandomSource model;

  private enum Fault {
    NONE,
    KILL,
    CUT_TARGET,
    LOSE_REPLY,
    CUT_SOURCE
  }

  static IntStream seeds() {
    return IntStream.range(Integer.getInteger("firstSeed", 0), Integer.getInteger("seeds", 4));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void theCopyIsTheSourceAsOfSomeCommit(int seed) throws Exception {
    Random random = new Random(seed * 7919L);
    source = new SourceDb(SourceDb.Kind.values()[seed % 2]);
    model = new RandomSource(source, new Random(random.nextLong()), seed % 4 == 1 || seed % 4 == 2);
    try (Relay target = new Relay(this::judge);
        SourceRelay from = new SourceRelay(source, this::cutSource)) {
      boolean wholeCopy = false;
      for (int round = 0; round < 7; round++) {
        boolean migrates = round < 2;
        fault =
            round == 6
                ? Fault.NONE
                : round == 0 ? Fault.KILL : Fault.values()[1 + random.nextInt(4)];
        packetsToFault.set(
            1 + random.nextInt(fault == Fault.LOSE_REPLY ? 16 : migrates ? 120 : 350));
        sourceCutAt.set(from.received.get() + random.nextInt(200_000));
        ProcessBuilder command =
            through(
                from.url(),
                target.url(db),
                migrates ? "migrate" : "sync",
                "--parallel",
                Integer.toString(1 + random.nextInt(4)));
        if (!migrates && random.nextInt(4) > 0) {
          command.command().addAll(asList("--cursor", "at", "--overlap", "0"));
        }
        Fault planned = fault;
        String log = run(command, round < 6);
        String context = "round " + round + ", " + planned + ":\n" + log;
        boolean succeeded = process.exitValue() == 0;
        // Rows of two instants may lack a parent, which the next sync mends.
        assertTrue(
            succeeded
                || planned == Fault.KILL
                || (migrates
                    && log.contains("Not at one instant")
                    && log.contains("does not hold")),
            context);
        boolean oneInstant =
            succeeded && !log.contains("Not at one instant") && !log.contains("skipped");
        wholeCopy |= oneInstant || (succeeded && !migrates);
        if (wholeCopy) {
          assertInHistory(oneInstant ? model.tables.size() : 2, context);
        }
      }
    }
    assertEquals(model.history.get(model.history.size() - 1), copy(model.tables.size()));
  }

  @ParameterizedTest(name = "seed {0}")
  @MethodSource("seeds")
  void aFollowedCopyIsAlwaysTheSourceAsOfSomeCommit(int seed) throws Exception {
    Random random = new Random(seed * 104_729L);
    source(SourceDb.Kind.values()[seed % 2]);
    model = new RandomSource(source, new Random(random.nextLong()), seed % 4 == 1 || seed % 4 == 2);
    try (Relay target = new Relay(this::judge);
        SourceRelay from = new SourceRelay(source, this::cutSource)) {
      ProcessBuilder command = through(from.url(), target.url(db), "follow");
      process = launch(command);
      for (int round = 0; round < 8; round++) {
        packetsToFault.set(1 + random.nextInt(round % 4 == 2 ? 4 : 150));
        sourceCutAt.set(from.received.get() + random.nextInt(20_000));
        fault = Fault.values()[1 + round % 4];
        while (fault == Fault.CUT_SOURCE
            ? sourceCutAt.get() < Long.MAX_VALUE
            : packetsToFault.get() > 0) {
          assertTrue(process.isAlive() || packetsToFault.get() <= 0, this::output);
          changeAndCheckTheSum();
        }
        if (fault == Fault.KILL) {
          process.waitFor();
          if (hasFollowed()) {
            assertInHistory(model.tables.size(), output());
          }
          process = launch(command);
        }
        fault = Fault.NONE;
        for (long before = rounds(); rounds() < before + 2; ) {
          assertTrue(process.isAlive(), this::output);
          changeAndCheckTheSum();
        }
      }
      Commands.run(through(from.url(), null, "cutover")).assertOk(0);
    }
    assertEquals(model.history.getLast(), copy(model.tables.size()));
  }

  private void changeAndCheckTheSum() throws Exception {
    model.change();
    if (hasFollowed()) {
      assertEquals("0", db.text(RandomSource.BALANCE), this::output);
    }
  }

  private boolean hasFollowed() {
    return rounds() > 0;
  }

  private long rounds() {
    return db.rows("SHOW TABLES").contains("datax_follow")
        ? Long.parseLong(db.text("SELECT COALESCE(MAX(rounds), 0) FROM datax_follow"))
        : 0;
  }

  /** Gives the output. */
  private String run(ProcessBuilder command, boolean changing) throws Exception {
    process = launch(command);
    while (!process.waitFor(100, TimeUnit.MILLISECONDS)) {
      if (changing) {
        model.change();
      }
    }
    return output();
  }

  private void assertInHistory(int tables, String context) throws SQLException {
    List<Integer> copy = copy(tables);
    assertTrue(
        model.history.stream().anyMatch(state -> state.subList(0, tables).equals(copy)), context);
  }

  private List<Integer> copy(int tables) throws SQLException {
    try (Connection connection = db.server.connect(db.name)) {
      // A killed run's last commit may still be on its way, and would show between two tables.
      Db.rows(connection, "SELECT 1 FROM datax_migration FOR UPDATE");
      if (hasFollowed()) {
        Db.rows(connection, "SELECT 1 FROM datax_follow FOR UPDATE");
      }
      return RandomSource.digests(connection, model.tables.subList(0, tables));
    }
  }

  private Relay.Fate judge(String packet) {
    boolean counts =
        fault == Fault.LOSE_REPLY
            ? packet.endsWith("COMMIT")
            : fault == Fault.KILL || fault == Fault.CUT_TARGET;
    if (!counts || packetsToFault.decrementAndGet() != 0) {
      return Relay.Fate.PASS;
    }
    if (fault == Fault.KILL) {
      process.destroyForcibly();
    }
    return fault == Fault.LOSE_REPLY ? Relay.Fate.LOSE_REPLY : Relay.Fate.CUT;
  }

  private void cutSource(SourceRelay relay, String chunk, boolean toServer) throws IOException {
    if (fault == Fault.CUT_SOURCE && relay.received.get() > sourceCutAt.get()) {
      sourceCutAt.set(Long.MAX_VALUE);
      relay.cutLinks();
    }
  }
}
