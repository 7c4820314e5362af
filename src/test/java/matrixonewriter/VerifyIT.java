package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Trait;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Installation;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.SourceDb;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The command verify, on copies that are made by hand so that migrate has no part in them. */
class VerifyIT extends DatabaseTest {
  /** Each is a source's type and value, the target's type and equal value, and a near miss. */
  private static final List<String> MYSQL_VALUES =
      asList(
          "INT(5) ZEROFILL | 42 | BIGINT | 42 | 420",
          "TINYINT(1) | 7 | TINYINT | 7 | 1",
          "DECIMAL(12,2) | -0.50 | DECIMAL(20,4) | -0.5 | -0.5001",
          "DECIMAL(18,0) | 999999999999999999 | DECIMAL(18,0) | 999999999999999999 | 999999999999999998",
          "DECIMAL(18,18) | -0.999999999999999999 | DECIMAL(18,18) | -0.999999999999999999 | -0.999999999999999998",
          "DECIMAL(18,9) | 0.000000001 | DECIMAL(18,9) | 0.000000001 | 0",
          "DECIMAL(5,2) | NULL | DECIMAL(5,2) | NULL | 0",
          "DATETIME(6) | '9999-12-31 23:59:59.999999' | DATETIME(6) | '9999-12-31 23:59:59.999999' | '9999-12-31 23:59:59'",
          "DATETIME(3) | '1000-01-01 00:00:00.001' | DATETIME(3) | '1000-01-01 00:00:00.001' | '1000-01-01'",
          "DATETIME | NULL | DATETIME | NULL | '1970-01-01'",
          "FLOAT | 1.2345678 | FLOAT | 1.2345678 | 1.23457",
          "DOUBLE | 1e-20 | DOUBLE | 1e-20 | 1.0000000000000002e-20",
          "BIT(10) | 513 | BIT(10) | 513 | 1",
          "BIT(1) | NULL | BIT(1) | NULL | 0",
          "YEAR | 2024 | SMALLINT | 2024 | 24",
          "VARCHAR(9) CHARACTER SET latin1 | 'é' | VARCHAR(9) | 'é' | 'É'",
          "VARCHAR(9) | '😀 ' | TEXT | '😀 ' | '😀'",
          "TEXT | '' | TEXT | '' | NULL",
          "BLOB | x'00ff5c' | BLOB | x'00ff5c' | x'00fe5c'",
          "ENUM('a','b') | 'b' | ENUM('b','a') | 'b' | 'a'",
          "SET('a','b') | 'b,a' | VARCHAR(9) | 'a,b' | 'a'",
          "DATE | '1000-03-01' | DATE | '1000-03-01' | '1000-03-02'",
          "DATETIME(6) | '2024-03-10 02:30:00.1' | DATETIME(6) | '2024-03-10 02:30:00.1' | '2024-03-10 02:30:00.100001'",
          "TIMESTAMP NULL | FROM_UNIXTIME(1710037800) | TIMESTAMP(3) NULL | '2024-03-10 02:30:00' | '2024-03-09 18:30:00'",
          "TIME | '-36:00:00' | TIME(6) | '-36:00:00' | '36:00:00'",
          "JSON | '{\"bb\":[1.5],\"c\":null}' | JSON | '{\"c\":null,\"bb\":[1.5]}' | '{\"bb\":[1.5]}'",
          "POINT | POINT(1, 2) | BLOB | x'000000000101000000000000000000F03F0000000000000040' | x'00'");

