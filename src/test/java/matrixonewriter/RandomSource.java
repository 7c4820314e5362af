package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import matrixonewriter.testing.Db;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;

/** A random schema at a source, and an application that keeps changing it. */
final class RandomSource {
  private static final int ACCOUNTS = 5;
  private static final List<String> KEYS = asList("id", "name", "name, id", "");
  private static final List<String> RULES =
      asList("", " ON DELETE CASCADE ON UPDATE CASCADE", " ON DELETE SET NULL ON UPDATE SET NULL");

  /** Each commit moves an amount between two tables, so this always gives 0. */
  static final String BALANCE =
      "SELECT (SELECT SUM(amount) FROM payer) + (SELECT SUM(amount) FROM payee)";

  /** The first two are parent and child. */
  final List<String> tables = new ArrayList<>();

  /** A digest of each table after each commit. */
  final List<List<Integer>> history = new CopyOnWriteArrayList<>();

  private final SourceDb source;
  private final Random random;
  private final int rows;
  private int next;

  /** Tables that are not {@code large} are copied in groups. */
  RandomSource(SourceDb source, Random random, boolean large) throws SQLException {
    this.source = source;
    this.random = random;
    rows = (large ? 10_100 : 2500) + random.nextInt(2500);
    next = rows;
    for (int number = 0, count = 3 + random.nextInt(2); number < count; number++) {
      String key = number == 0 ? "id" : KEYS.get(random.nextInt(KEYS.size()));
      String table = "t" + number;
      tables.add(table);
      source.execute(
          "CREATE TABLE "
              + table
              + " (id BIGINT NOT NULL, name VARCHAR(20) NOT NULL, parent BIGINT, code INT"
              + (random.nextBoolean() ? " UNIQUE" : "")
              + ", amount DECIMAL(12,2), at BIGINT"
              + (key.isEmpty() ? "" : ", PRIMARY KEY (" + key + ")")
              + (number == 1
                  ? ", FOREIGN KEY (parent) REFERENCES t0 (id)"
                      + RULES.get(random.nextInt(RULES.size()))
                  : "")
              + ")",
          SourceTest.fill(table, "n, CONCAT('名', n), n, NULLIF(n, 7), n * 0.25, n", rows));
    }
    for (String side : List.of("payer", "payee")) {
      source.execute(
          "CREATE TABLE " + side + " (id INT PRIMARY KEY, amount INT)",
          SourceTest.fill(side, "n, 0", ACCOUNTS));
    }
    history.add(digests(source.connection, tables));
  }

  static List<Integer> digests(Connection connection, List<String> tables) {
    return tables.stream()
        .map(table ->
            Db.rows(connection, "SELECT * FROM " + table).stream()
                .sorted()
                .collect(toList())
                .hashCode())
        .collect(toList());
  }

  /** One transaction over all tables. The source refuses some. */
  void change() throws SQLException {
    source.execute("BEGIN");
    try {
      for (String table : tables) {
        source.execute(statement(table));
      }
      source.execute(
          "UPDATE payer SET amount = amount - " + next + " WHERE id = " + random.nextInt(ACCOUNTS),
          "UPDATE payee SET amount = amount + " + next + " WHERE id = " + random.nextInt(ACCOUNTS),
          "COMMIT");
    } catch (SQLException e) {
      assertTrue(e.getSQLState().startsWith("23"), e::toString);
      source.execute("ROLLBACK");
    }
    history.add(digests(source.connection, tables));
  }

  /** Each change gives the cursor a new value, but not always a greater one. */
  private String statement(String table) {
    int fresh = ++next;
    String at = random.nextInt(4) == 0 ? "-" + fresh : Integer.toString(fresh);
    String row = " WHERE id = " + random.nextInt(rows);
    switch (random.nextInt(5)) {
      case 0:
        return "DELETE FROM " + table + row;
      case 1:
        return "INSERT INTO "
            + table
            + " VALUES ("
            + fresh
            + ", 'n"
            + fresh
            + "', "
            + random.nextInt(rows)
            + ", NULL, NULL, "
            + at
            + ")";
      case 2:
        return "UPDATE "
            + table
            + " SET id = "
            + fresh
            + ", name = 'M"
            + fresh
            + "', at = "
            + at
            + row;
      default:
        return "UPDATE "
            + table
            + " SET amount = "
            + fresh
            + ", code = "
            + (random.nextBoolean() ? "NULL" : fresh)
            + ", at = "
            + at
            + row;
    }
  }
}
