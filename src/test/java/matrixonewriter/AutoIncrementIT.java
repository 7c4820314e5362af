package matrixonewriter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No job moves a table's AUTO_INCREMENT counter much further than INSERTs would. */
class AutoIncrementIT extends DatabaseTest {
  private static final int ROWS = 7000;
  private static final String TABLE =
      "CREATE TABLE t (id SMALLINT AUTO_INCREMENT PRIMARY KEY, v VARCHAR(9), UNIQUE KEY (v))";

  private void assertTakesMoreRows(int stored) {
    assertEquals(stored, db.count("t"));
    if (db.server.isMatrixOne()) {
      assertTrue(db.idCounter("t") < Short.MAX_VALUE, () -> "counter " + db.idCounter("t"));
    }
    // Like a restart, this makes MatrixOne 4 go by its stored counter.
    db.execute("ALTER TABLE t ADD w INT", "INSERT INTO t (v) VALUES ('next')");
    assertEquals(stored + 1, db.count("t"));
  }

  private static List<Object[]> rows(boolean withIds) {
    return IntStream.rangeClosed(1, ROWS)
        .mapToObj(id -> row(withIds ? id : null, "v" + id))
        .collect(toList());
  }

  @ParameterizedTest
  @CsvSource({
    "writeMode, insert, true",
    "writeMode, insert, false",
    "writeMode, insert ignore, true",
    "writeMode, update, true",
    "writeMode, update, false",
    "writeMode, replace, true",
    "loadMethod, load, true",
    "publish, append, false",
    "publish, overwrite, true"
  })
  void aJobLeavesIdsForTheApplication(String key, String value, boolean withIds) {
    db.execute(TABLE);
    TestHost job = db.job().with(key, value);
    job.run(rows(withIds)).assertOk(0).assertLogs("bulk load");
    if (value.matches("update|replace|overwrite")) {
      job.run(rows(withIds)).assertOk(0);
    }
    assertTakesMoreRows(ROWS);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void soDoesAUserWithOnlyInsert(boolean withIds) {
    db.execute(TABLE);
    TestHost job = db.jobWithOnly("INSERT").with("loadMethod", "load");
    job.run(rows(withIds)).assertOk(0);
    job.run(row(1, "taken id"), row(null, "v1")).assertOk(2);
    assertTakesMoreRows(ROWS);
  }

  /** The server guesses an inline load's rows from its first line, so that one is short. */
  @Test
  void anInlineLoadCarriesEveryByte() {
    db.execute("CREATE TABLE t (id SMALLINT AUTO_INCREMENT PRIMARY KEY, b BLOB, v TEXT)");
    List<String> texts = asList(";\n", "\\N", "'\"", "a\r", "\\", "\0%_\\%", "名😀", "", " a ");
    Random random = new Random(17);
    List<Object[]> rows = new ArrayList<>();
    for (int id = 1; id <= 400; id++) {
      byte[] bytes = new byte[id == 1 ? 0 : random.nextInt(4000)];
      random.nextBytes(bytes);
      rows.add(row(id, bytes, texts.get((id - 1) % texts.size())));
    }
    db.jobWithOnly("INSERT").run(rows).assertOk(0).assertLogs("bulk load");
    assertEquals(
        rows.stream()
            .map(row -> hex(((String) row[2]).getBytes(UTF_8)) + "|" + hex((byte[]) row[1]))
            .collect(toList()),
        db.rows("SELECT UPPER(HEX(v)), UPPER(HEX(b)) FROM t ORDER BY id"));
    assertTakesMoreRows(rows.size());
  }

  private static String hex(byte[] bytes) {
    return IntStream.range(0, bytes.length)
        .mapToObj(at -> String.format("%02X", bytes[at]))
        .collect(joining());
  }

  @Test
  void theGuideFindsAndRebuildsATableThatWasHit(@TempDir Path folder) throws IOException {
    assumeMatrixOne();
    Path file = Files.write(folder.resolve("rows"), singletonList("7\tkept"));
    db.execute(
        TABLE.replace("TABLE t", "TABLE orders"),
        "LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE orders FIELDS TERMINATED BY '\\t'");
    String[] parts =
        Folders.read(Paths.get("docs/guides/rebuild-used-up-ids.md")).split("```sql\n");
    String find = parts[1].substring(0, parts[1].indexOf(';'));
    String hit = db.name + "|orders|id|1000";
    await(() -> db.text(find).contains(hit));
    db.execute(parts[2].substring(0, parts[2].indexOf(";\n```")).split(";"));
    assertFalse(db.text(find).contains(hit));
    db.execute("ALTER TABLE orders RENAME TO t");
    assertTakesMoreRows(1);
  }
}
