package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.RealDatax;
import matrixonewriter.testing.TestServer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * What only DataX's own process shows: its template, its formats, its heap and several of it at
 * once.
 */
class RealDataxIT extends DatabaseTest {
  private Map<String, Object> streamJob(
      int channels, int rows, Map<String, Object> writing, Object... columns) {
    return RealDatax.job(
        Json.map("speed", Json.map("channel", channels)),
        "streamreader",
        Json.map("sliceRecordCount", rows, "column", asList(columns)),
        "matrixonewriter",
        writing);
  }

  private static Map<String, Object> text(String value) {
    return Json.map("type", "string", "value", value);
  }

  private static Map<String, Object> randomText(int length) {
    return Json.map("type", "string", "random", length + ", " + length);
  }

  private static Outcome assertRuns(Map<String, Object> job, String... options) throws Exception {
    return RealDatax.run(job, Collections.emptyMap(), options).assertOk(0);
  }

  @BeforeEach
  void assumeDatax() {
    RealDatax.assumePresent();
  }

  @Test
  void theTemplateRunsOnceItsBlanksAreFilled() throws Exception {
    db.execute(PAIRS);
    String printed =
        RealDatax.datax(
                asList("-r", "streamreader", "-w", "matrixonewriter"), Collections.emptyMap())
            .log;
    JsonNode template = Json.MAPPER.readTree(printed.substring(printed.indexOf("\n{\n")));
    Map<String, Object> writing = Json.asMap(template.at("/job/content/0/writer/parameter"));
    Map<String, Object> blanks = db.parameter(db.url(db.server.address), "t");
    blanks.remove("column");
    writing.putAll(blanks);
    assertRuns(streamJob(1, 1, writing, text("1"), text("a")));
    assertEquals("1|a", table());
  }

  @Test
  void theJobsOwnDateFormatsAreHonoured() throws Exception {
    db.execute("CREATE TABLE t (d DATE, s VARCHAR(30))");
    Map<String, Object> job =
        streamJob(
            1,
            1,
            db.parameter(db.url(db.server.address), "t"),
            text("03/04/2022"),
            Json.map("type", "date", "value", "2022-03-21 10:00:00"));
    job.put(
        "common",
        Json.map(
            "column",
            Json.map(
                "datetimeFormat", "yyyyMMddHHmm", "extraFormats", singletonList("dd/MM/yyyy"))));
    assertRuns(job);
    assertEquals("2022-04-03|202203211000", table());
  }

  @ParameterizedTest
  @CsvSource({
    "16,4000,2048,auto",
    "16,1000,2048,insert",
    "4,60,1048576,auto",
    "4,30,1048576,insert",
    "1,5,12582912,auto",
    "1,12,8388608,insert"
  })
  void buffersFitASmallHeap(int channels, int rows, int bytes, String method) throws Exception {
    db.execute("CREATE TABLE t (v LONGTEXT)");
    Map<String, Object> writing = db.parameter(db.url(db.server.address), "t");
    writing.put("loadMethod", method);
    // DataX logs a constant several times over, which would fill the heap by itself.
    Map<String, Object> column =
        bytes > 1 << 20
            ? randomText(bytes)
            : text(String.join("", Collections.nCopies(bytes, "x")));
    Map<String, Object> job = streamJob(channels, rows, writing, column);
    if (bytes > 1 << 20) {
      job.put(
          "core",
          Json.map(
              "transport",
              Json.map(
                  "channel", Json.map("capacity", 1), "exchanger", Json.map("bufferSize", 1))));
    }
    assertRuns(job, "--jvm=-Xms256m -Xmx256m");
    assertEquals(channels * rows, db.count("t WHERE LENGTH(v) = " + bytes));
  }

  @Test
  void aRowTooLargeForTheHeapIsRefusedWithTheHeapThatItNeeds() throws Exception {
    db.execute("CREATE TABLE t (a LONGTEXT)");
    Map<String, Object> writing = db.parameter(db.url(db.server.address), "t");
    Map<String, Object> large = randomText(15_000_000);
    RealDatax.run(
            streamJob(1, 1, writing, large), Collections.emptyMap(), "--jvm=-Xms160m -Xmx160m")
        .assertFails("exit status")
        .assertLogs("needs a heap of");
    assertEquals(0, db.count("t"));
  }

  @Test
  void severalProcessesLoadOneTable() {
    db.execute("CREATE TABLE t (id BIGINT PRIMARY KEY)");
    String hosts =
        TestServer.addressOf(
            System.getenv().getOrDefault("MATRIXONE_CLUSTER_URL", db.server.address));
    Map<String, Object> writing = db.parameter(db.url(hosts), "t");
    writing.putAll(
        Json.map("statusTable", "status", "writeMode", "insert ignore", "batchSize", 5000));
    ExecutorService processes = Executors.newCachedThreadPool();
    Stream.generate(() ->
            processes.submit(() ->
                assertRuns(
                    streamJob(
                        2, 30_000, writing, Json.map("type", "long", "random", "1, 200000")))))
        .limit(3)
        .collect(toList())
        .forEach(job -> assertDoesNotThrow(() -> job.get()));
    processes.shutdown();
    await(() -> db.text("SELECT SUM(rows_written + rows_skipped) FROM status").equals("180000"));
    assertEquals(db.text("SELECT SUM(rows_written), SUM(rows_written) FROM status"), rowsAndKeys());
  }
}
