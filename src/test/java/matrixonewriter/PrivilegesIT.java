package matrixonewriter;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The privileges that docs/privileges.md lists are enough, and a missing one is named. */
class PrivilegesIT extends DatabaseTest {
  private static final Pattern CURE =
      Pattern.compile("administrator runs (GRANT .*?)\\. The server said");

  /**
   * The rows of the page's table: the job's settings, then the privileges on table and database.
   */
  static Stream<Arguments> documented() throws IOException {
    List<Arguments> rows = new ArrayList<>();
    Pattern row = Pattern.compile("(?m)^\\| `(\".*?)`[^|]*\\| ([A-Z, ]+) \\| ([A-Z, ]*?) ?\\|$");
    for (Matcher found = row.matcher(Folders.read(Paths.get("docs", "privileges.md")));
        found.find(); ) {
      rows.add(Arguments.of(found.group(1), found.group(2), found.group(3)));
    }
    assertTrue(rows.size() >= 9, "the page's table was not understood");
    return rows.stream();
  }

  @BeforeEach
  void createTable() {
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9), unlisted INT)",
        "INSERT INTO t VALUES (1, 'old', 0)");
  }

  private static TestHost configure(TestHost job, String settings) throws IOException {
    job.with("column", asList("id", "v"));
    Json.asMap(Json.MAPPER.readTree("{" + settings + "}"))
        .forEach((key, value) -> job.with(key, value));
    return job;
  }

  /** Enough rows for each bulk statement. In the modes that allow it, some are stored already. */
  private List<Object[]> rows(String settings) {
    boolean overwrites = settings.matches(".*(update|replace|overwrite|ignore).*");
    if (overwrites) {
      db.job().with("column", asList("id", "v")).run(pairs(2, 100)).assertOk(0);
    }
    return pairs(overwrites ? 1 : 2, 300);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("documented")
  void theDocumentedPrivilegesAreEnoughAndLeaveNothingBehind(
      String settings, String onTable, String onDatabase) throws IOException {
    assumeMatrixOne();
    TestHost job = configure(db.jobWithOnly(onTable), settings);
    if (!onDatabase.isEmpty()) {
      db.grant(onDatabase + " ON DATABASE " + db.name);
    }
    job.run(rows(settings)).assertOk(0);
    assertEquals(299, db.count("t"));
    assertFalse(db.text("SHOW TABLES").contains("datax"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("documented")
  void theNamedGrantsCureTheLack(String settings) throws IOException {
    assumeTrue(
        db.server.isMatrixOne() || !settings.matches(".*(publish|statusTable).*"),
        "on MySQL a new table's maker has no rights to it");
    TestHost job =
        configure(db.jobWithOnly(db.server.isMatrixOne() ? "REFERENCE" : "REFERENCES"), settings);
    List<Object[]> rows = rows(settings);
    Outcome outcome = job.run(rows).assertFails("GRANT");
    for (int round = 0; round < 6 && !outcome.ok(); round++) {
      Matcher cure = CURE.matcher(outcome.error);
      assertTrue(cure.find(), outcome::toString);
      db.execute(cure.group(1));
      outcome = job.run(rows);
    }
    outcome.assertOk(0);
    assertFalse(db.text("SHOW TABLES").contains("datax"));
  }

  @Test
  void theNamedGrantsAllowAScratchTable() {
    db.execute("CREATE TABLE flags (id INT PRIMARY KEY, v BIT(8))");
    TestHost job =
        db.jobWithOnly("INSERT")
            .with("connection", db.parameter(db.url(db.server.address), "flags").get("connection"));
    db.grant("INSERT, SELECT ON TABLE " + db.name + ".flags");
    Matcher cure =
        Pattern.compile("without (GRANT .*)").matcher(job.run(row(1, 1)).assertOk(0).log);
    assertTrue(cure.find());
    db.execute(cure.group(1).split(";"));
    job.with("loadMethod", "load").run(row(2, 2)).assertOk(0).assertLogs("through a scratch table");
  }
}
