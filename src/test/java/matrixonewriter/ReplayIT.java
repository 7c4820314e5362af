package matrixonewriter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.util.Collections;
import java.util.stream.IntStream;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Db;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Installation;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.TestServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The command replay. */
class ReplayIT extends DatabaseTest {
  /** As release 0.1.0 wrote it. */
  private static final String OLD_LINE =
      "{\"job_id\":\"20270101110000k3v9x2ab\",\"table\":\"shop.orders\",\"reason\":\"duplicate key PRIMARY (id): '7'\","
          + "\"row\":{\"id\":7,\"amount\":\"12.50\",\"photo\":\"AP9c\",\"paid\":true,\"at\":\"2022-03-21 10:00:00.120\",\"flags\":\"AgE=\",\"note\":null}}\n";

  @TempDir Path folder;

  private static ProcessBuilder command(Db db, Path file) throws IOException {
    return Installation.command(
        "replay", file.toString(), "--to", db.url(db.server.address), "--to-user", TestServer.USER);
  }

  static Outcome replay(Db db, Path file, String... more) throws Exception {
    ProcessBuilder command = command(db, file);
    command.command().addAll(asList(more));
    return Commands.run(command);
  }

  private Path file(String text) throws IOException {
    return Files.write(folder.resolve("mended"), text.getBytes(UTF_8));
  }

  private String entry(String table, String row) {
    return "{\"table\":\""
        + db.name
        + "."
        + table
        + "\",\"row\":{"
        + row.replace('\'', '"')
        + "}}\n";
  }

  private Path newRejects() throws IOException {
    return Folders.below(folder).stream()
        .filter(path -> path.toString().endsWith(".jsonl"))
        .findFirst()
        .get();
  }

  @Test
  void aMendedRowIsStoredAsItWasRead() throws Exception {
    db.execute("CREATE TABLE t (n TINYINT, b BLOB, d DOUBLE, at DATETIME(3), `my text` TEXT)");
    Timestamp at = Timestamp.valueOf("2022-03-21 10:00:00.12");
    db.job()
        .with("rejectDir", folder.toString())
        .run(row(999, new byte[] {0, -1}, 0.1, at, "名\"\n"), row(998, new byte[0], null, null, ""))
        .assertOk(2);
    replay(db, file(Folders.read(newRejects()).replace(":99", ":1"))).assertOk(0);
    assertEquals(
        "18||<null>|<null>| 19|00FF|0.1|2022-03-21 10:00:00.120|名\"\n",
        db.text("SELECT n, UPPER(HEX(b)), d, at, `my text` FROM t ORDER BY n"));
  }

