package matrixonewriter;

import static matrixonewriter.testing.SourceDb.Kind.MYSQL;
import static matrixonewriter.testing.SourceDb.Kind.POSTGRESQL;

import java.util.ArrayList;
import java.util.List;
import matrixonewriter.testing.FollowTest;
import matrixonewriter.testing.SourceDb;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The log spells each type of key so that its row is found on both sides. */
class FollowKeysIT extends FollowTest {
  /**
   * Each type has four values: one that stays, one that is deleted, one that is updated, and one
   * that a key becomes.
   */
  private void changeKeysOf(List<String> types) throws Exception {
    List<String> changes = new ArrayList<>();
    String[] tables = new String[types.size()];
    for (int number = 0; number < tables.length; number++) {
      String[] parts = types.get(number).split("; ");
      String table = "k" + number;
      tables[number] = table;
      source.execute(
          "CREATE TABLE %s (pad INT, id %s NOT NULL, v VARCHAR(9), PRIMARY KEY (id))"
              .formatted(table, parts[0]),
          "INSERT INTO %s VALUES (1, %s, 'still'), (NULL, %s, 'gone'), (3, %s, 'old')"
              .formatted(table, parts[1], parts[2], parts[3]));
      changes.addAll(
          List.of(
              "DELETE FROM %s WHERE v = 'gone'".formatted(table),
              "UPDATE %s SET v = 'new' WHERE v = 'old'".formatted(table),
              "UPDATE %s SET id = %s WHERE v = 'new'".formatted(table, parts[4])));
    }
    catchUp();
    source.execute(changes.toArray(String[]::new));
    catchUpByKeys(tables);
  }

  @ParameterizedTest
  @ValueSource(strings = {"FULL", "MINIMAL"})
  void keysOfMysql(String image) throws Exception {
    source(MYSQL, "SET binlog_row_image = " + image, "SET time_zone = '+03:00'");
    changeKeysOf(
        List.of(
            "TINYINT UNSIGNED; 0; 255; 128; 200",
            "MEDIUMINT; 0; -8388608; 8388607; -1",
            "INT UNSIGNED; 0; 4294967295; 2147483648; 7",
            "BIGINT UNSIGNED; 0; 18446744073709551615; 9223372036854775808; 1",
            "DECIMAL(22,11); 0; -12345678901.00000000001; 0.5; 99999999999.99999999999",
            "VARCHAR(300) CHARACTER SET utf8mb4; 'x'; 'it''s \\\\ 😀'; 'a'; 'A'",
            "CHAR(80) CHARACTER SET utf8mb4; 'x'; ''; '名 '; ' b'",
            "VARCHAR(9) CHARACTER SET latin1; 'x'; 'y'; 'z'; 'Z'",
            "BINARY(4); x'01'; x'00'; x'ff000100'; x'27'",
            "VARBINARY(9); x'01'; x'0100'; x'ff5c'; ''",
            "DATE; '2020-01-01'; '1000-01-01'; '9999-12-31'; '2024-02-29'",
            "DATETIME(6); '2020-01-01'; '2020-12-31 23:59:59.000001'; '1969-01-01 01:02:03.5'; '9999-12-31 00:00:00'",
            "TIMESTAMP(3) DEFAULT '2000-01-01'; '2020-01-01'; '2038-01-01 23:59:59.001'; '1971-01-01 01:02:03.5'; '2024-03-10 02:30:00'"));
  }

  @Test
  void aKeyIsFoundBehindAColumnOfEachType() throws Exception {
    String columns =
        "a TINYINT, b SMALLINT, c MEDIUMINT, d FLOAT, e DOUBLE, f DECIMAL(30,7), g BIT(1), h BIT(16), i BIT(20), j YEAR, k TIME, l TIME(3), m DATETIME(1),"
            + " n TIMESTAMP(6) NULL, o CHAR(3), p CHAR(255), q VARCHAR(5), r VARBINARY(300), s TINYTEXT, t LONGBLOB, u JSON, w ENUM('x', 'y'), x SET('a', 'b'), y DATE";
    source(
        MYSQL,
        "CREATE TABLE t ("
            + columns
            + ", v VARCHAR(9), id ENUM('one', 'two', 'three') PRIMARY KEY)",
        "INSERT INTO t (v, id) VALUES ('still', 'one')");
    catchUp();
    source.execute(
        "INSERT INTO t VALUES (-1, -1, -1, 0.5, 0.5, -1.5, 1, 300, 5, 2000, '01:00', '01:00:00.5', '2020-01-01', '2020-01-01', 'o', REPEAT('名', 200), 'q',"
            + " REPEAT('r', 300), 's', REPEAT('t', 70000), '[1]', 'y', 'a,b', '2020-01-01', '', 'two')");
    catchUpByKeys("t");
    source.execute("UPDATE t SET id = 'three', a = NULL WHERE id = 'two'");
    catchUpByKeys("t");
  }

