package matrixonewriter;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Relay;
import matrixonewriter.testing.Relay.Fate;
import matrixonewriter.testing.TestHost;
import matrixonewriter.testing.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Several hosts in one jdbcUrl. */
class HostsIT extends DatabaseTest {
  @Test
  void matrixOneSpreadsWorkAndOutlivesAHost() throws IOException {
    assumeMatrixOne();
    db.execute(PAIRS);
    try (Relay down = new Relay(packet -> Fate.PASS);
        Relay one = new Relay(packet -> Fate.PASS);
        Relay two = new Relay(packet -> Fate.PASS)) {
      down.close();
      Runnable loseOne =
          () -> {
            await(() -> db.count("t") == 2000);
            assertTrue(
                Math.min(one.sent.get(), two.sent.get()) > 10_000, one.sent + " and " + two.sent);
            assertEquals(2, one.openLinks() + two.openLinks());
            one.close();
          };
      db.jobAt(db.url(down.address() + "," + one.address() + "," + two.address()))
          .with("batchSize", 100, "statusTable", "status")
          .run(around(pairs(0, 2000), loseOne, pairs(2000, 3000)))
          .assertOk(0)
          .assertLogs("Skipping jdbc:mysql://" + down.address());
    }
    assertEquals("3000|3000", rowsAndKeys());
  }

  @Test
  void anotherServerKeepsTheDriversMeaningOfAList() throws IOException {
    assumeFalse(db.server.isMatrixOne(), "needs MySQL");
    db.execute(PAIRS);
    try (Relay source = new Relay(packet -> Fate.PASS);
        Relay replica = new Relay(packet -> Fate.PASS)) {
      db.jobAt(source.url(db).replace(source.address(), source.address() + "," + replica.address()))
          .with("batchSize", 10)
          .run(pairs(0, 100))
          .assertOk(0);
      assertEquals("100|100 0", rowsAndKeys() + " " + replica.sent);
    }
  }

  @ParameterizedTest
  @CsvSource({"auto,", "insert,", "auto,append"})
  void everyNodeSeesEveryRow(String method, String publish) {
    String cluster = System.getenv("MATRIXONE_CLUSTER_URL");
    assumeTrue(
        cluster != null,
        "needs MATRIXONE_CLUSTER_URL: the compute nodes of the cluster at MATRIXONE_URL");
    db.execute("CREATE TABLE seen (n INT, total INT)");
    int jobs = 25;
    for (int job = 0; job < jobs; job++) {
      List<Object[]> twice =
          IntStream.range(0, 400).mapToObj(n -> row(n % 200, n)).collect(toList());
      String table = "t" + job;
      new TestHost(db.parameter(db.url(TestServer.addressOf(cluster)), table))
          .with(
              "loadMethod",
              method,
              "publish",
              publish,
              "writeMode",
              "update",
              "batchSize",
              50 + job,
              "statusTable",
              job % 2 == 0 ? null : "status")
          .with(
              "preSql",
              singletonList("CREATE TABLE @table (id INT PRIMARY KEY, v INT)"),
              "postSql",
              singletonList("INSERT INTO seen SELECT COUNT(*), SUM(v) FROM @table"))
          .run(twice)
          .assertOk(0);
    }
    await(() -> db.count("seen") == jobs);
    assertEquals("200|59900", db.text("SELECT DISTINCT n, total FROM seen"));
  }
}
