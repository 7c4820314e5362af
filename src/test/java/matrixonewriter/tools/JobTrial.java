package matrixonewriter.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.emptyMap;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import matrixonewriter.testing.Db;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.RealDatax;

/**
 * Times whole datax.py processes of one load, each into a fresh database, and checks the result.
 */
final class JobTrial {
  static final String OURS = "matrixonewriter";

  private final Load load;
  private final Inputs inputs;
  private final String[] tables;

  JobTrial(Load load, Inputs inputs) {
    this.load = load;
    this.inputs = inputs;
    tables =
        IntStream.range(0, load.tables)
            .mapToObj(number -> number == 0 ? "t" : "t" + number)
            .toArray(String[]::new);
  }

  Timing time(String writer, int rows) throws Exception {
    Map<String, Object> reading = inputs.parameter(load, rows);
    try (Db db = new Db();
        SlowLink link =
            new SlowLink(db.server.address, load.bytesPerSecond, load.roundTripMillis)) {
      prepare(db, rows);
      boolean far = load.bytesPerSecond + load.roundTripMillis > 0;
      Map<String, Object> writing = writing(db, writer, far ? link.address() : db.server.address);
      Neighbour neighbour = load.withNeighbour ? new Neighbour(db) : null;
      long start = System.nanoTime();
      Outcome outcome = run(reading, writer, writing);
      double seconds = Timing.secondsSince(start);
      String note = far ? "connections: " + link.mostConnections() : "";
      if (neighbour != null) {
        note = String.format(Locale.ROOT, "95%% of its writes within %.2f s", neighbour.stop());
      }

      Matcher peak = Pattern.compile("VmHWM:\\s*(\\d+) kB").matcher(outcome.log);
      if (load.showsMemory && peak.find()) {
        note = "peak memory " + Long.parseLong(peak.group(1)) / 1024 + " MiB";
      }
      long stored = Stream.of(tables).mapToLong(db::count).sum();
      // The vendor's plugin ends before its last batch lands. It is credited with the rows that
      // did.
      boolean vendor = writer.equals(Peer.VENDOR.plugin);
      if (outcome.ok()
          && (vendor || (stored == load.goodRows(rows) && oldRowsAreRight(db, rows)))) {
        if (vendor && stored < rows) {
          note = 100 * stored / rows + "% of its rows landed" + (note.isEmpty() ? "" : ", " + note);
        }
        return new Timing(vendor ? stored : rows, seconds, note);
      }
      Path log =
          Folders.PLUGIN_ZIP.resolveSibling("benchmark-" + load.name + "-" + writer + ".log");
      Files.write(log, outcome.log.getBytes(UTF_8));
      System.err.println(writer + " stored " + stored + " of " + rows + " rows; see " + log);
      return Timing.FAILED;
    }
  }

  /** The server loads a file that it wrote itself, so it must run on this machine. */
  Timing timeServersOwnLoad(int rows) throws Exception {
    try (Db db = new Db()) {
      prepare(db, rows);
      run(inputs.parameter(load, rows), OURS, writing(db, OURS, db.server.address)).assertOk(0);
      Path file = Folders.scratch().resolve("rows.csv");
      String format = " FIELDS TERMINATED BY ',' ENCLOSED BY '\"' ";
      db.execute(
          "SELECT * FROM t INTO OUTFILE '" + file + "'" + format + "HEADER 'false'",
          "CREATE TABLE loaded " + load.definition);
      long start = System.nanoTime();
      db.execute("LOAD DATA INFILE '" + file + "' INTO TABLE loaded" + format + "PARALLEL 'true'");
      double seconds = Timing.secondsSince(start);
      Files.deleteIfExists(file);
      return db.count("loaded") == rows ? new Timing(rows, seconds, "") : Timing.FAILED;
    }
  }

  private void prepare(Db db, int rows) throws Exception {
    load.before.forEach(db::execute);
    Stream.of(tables).forEach(table -> db.execute("CREATE TABLE " + table + " " + load.definition));
    load.after.forEach(db::execute);
    if (load.storedOneIn > 0 && rows > 1) {
      Map<String, Object> reading = inputs.parameter(load, rows / load.storedOneIn);
      reading.put("old", 1);
      run(reading, OURS, db.parameter(db.url(db.server.address), tables)).assertOk(0);
    }
  }

  /** An upsert replaces every row that was there, and an insert keeps every one. */
  private boolean oldRowsAreRight(Db db, int rows) {
    return load.storedOneIn == 0
        || db.count("t WHERE cust < 0")
            == (load.writing.containsKey("writeMode") ? 0 : rows / load.storedOneIn);
  }

  private Map<String, Object> writing(Db db, String writer, String address) {
    String options = "?useSSL=false&characterEncoding=utf8&allowPublicKeyRetrieval=true";
    Map<String, Object> writing = db.parameter(db.url(address) + options, tables);
    if (load.withoutSelect) {
      Map<String, Object> limited = db.jobWithOnly("INSERT").parameter;
      writing.put("username", limited.get("username"));
      writing.put("password", limited.get("password"));
    }
    if (writer.equals(OURS)) {
      writing.putAll(load.writing);
    } else {
      // The vendor's plugin needs the database. mysqlwriter's update stores nothing in MatrixOne.
      writing.put("database", db.name);
      writing.put("writeMode", load.writing.containsKey("writeMode") ? "replace" : "insert");
    }
    return writing;
  }

  private Outcome run(Map<String, Object> reading, String writer, Map<String, Object> writing)
      throws Exception {
    Map<String, Object> setting = Json.map("speed", Json.map("channel", load.channels));
    return RealDatax.run(
        RealDatax.job(setting, Inputs.reader(load), reading, writer, writing), emptyMap());
  }
}
