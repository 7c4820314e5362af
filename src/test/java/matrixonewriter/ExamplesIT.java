package matrixonewriter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Db;
import matrixonewriter.testing.Example;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.RealDatax;
import matrixonewriter.testing.TestServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every job in examples/ runs: through real DataX where there is one. */
class ExamplesIT extends DatabaseTest {
  private static final String ORDERS =
      "1|Acme Ltd|120.50|2022-03-21 10:00:00.123456 2|Widgets, Inc.|2500.00|2022-03-22 09:30:00.000000 3|示例商店|<null>|2022-03-23 18:45:10.000000";

  /** MatrixOne 4.2 leaves out a fraction of zero unless it is asked for. */
  private static final String SELECT_ORDERS =
      "SELECT id, customer, amount, DATE_FORMAT(placed_at, '%Y-%m-%d %H:%i:%s.%f') FROM orders ORDER BY id";

  @BeforeEach
  void createTables() throws IOException {
    Example.createTables(db);
    db.execute("INSERT INTO m_user VALUES (20210106, 'old')");
  }

  private String users() {
    return db.text("SELECT M_ID, M_NAME, COUNT(*) FROM m_user GROUP BY 1, 2");
  }

  private static void assertRuns(Example example) throws Exception {
    Outcome outcome = example.run();
    assertTrue(outcome.ok(), outcome::toString);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "stream2matrixone",
        "publish-overwrite",
        "status-table",
        "cluster",
        "password-env"
      })
  void storesAThousandUsers(String name) throws Exception {
    assumeTrue(
        RealDatax.HOME != null || !name.equals("password-env"),
        "needs real DataX, which can be given an environment");
    String cluster =
        System.getenv()
            .getOrDefault("MATRIXONE_CLUSTER_URL", db.server.address + "," + db.server.address);
    assertRuns(
        new Example(name, db.name)
            .replace("127.0.0.1:16001,127.0.0.1:16002", TestServer.addressOf(cluster)));
    await(() -> users().equals("20210106|matrixone|1000"));
  }

  @Test
  void keepsRejectsWhichLoadAgainOnceMended(@TempDir Path folder) throws Exception {
    assertRuns(new Example("reject-dir", db.name).replace("\"rejects\"", "\"" + folder + "\""));
    Path rejects = Folders.below(folder).get(1);
    assertEquals(3, Files.readAllLines(rejects).size());

    Files.write(
        rejects,
        Folders.read(rejects)
            .replace(" that is too long for its column", ", \\\"mended\\\" ")
            .getBytes(UTF_8));
    ReplayIT.replay(db, rejects).assertOk(0);
    assertEquals(
        "a name, \"mended\"|3",
        db.text("SELECT TRIM(M_NAME), COUNT(*) FROM m_user GROUP BY M_NAME"));
  }

  @Test
  void copiesOrdersFromAFileAndOnFromTheirTable() throws Exception {
    assertRuns(new Example("csv2matrixone", db.name));
    assertEquals(ORDERS, db.text(SELECT_ORDERS));
    try (Db copy = new Db()) {
      Example.createTables(copy);
      assertRuns(
          new Example("mysql2matrixone", copy.name)
              .replace("127.0.0.1:3306/shop", db.server.address + "/" + db.name)
              .replace("\"username\": \"reader\"", "\"username\": \"" + TestServer.USER + "\"")
              .replace("change-me", TestServer.PASSWORD)
              // As a source, MatrixOne 3.0.15 drops a row from the ranges that splitPk makes.
              .replace("\"splitPk\": \"id\",", ""));
      assertEquals(ORDERS, copy.text(SELECT_ORDERS));
    }
  }
}
