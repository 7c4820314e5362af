package matrixonewriter.tools;

import static java.util.Arrays.asList;
import static matrixonewriter.tools.CsvLines.chinese;
import static matrixonewriter.tools.CsvLines.json;
import static matrixonewriter.tools.CsvLines.list;
import static matrixonewriter.tools.CsvLines.quoted;
import static matrixonewriter.tools.CsvLines.row;
import static matrixonewriter.tools.CsvLines.word;
import static matrixonewriter.tools.Peer.LIMIT;
import static matrixonewriter.tools.Peer.MYSQLWRITER;
import static matrixonewriter.tools.Peer.VENDOR;
import static matrixonewriter.tools.reader.Orders.mix;

import java.util.ArrayList;
import java.util.List;
import matrixonewriter.testing.SourceDb;

/** Every load of the benchmark. mysqlwriter gets as many rows as it writes in a few seconds. */
final class Loads {
  static final String ORDERS =
      "id BIGINT NOT NULL, cust INT, qty SMALLINT, price DECIMAL(12,2), rate DOUBLE, name VARCHAR(40),"
          + " note TEXT, day DATE, ts DATETIME, flag BOOL";
  static final String KEYED = keyed("");

  private static final int CAP = 2_000_000;

  private Loads() {}

  static List<Load> all() {
    List<Load> all = new ArrayList<>(tables());
    all.addAll(modes());
    all.addAll(links());
    all.addAll(sources());
    all.addAll(shapes());
    return all;
  }

  private static String keyed(String more) {
    return "(" + ORDERS + ", PRIMARY KEY (id)" + more + ")";
  }

  private static String pair(String type) {
    return "(id BIGINT PRIMARY KEY, v " + type + ")";
  }

  private static List<Load> tables() {
    return asList(
        new Load("keyed", "Ten columns, primary key", 2_000_000, KEYED)
            .against(VENDOR)
            .against(MYSQLWRITER, 100_000)
            .against(LIMIT),
        new Load("keyless", "No key", 2_000_000, "(" + ORDERS + ")")
            .against(VENDOR)
            .against(MYSQLWRITER, 40_000)
            .against(LIMIT),
        new Load("channels", "Four channels", 2_000_000, KEYED)
            .channels(4)
            .against(VENDOR)
            .against(MYSQLWRITER, 50_000),
        new Load(
                "indexed",
                "Scattered keys, two more indexes",
                1_000_000,
                keyed(", UNIQUE KEY (name), KEY (cust)"))
            .reading("scattered", 1)
            .against(VENDOR)
            .against(MYSQLWRITER, 30_000),
        new Load("long-text", "Text of 500 words", 50_000, KEYED)
            .reading("noteWords", 500)
            .against(VENDOR)
            .against(MYSQLWRITER, 10_000),
        new Load("bit-column", "A BIT(8) column", 1_000_000, KEYED.replace("SMALLINT", "BIT(8)"))
            .against(MYSQLWRITER, 30_000),
        new Load(
                "partitioned",
                "Four partitions",
                1_000_000,
                KEYED + " PARTITION BY HASH (id) PARTITIONS 4")
            .against(MYSQLWRITER, 30_000),
        new Load(
            "auto-increment",
            "An AUTO_INCREMENT key",
            2_000_000,
            KEYED.replace("NOT NULL", "AUTO_INCREMENT")),
        new Load("scattered", "Scattered keys", 1_000_000, KEYED)
            .reading("scattered", 1)
            .showingMemory(),
        new Load("scattered-x10", "Ten times as many", 10_000_000, KEYED)
            .reading("scattered", 1)
            .showingMemory(),
        new Load("tiny", "A tiny job", 1000, KEYED).against(MYSQLWRITER, 1000),
        new Load("small-tables", "1,000 small tables, four channels", 100_000, KEYED)
            .tables(1000)
            .channels(4));
  }

