package matrixonewriter.tools;

import static java.util.Collections.singletonList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Installation;
import matrixonewriter.testing.Json;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.tools.reader.OrdersReader;

/**
 * The readers of the benchmark's jobs. A file or a source table is made once, before any timing.
 */
final class Inputs {
  private static final String OWN_READER = "ordersreader";

  private final Path folder = Folders.scratch();
  private final Map<String, SourceDb> sources = new HashMap<>();

  /** Installs the project's reader in the private copy of DataX. */
  Inputs() throws IOException {
    Path plugin = Installation.home().resolve("plugin/reader").resolve(OWN_READER);
    Installation.pack(
        Paths.get("target/reader-classes"),
        OrdersReader.class.getPackage().getName().replace('.', '/'),
        plugin.resolve("reader.jar"));
    Json.MAPPER.writeValue(
        plugin.resolve("plugin.json").toFile(),
        Json.map("name", OWN_READER, "class", OrdersReader.class.getName()));
  }

  static String reader(Load load) {
    if (load.source != null) {
      return load.source == SourceDb.Kind.MYSQL ? "mysqlreader" : "postgresqlreader";
    }
    return load.csvLine == null ? OWN_READER : "txtfilereader";
  }

  static boolean needsStockReader(Load load) {
    return !reader(load).equals(OWN_READER);
  }

  Map<String, Object> parameter(Load load, int rows) throws Exception {
    if (load.source != null) {
      return source(load.source, rows).reading("table", "t", "*");
    }
    if (load.csvLine != null) {
      return Json.map(
          "path",
          singletonList(file(load, rows).toString()),
          "encoding",
          "UTF-8",
          "fieldDelimiter",
          ",",
          "column",
          singletonList("*"));
    }
    Map<String, Object> parameter = new HashMap<>(load.reading);
    parameter.put("rows", rows);
    parameter.put("tasks", Math.max(load.tables, load.channels));
    return parameter;
  }

  private Path file(Load load, int rows) throws IOException {
    Path file = folder.resolve(load.name + "-" + rows + ".csv");
    if (!Files.exists(file)) {
      Stream<String> lines = LongStream.range(0, rows).mapToObj(load.csvLine);
      Files.write(file, (Iterable<String>) lines::iterator);
    }
    return file;
  }

  private SourceDb source(SourceDb.Kind kind, int rows) throws Exception {
    String key = kind + " " + rows;
    if (!sources.containsKey(key)) {
      sources.put(key, new SourceDb(kind));
      createOrders(sources.get(key), "t", rows);
    }
    return sources.get(key);
  }

  /** A table of orders whose ids count from 1. */
  static void createOrders(SourceDb source, String table, int rows) throws SQLException {
    boolean mysql = source.kind == SourceDb.Kind.MYSQL;
    String definition =
        mysql
            ? Loads.KEYED
            : Loads.KEYED.replace("DOUBLE", "float8").replace("DATETIME", "timestamp(0)");
    String time =
        "TIMESTAMP '2020-01-01 00:00:00' + "
            + (mysql ? "INTERVAL n MINUTE" : "n * INTERVAL '1 minute'");
    if (mysql) {
      source.execute("SET cte_max_recursion_depth = " + (rows + 1));
    }
    source.execute(
        "CREATE TABLE " + table + " " + definition,
        "INSERT INTO "
            + table
            + " WITH RECURSIVE series (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series WHERE n < "
            + rows
            + ") SELECT n, n % 9973 * 97, n % 50, n % 99991 / 100.0, n % 997 / 1000.0,"
            + " CONCAT('user-', n), MD5(CONCAT(n, '')), CAST("
            + time
            + " AS DATE), "
            + time
            + ", n % 2 = 0 FROM series WHERE n <= "
            + rows);
  }
}
