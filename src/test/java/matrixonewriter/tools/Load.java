package matrixonewriter.tools;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.joining;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import matrixonewriter.testing.Json;

/** One kind of load for the benchmark: a table, its rows as CSV, and the job's settings. */
final class Load {
  private static final String ORDERS =
      "id BIGINT NOT NULL, cust INT, qty SMALLINT, price DECIMAL(12,2), rate DOUBLE, name VARCHAR(40), note TEXT, day DATE, ts DATETIME, flag TINYINT";
  private static final String KEYED = ORDERS + ", PRIMARY KEY (id)";

  final String name;
  final String columns;
  final LongFunction<String> line;

  /**
   * The share of the benchmark's row count that this load takes, so that all take about as long.
   */
  final double share;

  int tables = 1;
  boolean halfStored;
  boolean fromTable;
  Map<String, Object> parameter = Collections.emptyMap();

  private Load(String name, double share, String columns, LongFunction<String> line) {
    this.name = name;
    this.share = share;
    this.columns = columns;
    this.line = line;
  }

  private Load with(Consumer<Load> change) {
    change.accept(this);
    return this;
  }

  static List<Load> all() {
    return asList(
        new Load("orders", 1, KEYED, Load::order),
        new Load("keyless", 1, ORDERS, Load::order),
        new Load("from-table", 1, KEYED, Load::order).with(load -> load.fromTable = true),
        new Load("upsert", 0.5, KEYED, Load::order)
            .with(load -> load.halfStored = true)
            .with(load -> load.parameter = Json.map("writeMode", "replace")),
        new Load("2-columns", 3, "id BIGINT PRIMARY KEY, v INT", n -> row(n, mix(n) % 1000)),
        new Load(
            "100-columns",
            0.1,
            "id BIGINT PRIMARY KEY, "
                + list(99, c -> "c" + c + (c % 2 == 0 ? " INT" : " VARCHAR(20)")),
            n -> row(n, list(99, c -> c % 2 == 0 ? "" + mix(n + c) % 100_000 : word(n + c)))),
        new Load("chinese", 0.5, "id BIGINT PRIMARY KEY, v VARCHAR(200)", n -> row(n, chinese(n))),
        new Load(
            "blobs",
            0.05,
            "id BIGINT PRIMARY KEY, v BLOB",
            n -> row(n, quoted(list(200, c -> word(n + c) + "\"'")))),
        new Load("json", 0.3, "id BIGINT PRIMARY KEY, v JSON", n -> row(n, quoted(json(n)))),
        new Load(
            "vectors",
            0.05,
            "id BIGINT PRIMARY KEY, v VECF32(128)",
            n -> row(n, quoted("[" + list(128, c -> "0." + mix(n + c) % 1_000_000) + "]"))),
        new Load(
            "string-key", 1, "k VARCHAR(40) PRIMARY KEY, v INT", n -> row(word(n) + "-" + n, n)),
        new Load(
            "composite-key",
            1,
            "a INT, b VARCHAR(20), v INT, PRIMARY KEY (a, b)",
            n -> row(mix(n) % 1000, "item-" + n, n)),
        new Load("100-tables", 1, KEYED, Load::order).with(load -> load.tables = 100),
        new Load("publish", 1, KEYED, Load::order)
            .with(load -> load.parameter = Json.map("publish", "overwrite")),
        new Load("status", 1, KEYED, Load::order)
            .with(
                load ->
                    load.parameter =
                        Json.map("statusTable", "status", "rejectDir", "target/rejects")));
  }

  private static String order(long n) {
    long mix = mix(n);
    LocalDateTime at = LocalDateTime.of(2020, 1, 1, 0, 0).plusSeconds(mix % 170_000_000);
    return row(
        n,
        mix % 1_000_003,
        n % 50,
        mix % 100_000 + "." + (10 + n % 90),
        "0." + mix % 999_983,
        "user-" + n,
        String.join(" ", word(n), word(n + 1), word(n + 2)),
        at.toLocalDate(),
        DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(at).replace('T', ' '),
        n % 2);
  }

  private static String chinese(long n) {
    return new String(new SplittableRandom(n).ints(100, 0x4E00, 0x9FA5).toArray(), 0, 100);
  }

  private static String json(long n) {
    IntFunction<Object> value = c -> c % 2 == 0 ? mix(n + c) % 9999 : "\"" + word(n + c) + "\"";
    return "{" + list(8, c -> "\"k" + c + "\":" + value.apply(c)) + "}";
  }

  private static String row(Object... fields) {
    return Stream.of(fields).map(String::valueOf).collect(joining(","));
  }

  private static long mix(long n) {
    return n * 0x9E3779B97F4A7C15L >>> 1;
  }

  private static String word(long n) {
    return Long.toString(mix(n), Character.MAX_RADIX);
  }

  private static String list(int count, IntFunction<String> item) {
    return IntStream.range(0, count).mapToObj(item).collect(joining(","));
  }

  private static String quoted(String text) {
    return "\"" + text.replace("\"", "\"\"") + "\"";
  }
}