  @Test
  void aFileOfTheFirstReleaseLoads() throws Exception {
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, amount DECIMAL(9,2), photo BLOB, paid BOOL, at DATETIME(3), flags BIT(10), note TEXT)",
        "INSERT INTO t (id, note) VALUES (7, 'old')");
    replay(db, file(OLD_LINE)).assertFails("exit status 2").assertLogs("give --table");
    replay(db, file(OLD_LINE), "--table", "t", "--write-mode", "update").assertOk(0);
    assertEquals(
        "12.50|00FF5C|1|2022-03-21 10:00:00.120|513|<null>",
        db.text(
            "SELECT amount, UPPER(HEX(photo)), CAST(paid AS SIGNED), at, CAST(flags AS UNSIGNED), note FROM t"));
  }

  @Test
  void aFileAsAnEditorSavesItLoadsIntoEachOfItsTables() throws Exception {
    db.execute(
        "CREATE TABLE t (id INT, v JSON)", "CREATE TABLE u (id INT, v DECIMAL(9,2) DEFAULT 5)");
    String text =
        "\uFEFF"
            + entry("t", "'id':1,\n  'v':{'a':[0.10]}")
            + entry("u", "'id':2,'v':'1.234,5'")
            + "\n"
            + entry("u", "'v':1.25,'id':3")
            + entry("u", "'id':4");
    replay(db, file(text.replace("\n", "\r\n")), "--decimal-separator", ",")
        .assertOk(0)
        .assertLogs("4 read, 0 rejected");
    assertEquals("1|{\"a\": [0.1]}", table());
    assertEquals("2|1234.50 3|1.25 4|5.00", db.text("SELECT * FROM u ORDER BY id"));
  }

  @Test
  void base64IsToldFromTextByTheEntryOrByTheUser() throws Exception {
    db.execute("CREATE TABLE t (b BLOB, v TEXT)");
    String line = entry("t", "'b':'YQ==','v':'Yg=='");
    replay(db, file(line), "--text", "b", "--base64", "v").assertOk(0);
    replay(db, file(line.replace("}}", "},\"base64\":[\"v\"]}"))).assertOk(0);
    assertEquals("YQ==|b YQ==|b", db.text("SELECT * FROM t"));
  }

  @Test
  void rowsThatAreStillBadGoToANewFile() throws Exception {
    db.execute(
        "CREATE TABLE p (id INT PRIMARY KEY)",
        "INSERT INTO p VALUES (1)",
        "CREATE TABLE t (p INT, FOREIGN KEY (p) REFERENCES p (id))");
    replay(db, file(entry("t", "'p':1") + entry("t", "'p':2")))
        .assertFails("exit status 1")
        .assertLogs("2 read, 1 rejected");
    assertEquals("1", table());
    assertTrue(Folders.read(newRejects()).contains("{\"p\":2}"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'id':2,'b':oops | oops",
        "'id':2,'id':3 | Duplicate",
        "'id':2,'c':3 | no column c",
        "'id':2,'b':'abc' | --text b",
        "'id':2},'extra':['x'],'more':{ | belong to no column"
      })
  void aSlipIsNamedByItsLineAndNothingIsStored(String row, String named) throws Exception {
    db.execute("CREATE TABLE t (id INT, b BLOB)");
    Outcome outcome = replay(db, file(entry("t", "'id':1") + entry("t", row)));
    outcome.assertFails("exit status 2").assertLogs("mended, line 2: ").assertLogs(named);
    assertFalse(outcome.log.contains("\tat "));
    assertEquals(0, db.count("t"));
  }

  @Test
  void severalFilesLoadInOrderOnceAllAreChecked() throws Exception {
    db.execute(PAIRS);
    Path first = file(entry("t", "'id':1,'v':'a'") + entry("t", "'id':2,'v':'a'"));
    Path second =
        Files.write(folder.resolve("second"), entry("t", "'id':2,'w':'b'").getBytes(UTF_8));
    replay(db, first, second.toString()).assertFails("exit status 2").assertLogs("second, line 1");
    replay(db, first, folder + "/./mended").assertFails("exit status 2").assertLogs("given twice");
    assertEquals("", table());
    Files.write(second, entry("t", "'id':2,'v':'b'").getBytes(UTF_8));
    replay(db, first, second.toString(), "--write-mode", "update").assertOk(0).assertLogs("3 read");
    assertEquals("1|a 2|b", table());
  }

  private Outcome replayOnHeap(String heap, Path file) throws Exception {
    ProcessBuilder command = command(db, file);
    command.command().add(1, "-Xmx" + heap);
    return Commands.run(command);
  }

  @Test
  void whatIsPastALimitIsRefusedByItsLine() throws Exception {
    db.execute("CREATE TABLE t (v LONGTEXT)");
    String digits = String.join("", Collections.nCopies(2_000_000, "7"));
    replay(db, file(entry("t", "'v':1") + entry("t", "'v':" + digits)))
        .assertFails("exit status 2")
        .assertLogs("line 2: Number value length (2000000) exceeds the maximum allowed (10000)");
    String large = String.join("", Collections.nCopies(30, digits));
    replayOnHeap("64m", file(entry("t", "'v':'" + large + "'")))
        .assertFails("exit status 2")
        .assertLogs("line 1: the entry is larger than");
    assertEquals(0, db.count("t"));
    String fitting = entry("t", "'v':'" + digits + "'");
    replayOnHeap("64m", file(fitting + fitting + fitting + fitting)).assertOk(0);
    assertEquals(4, db.count("t"));
  }

  @Test
  void runningOutOfMemoryIsAFailure() throws Exception {
    db.execute(PAIRS);
    String members =
        IntStream.range(0, 100_000)
            .mapToObj(n -> "'" + Integer.toString(n, 36) + "':1")
            .collect(joining(","));
    replayOnHeap("14m", file(entry("t", members)))
        .assertFails("exit status 2")
        .assertLogs("OutOfMemoryError");
  }
}
