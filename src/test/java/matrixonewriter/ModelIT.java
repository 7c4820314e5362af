package matrixonewriter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random schemas, rows, modes and batch sizes must end as a one-row-at-a-time model says. */
class ModelIT extends DatabaseTest {
  private static final int SEEDS = Integer.getInteger("seeds", 120);
  private static final List<String> COLUMNS = asList("a", "b", "c", "d", "p", "n");
  private static final int PARENT = 4;
  private static final int SERIAL = 5;
  private static final int PARENTS = 8;

  /** A value that no column takes. */
  private static final Integer BAD = -99;

  /** Key types. Each stands for small whole numbers, in more than one spelling. */
  private enum Type {
    INT("INT", "%s + 5", (n, other) -> other ? String.format(" %03d", n - 5) : (Object) (n - 5)),
    DECIMAL(
        "DECIMAL(9,2)", "CAST(%s + 5 AS SIGNED)", (n, other) -> (n - 5) + (other ? ".0" : ".004")),
    DOUBLE(
        "DOUBLE",
        "CAST(%s * 10 + 0.01 AS SIGNED)",
        (n, other) -> other ? n + "e-1" : n / 10 + "." + n % 10),
    FLOAT(
        "FLOAT",
        "CAST(%s * 10 + 0.01 AS SIGNED)",
        (n, other) -> other ? n + "e-1" : n / 10 + "." + n % 10),
    TEXT(
        "VARCHAR(12)",
        "SUBSTRING(%s, 6)",
        (n, other) -> other ? ("\",'\\;" + n).getBytes(UTF_8) : "\",'\\;" + n),
    BYTES("VARBINARY(12)", "SUBSTRING(%s, 2)", (n, other) -> "\0" + n),
    DATE(
        "DATE",
        "DATEDIFF(%s, '2020-01-01')",
        (n, other) ->
            LocalDate.of(2020, 1, 1).plusDays(n).toString().replace("-", other ? "/" : "-")),
    DATETIME(
        "DATETIME(3)",
        "DATEDIFF(%s, '2020-01-01')",
        (n, other) ->
            LocalDate.of(2020, 1, 1).plusDays(n) + (other ? "T10:00:00.5" : " 10:00:00.5004"));

    final String sql;
    final String number;
    final BiFunction<Integer, Boolean, Object> spelling;

    Type(String sql, String number, BiFunction<Integer, Boolean, Object> spelling) {
      this.sql = sql;
      this.number = number;
      this.spelling = spelling;
    }
  }

  private Random random;
  private final List<Type> types = new ArrayList<>();
  private final List<int[]> keys = new ArrayList<>();
  private int[] primary = {};
  private boolean foreignKey;
  private boolean surrogate;
  private int serial;
  private final List<Integer[]> model = new ArrayList<>();

  static Stream<Arguments> seeds() {
    return IntStream.range(Integer.getInteger("firstSeed", 0), SEEDS)
        .boxed()
        .flatMap(seed -> Stream.of(Arguments.of(seed, "load"), Arguments.of(seed, "insert")));
  }

  @ParameterizedTest(name = "seed {0} by {1}")
  @MethodSource("seeds")
  void endsAsTheModelPredicts(int seed, String method) {
    random = new Random(seed * 7919L);
    String schema = createTable();
    int domain = pick(6, 40, 400);
    for (String mode :
        asList(
            "insert ignore",
            pick("insert", "update", "replace"),
            pick("insert ignore", "update", "update", "replace"))) {
      List<Integer> updatable = new ArrayList<>(asList(0, 1, 2, 3, 4, 5));
      TestHost job =
          db.job()
              .with(
                  "column",
                  COLUMNS,
                  "loadMethod",
                  method.equals("load") && types.contains(Type.BYTES) ? "auto" : method,
                  "writeMode",
                  mode,
                  "batchSize",
                  pick(null, null, 7, 100));
      if (mode.equals("update") && random.nextBoolean()) {
        updatable.removeIf(column -> column != SERIAL && random.nextBoolean());
        job.with("updateColumn", updatable.stream().map(COLUMNS::get).collect(toList()));
      }
      List<Object[]> rows = new ArrayList<>();
      Set<Integer> rejected = new TreeSet<>();
      for (int count = pick(3, 40, 200); count > 0; count--) {
        Integer[] row = randomRow(domain, mode);
        rows.add(spell(row));
        if (!apply(row, mode, updatable)) {
          rejected.add(row[SERIAL]);
        }
      }
      if (db.server.isMatrixOne() && random.nextInt(3) == 0) {
        // Flushed rows take other paths through the server than fresh ones.
        db.execute("SELECT mo_ctl('dn', 'flush', '" + db.name + ".t')");
      }
      Outcome outcome = job.run(rows);
      String context = schema + " " + mode + " " + updatable + "\n" + outcome;
      assertTrue(outcome.ok(), context);
      assertEquals(
          new ArrayList<>(rejected),
          outcome.dirty.stream()
              .map(dirty -> ((Number) dirty.values.get(SERIAL)).intValue())
              .sorted()
              .collect(toList()),
          context);
      assertEquals(emptyList(), without(modelRows(), storedRows()), "missing: " + context);
      assertEquals(emptyList(), without(storedRows(), modelRows()), "extra: " + context);
    }
    assertEquals("parent t", db.text("SHOW TABLES"));
  }

