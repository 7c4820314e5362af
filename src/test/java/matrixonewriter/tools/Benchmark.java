package matrixonewriter.tools;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import matrixonewriter.testing.Db;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.RealDatax;
import matrixonewriter.testing.TestServer;

/**
 * Times whole DataX jobs of many shapes, for this plugin and for the other writers at DATAX_HOME
 * that can reach MatrixOne. Arguments: rows, rounds, and names of loads or "all".
 */
public final class Benchmark {
  private static final String OURS = "matrixonewriter";
  private static final String MYSQLWRITER = "mysqlwriter";

  /** mysqlwriter gets fewer rows, and its start-up time off, so that a run ends in minutes. */
  private static final int MYSQLWRITER_DIVISOR = 25;

  private static final int MANY_TABLE_CHANNELS = 4;

  private final Load load;
  private final Path folder = Folders.scratch();

  private Benchmark(Load load) throws IOException {
    this.load = load;
  }

  public static void main(String[] arguments) throws Exception {
    if (!RealDatax.has("txtfilereader")) {
      throw new IllegalStateException("Set DATAX_HOME to a DataX with txtfilereader.");
    }
    List<String> writers =
        Stream.of(OURS, RealDatax.INSTALLED, MYSQLWRITER)
            .filter(writer -> writer.equals(OURS) || RealDatax.has(writer))
            .collect(toList());
    boolean matrixOne = TestServer.get().isMatrixOne();
    System.out.println(
        "Rows a second, the median of "
            + arguments[1]
            + " rounds; 0 where the table did not end up whole.");
    System.out.println("| Load | Rows | " + String.join(" | ", writers) + " |");
    for (Load load : Load.all()) {
      boolean runnable =
          (matrixOne || !load.columns.contains("VECF32"))
              && (!load.fromTable || RealDatax.has("mysqlreader"));
      if (runnable
          && (arguments[2].equals("all") || asList(arguments[2].split(",")).contains(load.name))) {
        new Benchmark(load)
            .report(
                writers,
                (int) (Long.parseLong(arguments[0]) * load.share),
                Integer.parseInt(arguments[1]));
      }
    }
  }

  private void report(List<String> writers, int rows, int rounds) throws Exception {
    double[][] rates = new double[writers.size()][rounds];
    for (int round = 0; round < rounds; round++) {
      for (int writer = 0; writer < writers.size(); writer++) {
        rates[writer][round] = rate(writers.get(writer), rows);
      }
    }
    StringJoiner line =
        new StringJoiner(" | ", "| ", " |")
            .add(load.name)
            .add(String.format(Locale.ROOT, "%,d", rows));
    for (double[] ofOneWriter : rates) {
      Arrays.sort(ofOneWriter);
      line.add(
          ofOneWriter[rounds / 2] < 0
              ? "-"
              : String.format(Locale.ROOT, "%,.0f", ofOneWriter[rounds / 2]));
    }
    System.out.println(line);
  }

  /** Negative where the writer lacks the feature. */
  private double rate(String writer, int rows) throws Exception {
    if (writer.equals(OURS)) {
      return rows / seconds(writer, rows);
    }
    if (load.parameter.containsKey("publish") || load.parameter.containsKey("statusTable")) {
      return -1;
    }
    if (!writer.equals(MYSQLWRITER)) {
      return load.halfStored || load.tables > 1 ? -1 : rows / seconds(writer, rows);
    }
    int fewer = Math.max(1, rows / MYSQLWRITER_DIVISOR);
    double seconds = seconds(writer, fewer);
    return Double.isInfinite(seconds) ? 0 : fewer / (seconds - seconds(writer, 0));
  }

  private double seconds(String writer, int rows) throws Exception {
    try (Db db = new Db()) {
      List<String> tables =
          IntStream.range(0, load.tables).mapToObj(number -> "t" + number).collect(toList());
      tables.forEach(table -> db.execute("CREATE TABLE " + table + " (" + load.columns + ")"));
      if (load.halfStored) {
        run(db, OURS, "txtfilereader", files(rows / 2), tables).assertOk(0);
      }
      Map<String, Object> reading = files(rows);
      if (load.fromTable) {
        db.execute("CREATE TABLE source (" + load.columns + ")");
        run(db, OURS, "txtfilereader", reading, singletonList("source")).assertOk(0);
        reading = db.parameter(url(db), "source");
        reading.put(
            "connection",
            singletonList(
                Json.map("jdbcUrl", singletonList(url(db)), "table", singletonList("source"))));
      }
      long start = System.nanoTime();
      boolean ok =
          run(db, writer, load.fromTable ? "mysqlreader" : "txtfilereader", reading, tables).ok();
      double seconds = (System.nanoTime() - start) / 1e9;
      long stored = tables.stream().mapToLong(db::count).sum();
      if (ok && stored < rows && writer.equals(RealDatax.INSTALLED)) {
        // The vendor's plugin exits before its last batch lands, and is credited with what did.
        return seconds * rows / stored;
      }
      return ok && stored == rows ? seconds : Double.POSITIVE_INFINITY;
    }
  }

  private static String url(Db db) {
    return db.url(db.server.address)
        + "?useSSL=false&characterEncoding=utf8&allowPublicKeyRetrieval=true";
  }

  private Outcome run(
      Db db, String writer, String reader, Map<String, Object> reading, List<String> tables)
      throws Exception {
    Map<String, Object> writing = db.parameter(url(db), tables.toArray(new String[0]));
    writing.putAll(load.parameter);
    writing.put("database", db.name);
    Map<String, Object> setting =
        Json.map("speed", Json.map("channel", load.tables > 1 ? MANY_TABLE_CHANNELS : 1));
    return RealDatax.run(
        RealDatax.job(setting, reader, reading, writer, writing), Collections.emptyMap());
  }

  /** txtfilereader's parameters for one file for each table. */
  private Map<String, Object> files(int rows) throws IOException {
    Path files = folder.resolve("rows" + rows);
    if (!Files.exists(files)) {
      Files.createDirectory(files);
      for (int table = 0; table < load.tables; table++) {
        Stream<String> lines =
            LongStream.range((long) rows * table / load.tables, rows * (table + 1L) / load.tables)
                .mapToObj(load.line);
        Files.write(files.resolve(table + ".csv"), (Iterable<String>) lines::iterator);
      }
    }
    return Json.map(
        "path",
        singletonList(files.toString()),
        "encoding",
        "UTF-8",
        "fieldDelimiter",
        ",",
        "column",
        singletonList("*"));
  }
}