  private static final List<String> POSTGRES_VALUES =
      asList(
          "numeric | 12345.678 | DECIMAL(38,18) | 12345.678 | 12345.6781",
          "boolean | true | BOOL | true | false",
          "real | 0.1 | FLOAT | 0.1 | 0.10000001",
          "float8 | 0.30000000000000004 | DOUBLE | 0.30000000000000004 | 0.3",
          "money | 1234.5 | DECIMAL(22,3) | 1234.5 | 1234",
          "char(4) | 'a' | CHAR(4) | 'a' | 'A'",
          "bytea | '\\x00ff' | BLOB | x'00ff' | x'00'",
          "bit(3) | '011' | VARCHAR(3) | '011' | '11'",
          "uuid | '6D1B1F732DBF11ED940F000C29847904' | CHAR(36) | '6d1b1f73-2dbf-11ed-940f-000c29847904' | ''",
          "timestamptz | '2024-03-10 10:30+08' | TIMESTAMP(6) NULL | '2024-03-10 02:30:00' | '2024-03-10 10:30:00'",
          "interval | '1 mon 36 hours' | VARCHAR(99) | '1 mon 36:00:00' | '31 days 12:00:00'",
          "inet | '10.0.0.1' | VARCHAR(99) | '10.0.0.1/32' | '10.0.0.1/24'",
          "jsonb | '{\"a\": 1.50}' | JSON | '{\"a\":1.5}' | '{\"a\":\"1.5\"}'",
          "int[] | '{{1,NULL},{3,4}}' | JSON | '[[1,null],[3,4]]' | '[1,null,3,4]'",
          "text[] | '{\"a b\",名}' | JSON | '[\"a b\",\"名\"]' | '[\"名\",\"a b\"]'",
          "jsonb[] | '{\"[1]\"}' | JSON | '[[1]]' | '[\"[1]\"]'");

  private Outcome verify(SourceDb source, String... more) throws Exception {
    return Installation.run("verify", source, db, more);
  }