  /** One backlog is found by lists of keys, and the other by a scan. */
  @ParameterizedTest
  @EnumSource
  void manyKeysThatTheLogSpellsOtherwise(SourceDb.Kind kind) throws Exception {
    source(
        kind,
        "CREATE TABLE t (at "
            + (kind == MYSQL ? "DATETIME(3)" : "timestamptz(3)")
            + ", n DECIMAL(9,2), name CHAR(9), v VARCHAR(9), PRIMARY KEY (name, at, n))",
        fill(
            "t",
            "TIMESTAMP '2020-01-01 00:00:00.5', n % 7, CONCAT('k', n), CASE WHEN n = 0 THEN 'still' END",
            40_000));
    catchUp();
    source.execute("UPDATE t SET name = UPPER(name) WHERE name LIKE 'k1%' AND n = 1");
    catchUpByKeys("t");
    source.execute(
        "UPDATE t SET name = UPPER(name), v = 'new' WHERE n > 4", "DELETE FROM t WHERE n = 4");
    catchUpByKeys("t");
  }

  @Test
  void keysOfPostgresql() throws Exception {
    source(POSTGRESQL, "SET TimeZone = 'Asia/Kolkata'", "CREATE DOMAIN \"odd]: type\" AS int");
    changeKeysOf(
        List.of(
            "int8; 0; -9223372036854775808; 9223372036854775807; 1",
            "\"odd]: type\"; 0; 1; 2; 3",
            "numeric(22,11); 0; -12345678901.00000000001; 0.5; 9",
            "text; 'x'; E'it''s\\n \\\\ 😀 new-tuple: id[text]:'; 'null'; ''",
            "char(5); 'x'; 'a b'; '名 '; ' b'",
            "uuid; '00000000-0000-0000-0000-000000000000'; 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11'; 'ffffffff-ffff-ffff-ffff-ffffffffffff'; md5('')::uuid",
            "date; '2020-01-01'; '0001-01-01'; '9999-12-31'; '2024-02-29'",
            "timestamp; '2020-01-01'; '2020-12-31 23:59:59.000001'; '1969-01-01 01:02:03.5'; '9999-12-31'",
            "timestamptz; '2020-01-01'; '2030-01-01 23:59:59.001'; '1971-01-01 01:02:03.5'; '2024-03-10 02:30:00'"));
  }

  @ParameterizedTest
  @EnumSource
  void compositeKeysUniqueValuesAndKeysThatTheLogCannotSpell(SourceDb.Kind kind) throws Exception {
    source(
        kind,
        "CREATE TABLE t (name VARCHAR(9), day DATE, code INT UNIQUE, v VARCHAR(9), PRIMARY KEY (day, name))",
        "INSERT INTO t VALUES ('a', '2020-01-01', 0, 'still'), ('b', '2020-01-01', 1, ''), ('a', '2020-01-02', 2, '')",
        "CREATE TABLE odd (id TIME PRIMARY KEY, v INT)",
        "INSERT INTO odd VALUES ('01:00:00', 1), ('02:00:00', 2)");
    catchUp();
    source.execute(
        "UPDATE t SET code = NULL WHERE code = 1",
        "UPDATE t SET code = 1 WHERE code = 2",
        "UPDATE t SET code = 2, name = 'c' WHERE name = 'b'",
        fill("t", "CONCAT('n', n), DATE '2021-01-01', n + 9, ''", 6000),
        "UPDATE t SET name = UPPER(name) WHERE code > 9",
        "DELETE FROM odd WHERE v = 1",
        "UPDATE odd SET id = '03:00:00'");
    catchUpByKeys("t");
  }
}
