package matrixonewriter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import matrixonewriter.server.Dialect;
import matrixonewriter.testing.Db;
import matrixonewriter.testing.TableModel;

/** A seeded random table t, its model, and rows for it. */
final class RandomTable {
  static final List<String> COLUMNS = asList("a", "b", "c", "d", "p", "n", "w");
  static final int PARENT = 4;
  static final int SERIAL = 5;
  static final int VERSION = 6;

  /** A value that no column takes. */
  private static final Integer BAD = -99;

  private static final int PARENTS = 8;
  private static final int FIRST_GENERATED_ID = 100_000;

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
        (n, other) -> other ? ("\",'\\字" + n).getBytes(UTF_8) : "\",'\\字" + n),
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
            LocalDate.of(2020, 1, 1).plusDays(n) + (other ? "T10:00:00.5" : " 10:00:00.5004")),
    /** For the first column, where other rows refer to it or the server may generate it. */
    ID("INT", "IF(%1$s < " + FIRST_GENERATED_ID + ", %1$s - 1, NULL)", (n, other) -> n + 1);

    final String sql;
    final String number;
    final BiFunction<Integer, Boolean, Object> spelling;

    Type(String sql, String number, BiFunction<Integer, Boolean, Object> spelling) {
      this.sql = sql;
      this.number = number;
      this.spelling = spelling;
    }
  }

  final TableModel model = new TableModel();
  final String schema;

  /** Whether the server's UPDATE cannot change this table's keys, as docs/servers.md says. */
  boolean keysStayFixed;

  private final Db db;
  private final Random random;
  private final List<Type> types = new ArrayList<>();
  private final StringJoiner parts = new StringJoiner(", ", "CREATE TABLE t (", ")");
  private final int[] primary;
  private String options = "";
  private boolean generatedColumn;
  private int serial;

  RandomTable(Db db, Random random) {
    this.db = db;
    this.random = random;
    primary = pick(new int[] {0}, new int[] {0}, new int[] {0}, new int[] {1, 0}, new int[0]);
    for (int column = 0; column < PARENT; column++) {
      types.add(Type.values()[random.nextInt(Type.ID.ordinal())]);
    }
    if (primary.length == 1 && random.nextInt(3) > 0) {
      types.set(0, Type.ID);
      model.autoIncrement = random.nextInt(3) == 0 ? 0 : TableModel.NONE;
      model.hasChildren = random.nextInt(3) == 0;
      model.selfReference =
          model.autoIncrement != 0 && random.nextInt(3) == 0 ? PARENT : TableModel.NONE;
    }
    addKeys();
    addColumns();
    addConstraints();
    schema = parts + options;
    db.execute(
        "CREATE TABLE parent (id INT PRIMARY KEY)",
        "INSERT INTO parent VALUES (1), (2), (3), (4), (5), (6), (7), (8)",
        schema,
        "CREATE TABLE child (a INT"
            + (model.hasChildren
                ? ", FOREIGN KEY (a) REFERENCES t (a) ON DELETE CASCADE ON UPDATE CASCADE)"
                : ")"));
  }

  @SafeVarargs
  final <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private void addColumns() {
    for (int column = 0; column < PARENT; column++) {
      parts.add(
          COLUMNS.get(column)
              + " "
              + types.get(column).sql
              + (column == model.autoIncrement ? " AUTO_INCREMENT" : ""));
    }
    parts.add(
        "p INT, n INT, w INT"
            + (primary.length == 0 && random.nextBoolean()
                ? ", id INT AUTO_INCREMENT PRIMARY KEY"
                : ""));
    options = model.autoIncrement == 0 ? " AUTO_INCREMENT = " + FIRST_GENERATED_ID : "";
    generatedColumn = random.nextInt(4) == 0 && db.server.hasNewerTableFeatures();
    if (generatedColumn) {
      parts.add("g INT GENERATED ALWAYS AS (n * 2) STORED");
    }
  }

  private void addKeys() {
    if (primary.length > 0) {
      model.keys.add(primary);
    }
    if (primary.length == 0 || random.nextBoolean()) {
      model.keys.add(new int[] {2});
      if (random.nextInt(4) == 0 && db.server.hasNewerTableFeatures()) {
        model.prefixed = 2;
        types.set(2, Type.TEXT);
      }
    }
    if (random.nextInt(3) == 0) {
      model.keys.add(new int[] {3, 1});
    }
  }

  private void addConstraints() {
    for (int[] key : model.keys) {
      String columns =
          Arrays.stream(key)
              .mapToObj(column -> COLUMNS.get(column) + (column == model.prefixed ? "(6)" : ""))
              .collect(joining(", "));
      parts.add((key == primary ? "PRIMARY" : "UNIQUE") + " KEY (" + columns + ")");
    }
    boolean hasParent = model.selfReference == TableModel.NONE && random.nextInt(4) == 0;
    if (model.selfReference == PARENT) {
      parts.add("FOREIGN KEY (p) REFERENCES t (a)");
    } else if (hasParent) {
      parts.add("FOREIGN KEY (p) REFERENCES parent (id)");
      model.accepts = model.accepts.and(row -> row[PARENT] == null || row[PARENT] < PARENTS);
    }
    if (random.nextInt(4) == 0 && db.server.hasNewerTableFeatures()) {
      parts.add("CHECK (n % 41 <> 7)");
      model.accepts = model.accepts.and(row -> row[SERIAL] % 41 != 7);
    }
    keysStayFixed =
        db.server.isMatrixOne()
            && model.prefixed != TableModel.NONE
            && (hasParent || model.hasChildren || model.selfReference == PARENT);
    // MySQL wants the partition column in every key.
    boolean related = hasParent || model.hasChildren || model.selfReference == PARENT;
    if (random.nextInt(3) == 0
        && !related
        && db.server.dialect == Dialect.MATRIXONE_4
        && !hasBinaryColumn()) {
      keysStayFixed = true;
      options +=
          " PARTITION BY RANGE (n) (PARTITION p0 VALUES LESS THAN (30), PARTITION p1 VALUES LESS THAN (150), PARTITION p2 VALUES LESS THAN (900))";
      model.accepts = model.accepts.and(row -> row[SERIAL] < 900);
    }
  }

  boolean hasBinaryColumn() {
    return types.contains(Type.BYTES);
  }

  Integer[] randomRow(int domain) {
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
    Integer parent = random.nextInt(PARENTS + 1);
    row[PARENT] =
        model.selfReference == PARENT && (random.nextBoolean() || parent.equals(row[0]))
            ? null
            : parent;
    row[SERIAL] = serial++ + (random.nextInt(60) == 0 ? 1000 : 0);
    row[VERSION] = random.nextInt(9) == 0 ? null : random.nextInt(15);
    return row;
  }

  /** Whether the codecs take the row. Of a delete, only the key that it goes by counts. */
  boolean isValid(Integer[] row, boolean delete) {
    if (delete) {
      return model.keys.stream()
          .filter(key -> Arrays.stream(key).allMatch(column -> row[column] != null))
          .findFirst()
          .filter(key -> Arrays.stream(key).noneMatch(column -> row[column].equals(BAD)))
          .isPresent();
    }
    return !asList(row).contains(BAD)
        && Arrays.stream(primary)
            .noneMatch(column -> row[column] == null && column != model.autoIncrement);
  }

  /** The row as a reader might send it, with the marker last. */
  Object[] spell(Integer[] row, boolean delete) {
    Object[] values = Arrays.copyOf(row, row.length + 1, Object[].class);
    for (int column = 0; column < PARENT; column++) {
      if (row[column] != null) {
        values[column] =
            row[column].equals(BAD)
                ? "fits no column at all"
                : types.get(column).spelling.apply(row[column], random.nextBoolean());
      }
    }
    values[PARENT] = row[PARENT] == null ? null : row[PARENT] + 1;
    values[row.length] = delete ? "D" : "U";
    return values;
  }

  /** Gives each stored row one child. */
  void addChildren() {
    if (model.hasChildren) {
      db.execute("DELETE FROM child WHERE a > 0", "INSERT INTO child SELECT a FROM t");
      model.withChild.addAll(model.rows);
    }
  }

  List<String> storedRows(String condition) {
    String numbers =
        IntStream.range(0, PARENT)
            .mapToObj(column -> String.format(types.get(column).number, COLUMNS.get(column)))
            .collect(joining(", "));
    String where = condition + (generatedColumn ? " AND g = n * 2" : "");
    return db.rows("SELECT " + numbers + ", p - 1, n, w FROM t WHERE " + where).stream()
        .sorted()
        .collect(toList());
  }
}
