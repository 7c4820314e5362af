package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The status table, the reject file and the log. */
class StatusIT extends DatabaseTest {
  @Test
  void showsAJobWhileItRunsAndAfterwards() throws IOException {
    db.execute(PAIRS);
    Runnable look =
        () ->
            await(() ->
                db.text("SELECT state, job_state, rows_written FROM load_status ORDER BY task_id")
                    .equals("running|running|3 succeeded|running|0"));
    List<Object[]> rest = asList(row(0, "repeat"), row(9, "far too long"));
    Outcome outcome =
        db.job()
            .with("statusTable", "load_status", "writeMode", "insert ignore")
            .runTasks(asList(around(pairs(0, 3), look, rest), Collections.<Object[]>emptyList()))
            .assertOk(1);
    outcome
        .assertLogs(
            "Job "
                + db.text("SELECT DISTINCT job_id FROM load_status")
                + " succeeded: 3 rows written, 1 skipped, 1 rejected, 0 retries")
        .assertLogs("1 x column v (varchar(9)): a value is longer than 9 characters")
        .assertLogs("1 ROWS WERE REJECTED");
    assertEquals(
        db.name + ".t|succeeded|succeeded|3|1|1|21|0|<null>",
        db.text(
            "SELECT target_table, state, job_state, rows_written, rows_skipped, rows_rejected, bytes_written, published, error FROM load_status WHERE task_id = 0 AND started_at <= updated_at"));

    List<Integer> answers = new ArrayList<>();
    for (Matcher query =
            Pattern.compile("(?s)```sql\n(.*?);\n```")
                .matcher(Folders.read(Paths.get("docs", "operations.md")));
        query.find(); ) {
      answers.add(db.rows(query.group(1)).size());
    }
    assertEquals(asList(1, 1, 0), answers, "progress, history and stalled jobs");
  }

  @Test
  void theColumnsAreAStableFormat() {
    db.execute(PAIRS);
    db.job().with("statusTable", "status").run(pairs(0, 1)).assertOk(0);
    assertEquals(
        "job_id task_id target_table state job_state rows_written rows_skipped rows_rejected bytes_written batches published started_at updated_at error rows_deleted",
        db.text(
            "SELECT column_name FROM information_schema.columns WHERE table_schema = '"
                + db.name
                + "' AND table_name = 'status' AND LEFT(column_name, 5) <> '__mo_' ORDER BY ordinal_position"));
  }

  @Test
  void aJobCanFailAfterEveryTaskSucceeded() {
    db.execute(PAIRS);
    db.job()
        .with("statusTable", "one", "postSql", singletonList("DELETE FROM nowhere"))
        .run(pairs(0, 1))
        .assertFails("postSql");
    db.job()
        .with("statusTable", "two", "postSql", singletonList("DELETE FROM t"))
        .errorLimit(0)
        .run(pairs(0, 1))
        .assertFails("errorLimit");
    assertEquals(
        "succeeded|failed",
        db.text("SELECT state, job_state FROM one WHERE error LIKE '%postSql%'"));
    assertEquals(
        "succeeded|failed|1",
        db.text("SELECT state, job_state, rows_rejected FROM two WHERE error LIKE '%errorLimit%'"));
    assertEquals(1, db.count("t"));
  }

  @Test
  void everyRejectedRowIsKeptAsItWasRead(@TempDir Path folder) throws IOException {
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, n DECIMAL(30,1), s VARCHAR(9), b BLOB, d DATETIME(3), f BOOL, z INT)");
    Object[] good =
        row(
            " 1",
            new BigInteger("99999999999999999999"),
            "a\n\"\\",
            new byte[] {-1, '"'},
            Timestamp.valueOf("2022-03-21 10:00:00.5"),
            true,
            null);
    Object[] bad = row(2, "1.25", "half \uD800", null, "2022/3/21", 0, 7);
    for (int job = 0; job < 2; job++) {
      db.job()
          .with("rejectDir", folder.toString(), "preSql", singletonList("DELETE FROM t"))
          .errorLimit(0)
          .run(good, good, bad)
          .assertFails("errorLimit");
    }
    db.job()
        .with("rejectDir", folder.toString(), "writeMode", "replace")
        .run(singletonList(good))
        .assertOk(0);

    List<Path> files =
        Folders.below(folder).stream().filter(Files::isRegularFile).collect(toList());
    assertEquals(2, files.size());
    assertEquals(
        "rw-------", PosixFilePermissions.toString(Files.getPosixFilePermissions(files.get(0))));
    String start =
        "{\"job_id\":\""
            + files.get(0).getFileName().toString().replace(".jsonl", "")
            + "\",\"table\":\""
            + db.name
            + ".t\",\"reason\":\"";
    assertEquals(
        asList(
            start
                + "column s (varchar(9)): 'half \\\\ud800' holds half of a surrogate pair, which UTF-8 cannot store\","
                + "\"row\":{\"id\":2,\"n\":\"1.25\",\"s\":\"half \\uD800\",\"b\":null,\"d\":\"2022/3/21\",\"f\":0,\"z\":7},\"base64\":[]}",
            start
                + "duplicate key PRIMARY (id): ' 1'\","
                + "\"row\":{\"id\":\" 1\",\"n\":99999999999999999999,\"s\":\"a\\n\\\"\\\\\",\"b\":\"/yI=\",\"d\":\"2022-03-21 10:00:00.500\",\"f\":true,\"z\":null},\"base64\":[\"b\"]}"),
        Files.readAllLines(files.get(0)));
  }

  @Test
  void aSteadySourceSendsOnlyFullBatches() {
    db.execute("CREATE TABLE t (id INT, v VARCHAR(9))");
    db.job().with("statusTable", "status", "batchSize", 500).run(pairs(0, 20_000)).assertOk(0);
    assertEquals("20000|40", db.text("SELECT rows_written, batches FROM status"));
  }
}