  private static Outcome assertStatus(int status, Outcome outcome) {
    assertEquals(status == 0 ? null : "exit status " + status, outcome.error, outcome::toString);
    return outcome;
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void eachTypeEqualsItsCopyAndNotItsNearestNeighbour(SourceDb.Kind kind) throws Exception {
    List<String[]> cases =
        (kind == SourceDb.Kind.MYSQL ? MYSQL_VALUES : POSTGRES_VALUES)
            .stream().map(line -> line.split(" \\| ")).collect(toList());
    try (SourceDb source = new SourceDb(kind, create(cases, 0), insert(cases, 1))) {
      db.execute("SET time_zone = '+00:00'", create(cases, 2), insert(cases, 3));
      assertStatus(0, verify(source)).assertLogs("t: equal, 1 row");

      db.execute("DELETE FROM t", insert(cases, 4));
      Outcome outcome = assertStatus(1, verify(source)).assertLogs("key (id = '1'): column c0 is");
      for (int column = 0; column < cases.size(); column++) {
        outcome.assertLogs("column c" + column + " ");
      }
    }
  }

  private static String create(List<String[]> cases, int part) {
    List<String> columns = new ArrayList<>();
    cases.forEach(one -> columns.add("c" + columns.size() + " " + one[part]));
    return "CREATE TABLE t (id INT PRIMARY KEY, " + String.join(", ", columns) + ")";
  }

  private static String insert(List<String[]> cases, int part) {
    List<String> values = cases.stream().map(one -> one[part]).collect(toList());
    return "INSERT INTO t VALUES (1, " + String.join(", ", values) + ")";
  }

  @Test
  void shapesAreComparedWithTheirSrid() throws Exception {
    assumeTrue(Dialect.of(db.text("SELECT version()")).hasShapes());
    String table = "CREATE TABLE t (id INT PRIMARY KEY, g GEOMETRY SRID 3857)";
    String row = "INSERT INTO t VALUES (1, ST_GeomFromText('LINESTRING(0.1 2,3 4)', 3857))";
    try (SourceDb source = new SourceDb(SourceDb.Kind.MYSQL, table, row)) {
      db.execute(table, row);
      assertStatus(0, verify(source));
      db.execute("DROP TABLE t", table.replace(" SRID 3857", ""), row.replace(", 3857", ""));
      assertStatus(1, verify(source)).assertLogs("column g is 'SRID=3857;LINESTRING(0.1 2.0");
    }
  }

  @Test
  void aZeroDateIsNotNull() throws Exception {
    assumeTrue(Dialect.of(db.text("SELECT version()")).has(Trait.PRINTS_ONLY_INTEGERS_QUICKLY));
    String table = "CREATE TABLE t (id INT PRIMARY KEY, v DATETIME)";
    String zero = "INSERT INTO t VALUES (1, '0000-00-00 00:00:00')";
    try (SourceDb source = new SourceDb(SourceDb.Kind.MYSQL, "SET sql_mode = ''", table, zero)) {
      db.execute("SET sql_mode = ''", table, zero);
      assertStatus(0, verify(source));
      source.execute("UPDATE t SET v = NULL");
      assertStatus(1, verify(source)).assertLogs("is NULL in the source and '0000-00-00 00:00:00'");
    }
  }

  @Test
  void repeatsCountAndOrderDoesNot() throws Exception {
    String table = "CREATE TABLE `Page Visits` (page VARCHAR(9), n INT)";
    String insert = "INSERT INTO `Page Visits` VALUES ";
    try (SourceDb source =
        new SourceDb(SourceDb.Kind.MYSQL, table, insert + "('a',1),('a',1),('B',2),(NULL,NULL)")) {
      db.execute(table, insert + "(NULL,NULL),('a',1),('B',2),('a',1)");
      assertStatus(0, verify(source));
      db.execute(insert + "('a',1),('a',1)", "UPDATE `Page Visits` SET n = 3 WHERE n = 2");
      assertStatus(1, verify(source))
          .assertLogs("Page Visits: DIFFERENT, 4 rows in the source, 6 rows in the target")
          .assertLogs("row (page = 'a', n = '1'): extra in the target, 2 times")
          .assertLogs("row (page = 'B', n = '2'): column n is '2' in the source and '3' in the");
    }
  }

  @Test
  void swappedValuesAndMissingRowsTablesAndColumnsAreNamed() throws Exception {
    String[] tables =
        Stream.of("t", "same", "narrow", "absent")
            .map(name -> "CREATE TABLE " + name + " (id INT PRIMARY KEY, v INT)")
            .toArray(String[]::new);
    try (SourceDb source = new SourceDb(SourceDb.Kind.POSTGRESQL, tables)) {
      source.execute("INSERT INTO t VALUES (2, 1), (9, 2), (10, 3)");
      db.execute(tables[0], tables[1], "CREATE TABLE narrow (id INT)");
      db.execute("INSERT INTO t VALUES (2, 2), (9, 1)");
      assertStatus(1, verify(source))
          .assertLogs("absent: DIFFERENT, the target has no such table")
          .assertLogs("narrow: DIFFERENT, the target has no column v")
          .assertLogs("and '1' in the target\n  key (id = '10'): missing from the target")
          .assertLogs("Tables: 1 equal, 3 different");
      assertStatus(0, verify(source, "--tables", "same"));
      assertFalse(assertStatus(2, verify(source, "--tables", "sane")).log.contains("\tat "));
    }
  }

  @Test
  void aTableThatCannotBeReadIsNotCalledEqual() throws Exception {
    try (SourceDb source = new SourceDb(SourceDb.Kind.POSTGRESQL, "CREATE TABLE t (id INT)")) {
      db.execute("CREATE TABLE t (id INT)");
      source.execute("BEGIN", "LOCK TABLE t");
      assertStatus(2, verify(source, "--source-timeout", "1"))
          .assertLogs("t: could not tell: another session at the source has kept a table locked");
    }
  }

  @Test
  void tablesLargerThanTheHeapAreComparedEvenIfEveryRowDiffers() throws Exception {
    String table = "CREATE TABLE t (id INT PRIMARY KEY, v TEXT)";
    try (SourceDb source =
        new SourceDb(
            SourceDb.Kind.POSTGRESQL,
            table,
            "INSERT INTO t SELECT n, repeat('x', 500) FROM generate_series(1, 150000) n")) {
      db.execute(table);
      String other = String.join("", Collections.nCopies(500, "y"));
      db.job()
          .run(
              Stream.iterate(1, id -> id + 1)
                  .limit(150_000)
                  .map(id -> row(id, other))
                  .collect(toList()))
          .assertOk(0);
      ProcessBuilder command = Installation.command("verify", source, db);
      command.command().add(1, "-Xmx48m");
      assertStatus(1, Commands.run(command)).assertLogs("column v is 'xxx").assertLogs("and more");
    }
  }
}