  @SafeVarargs
  private final <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String createTable() {
    StringJoiner parts = new StringJoiner(", ", "CREATE TABLE t (", ")");
    primary = pick(new int[] {0}, new int[] {0}, new int[] {1, 0}, new int[0]);
    surrogate = primary.length == 0 && random.nextBoolean();
    for (int column = 0; column < PARENT; column++) {
      types.add(pick(Type.values()));
      parts.add(COLUMNS.get(column) + " " + types.get(column).sql);
    }
    parts.add("p INT, n INT" + (surrogate ? ", id INT AUTO_INCREMENT PRIMARY KEY" : ""));
    if (primary.length > 0) {
      keys.add(primary);
    }
    if (primary.length == 0 || random.nextBoolean()) {
      keys.add(new int[] {2});
    }
    if (random.nextInt(3) == 0) {
      keys.add(new int[] {3, 1});
    }
    for (int[] key : keys) {
      parts.add(
          (key == primary ? "PRIMARY" : "UNIQUE")
              + " KEY ("
              + Arrays.stream(key).mapToObj(COLUMNS::get).collect(joining(", "))
              + ")");
    }
    foreignKey = random.nextInt(4) == 0;
    if (foreignKey) {
      parts.add("FOREIGN KEY (p) REFERENCES parent (id)");
    }
    db.execute(
        "CREATE TABLE parent (id INT PRIMARY KEY)",
        "INSERT INTO parent VALUES (0), (1), (2), (3), (4), (5), (6), (7)",
        parts.toString());
    return parts.toString();
  }

  private Integer[] randomRow(int domain, String mode) {
    Integer[] row = new Integer[COLUMNS.size()];
    // Half of the rows repeat all of their keys together, as real updates do.
    Integer together = random.nextBoolean() ? random.nextInt(domain) : null;
    for (int column = 0; column < PARENT; column++) {
      int dice = random.nextInt(100);
      row[column] =
          dice < 6
              ? null
              : dice < 7 ? BAD : together != null ? together : (Integer) random.nextInt(domain);
    }
    row[PARENT] = random.nextInt(PARENTS + 1);
    row[SERIAL] = serial++;
    // Whether a row that is both a repeat and an orphan counts as skipped is left open.
    if (mode.equals("insert ignore") && !holders(row, null).isEmpty()) {
      row[PARENT] = 0;
    }
    return row;
  }

  private Object[] spell(Integer[] row) {
    Object[] values = Arrays.copyOf(row, row.length, Object[].class);
    for (int column = 0; column < PARENT; column++) {
      if (row[column] != null) {
        values[column] =
            row[column].equals(BAD)
                ? "fits no column at all"
                : types.get(column).spelling.apply(row[column], random.nextBoolean());
      }
    }
    return values;
  }

  /** The model. False if the row is rejected. */
  private boolean apply(Integer[] row, String mode, List<Integer> updatable) {
    if (asList(row).contains(BAD)
        || Arrays.stream(primary).anyMatch(column -> row[column] == null)) {
      return false;
    }
    List<Integer[]> holders = holders(row, null);
    if (!holders.isEmpty() && mode.startsWith("insert")) {
      return mode.equals("insert ignore");
    }
    Integer[] result = row;
    if (!holders.isEmpty() && mode.equals("update")) {
      holders = holders.subList(0, 1);
      result = holders.get(0).clone();
      for (int column : updatable) {
        result[column] = row[column];
      }
      if (!holders(result, holders.get(0)).isEmpty()) {
        return false;
      }
    }
    if (foreignKey && result[PARENT] >= PARENTS) {
      return false;
    }
    model.removeAll(holders);
    return model.add(result);
  }

  private List<Integer[]> holders(Integer[] row, Integer[] except) {
    return keys.stream()
        .flatMap(
            key ->
                model.stream()
                    .filter(
                        stored ->
                            stored != except
                                && Arrays.stream(key)
                                    .allMatch(
                                        column ->
                                            row[column] != null
                                                && row[column].equals(stored[column]))))
        .collect(toList());
  }

  private List<String> modelRows() {
    return model.stream()
        .map(
            row ->
                Stream.of(row)
                    .map(value -> Objects.toString(value, "<null>"))
                    .collect(joining("|")))
        .sorted()
        .collect(toList());
  }

  private List<String> storedRows() {
    String numbers =
        IntStream.range(0, PARENT)
            .mapToObj(column -> String.format(types.get(column).number, COLUMNS.get(column)))
            .collect(joining(", "));
    return db.rows("SELECT " + numbers + ", p, n FROM t").stream().sorted().collect(toList());
  }

  private static List<String> without(List<String> rows, List<String> others) {
    others.forEach(rows::remove);
    return rows;
  }
}