  private static List<Load> modes() {
    return asList(
        new Load("publish", "`publish`: `append`", 1_000_000, KEYED)
            .writing("publish", "append")
            .against(VENDOR),
        new Load("status", "`statusTable` and `rejectDir`", 1_000_000, KEYED)
            .writing("statusTable", "status", "rejectDir", "target/rejects"),
        new Load("upsert", "`update`, half of the rows present", 1_000_000, KEYED)
            .halfStored()
            .writing("writeMode", "update")
            .against(MYSQLWRITER, 30_000),
        new Load(
                "related",
                "The same, with a parent, a child and a second unique key",
                200_000,
                keyed(", UNIQUE KEY (name), FOREIGN KEY (qty) REFERENCES parent (id)"))
            .between(
                asList(
                    "CREATE TABLE parent (id SMALLINT PRIMARY KEY)",
                    "INSERT INTO parent VALUES " + list(50, id -> "(" + id + ")")),
                "CREATE TABLE child (id INT PRIMARY KEY, t BIGINT, FOREIGN KEY (t) REFERENCES t (id))")
            .halfStored()
            .writing("writeMode", "update")
            .against(MYSQLWRITER, 10_000),
        new Load(
                "deletes",
                "`deleteWhen` on a fifth of the rows, the others updated",
                1_000_000,
                KEYED)
            .deleting(),
        new Load("bad-rows", "One bad row in 1,000", 1_000_000, KEYED)
            .reading("badEvery", 1000)
            .against(MYSQLWRITER, 2000),
        new Load("conflicts", "`insert`, half of the rows present", 1_000_000, KEYED)
            .halfStored()
            .against(MYSQLWRITER, 4000),
        new Load("no-select", "The same, for a user without SELECT", 2000, KEYED)
            .halfStored()
            .withoutSelect(),
        new Load("batches", "`loadMethod`: `insert`", 300_000, KEYED)
            .writing("loadMethod", "insert")
            .against(MYSQLWRITER, 40_000));
  }

  private static List<Load> links() {
    List<Load> loads = new ArrayList<>();
    loads.add(
        new Load("far", "Four channels, 2 MB/s a connection", 600_000, KEYED)
            .link(CAP, 0)
            .channels(4)
            .against(VENDOR));
    loads.add(
        new Load("far-alone", "One channel, 2 MB/s a connection", 300_000, KEYED)
            .link(CAP, 0)
            .against(VENDOR));
    for (int channels : asList(1, 2, 4, 8)) {
      loads.add(
          new Load(
                  "capped-" + channels,
                  "2 MB/s a connection; channels: " + channels,
                  600_000,
                  KEYED)
              .link(CAP, 0)
              .channels(channels));
    }
    loads.add(
        new Load("round-trip", "A round trip of 20 ms", 1_000_000, KEYED)
            .link(0, 20)
            .against(VENDOR)
            .against(MYSQLWRITER, 25_000));
    loads.add(
        new Load("neighbour", "Beside an application that writes", 2_000_000, KEYED)
            .withNeighbour()
            .against(VENDOR)
            .against(MYSQLWRITER, 40_000));
    return loads;
  }

  private static List<Load> sources() {
    return asList(
        new Load("mysql", "Read by mysqlreader", 500_000, KEYED)
            .from(SourceDb.Kind.MYSQL)
            .against(VENDOR),
        new Load("postgresql", "Read by postgresqlreader", 500_000, KEYED)
            .from(SourceDb.Kind.POSTGRESQL)
            .against(VENDOR),
        new Load("csv", "Read from CSV", 1_000_000, KEYED).fromCsv(CsvLines::order).against(VENDOR),
        new Load(
                "text-keys",
                "CSV, random 36-character keys",
                1_500_000,
                KEYED.replace("BIGINT", "VARCHAR(36)"))
            .fromCsv(CsvLines::orderByUuid)
            .against(VENDOR));
  }

  private static List<Load> shapes() {
    String wide = list(99, c -> "c" + c + (c % 2 == 0 ? " INT" : " VARCHAR(20)"));
    return asList(
        new Load("json", "CSV, JSON objects of eight members", 300_000, pair("JSON"))
            .fromCsv(n -> row(n, quoted(json(n))))
            .against(VENDOR)
            .against(MYSQLWRITER, 40_000),
        new Load("2-columns", "CSV, two integers", 2_000_000, pair("INT"))
            .fromCsv(n -> row(n, mix(n) % 1000))
            .against(VENDOR),
        new Load(
                "100-columns",
                "CSV, integers and short text",
                60_000,
                "(id BIGINT PRIMARY KEY, " + wide + ")")
            .fromCsv(
                n -> row(n, list(99, c -> c % 2 == 0 ? "" + mix(n + c) % 100_000 : word(n + c))))
            .against(VENDOR),
        new Load("chinese", "CSV, 100 Chinese characters", 300_000, pair("VARCHAR(200)"))
            .fromCsv(n -> row(n, chinese(n)))
            .against(VENDOR),
        new Load("blobs", "CSV, blobs of 3 KB with many quotes", 30_000, pair("BLOB"))
            .fromCsv(n -> row(n, quoted(list(200, c -> word(n + c) + "\"'"))))
            .against(VENDOR),
        new Load("vectors", "CSV, VECF32(128)", 50_000, pair("VECF32(128)"))
            .fromCsv(n -> row(n, quoted("[" + list(128, c -> "0." + mix(n + c) % 1_000_000) + "]")))
            .against(VENDOR));
  }
}
