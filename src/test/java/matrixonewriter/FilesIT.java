package matrixonewriter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Files as spreadsheets and people save them. The records are those that txtfilereader would send.
 */
class FilesIT extends DatabaseTest {
  private static final String ORDERS = "CREATE TABLE t (id INT, qty INT, amount INT)";

  @TempDir Path folder;

  private TestHost job(Object... reading) {
    Map<String, Object> parameter =
        Json.map(
            "path",
            singletonList(folder.toString()),
            "skipHeader",
            true,
            "column",
            singletonList("*"));
    parameter.putAll(Json.map(reading));
    return db.job().reader("txtfilereader", parameter);
  }

  private void file(String name, String text) throws IOException {
    Files.write(folder.resolve(name), text.getBytes(UTF_8));
  }

  @Test
  void aWildcardGoesByTheHeader() throws IOException {
    db.execute(ORDERS);
    file("a.csv", "\uFEFFID, Amount ,\"qty\"\r\n1,500,2\r\n");
    file("_SUCCESS", "");
    job().run(row("1", "500", "2")).assertOk(0);
    assertEquals("1|2|500", table());
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "zip"})
  void soItDoesInAPackedFile(String compress) throws IOException {
    db.execute(ORDERS);
    OutputStream bytes = Files.newOutputStream(folder.resolve("a"));
    try (OutputStream packed =
        compress.equals("zip") ? new ZipOutputStream(bytes) : new GZIPOutputStream(bytes)) {
      if (packed instanceof ZipOutputStream) {
        ((ZipOutputStream) packed).putNextEntry(new ZipEntry("a.csv"));
      }
      packed.write("id,amount,qty\n1,500,2\n".getBytes(UTF_8));
    }
    job("compress", compress).run(row("1", "500", "2")).assertOk(0);
    assertEquals("1|2|500", table());
  }

  @ParameterizedTest
  @CsvSource({"*, false", "*, true", "id qty amount, false", "id qty amount, true"})
  void filesInTwoOrdersAreRefusedBeforeAnyChange(String columns, boolean create)
      throws IOException {
    db.execute(ORDERS, "INSERT INTO t VALUES (9, 9, 9)");
    file("a.csv", "id,qty,amount\n1,2,500\n");
    file("b.csv", "id,amount,qty\n2,500,2\n");
    job()
        .with(
            "column", asList(columns.split(" ")), "createTable", create, "preSql", "DELETE FROM t")
        .run(row("1", "2", "500"))
        .assertFails("b.csv has the columns id, amount, qty");
    assertEquals("9|9|9", table());
  }

  @Test
  void aFileThatCannotMakeATableLeavesNoneAndNoDatabase() throws IOException {
    file("a.csv", "Orders 2024\nid,name\n1,Ann\n");
    job().with("createTable", true).run().assertFails("the first line of");
    job()
        .with(
            "createTable",
            true,
            "connection",
            db.parameter(db.url(db.server.address) + "_new", "t").get("connection"))
        .run()
        .assertFails("the first line of");
    file("a.csv", "id;name\n1;Ann\n");
    job().with("createTable", true).run().assertFails("fieldDelimiter");
    assertEquals("", db.text("SHOW TABLES"));
    assertFalse(db.rows("SHOW DATABASES").contains(db.name + "_new"));
  }

  @Test
  void emptyRowsAreSkippedAndCounted() throws IOException {
    db.execute("CREATE TABLE t (id TEXT, name TEXT)");
    file("a.csv", "id,name\n,\n1,Ann\n");
    job("nullFormat", "NA")
        .with("statusTable", "status")
        .run(
            row("", ""),
            row("1", "Ann"),
            row("", "", ""),
            row(""),
            row("2", ""),
            row(null, null),
            row("", ""))
        .assertOk(0)
        .assertLogs("3 rows written, 4 skipped");
    assertEquals("<null>|<null> 1|Ann 2|", table());
    assertEquals("3|4", db.text("SELECT rows_written, rows_skipped FROM status"));
    job("nullFormat", "")
        .run(row(null, null), row(null, null))
        .assertOk(0)
        .assertLogs("0 rows written, 2 skipped");
  }

  @Test
  void aRowIsEmptyOnlyIfTheReaderSawAllOfIt() throws IOException {
    db.execute("CREATE TABLE t (a TEXT, b TEXT, origin TEXT)");
    List<Object> read =
        asList(Json.map("index", 0), Json.map("index", 1), Json.map("value", "shop"));
    file("a.csv", "a,b\n,\n");
    job("column", read).run(row("", "", "shop")).assertOk(0);
    assertEquals("", table());
    file("a.csv", "a,b,c\n,,x\n");
    job("column", read).run(row("", "", "shop")).assertOk(0);
    assertEquals("||shop", table());
  }
}
