package matrixonewriter.source;

import static java.util.Collections.emptyMap;
import static java.util.Collections.emptySet;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import matrixonewriter.server.Dialect;
import matrixonewriter.testing.SourceDb;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reading can go on behind any row, whatever the key's type and collation. */
class TableReaderIT {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "MYSQL | BIGINT UNSIGNED | 18446744073709551615; 18446744073709551614; 0",
        "MYSQL | DECIMAL(30,20) | -1; 0.00000000000000000001; 0.00000000000000000002",
        "MYSQL | FLOAT | 0.1; 0.10000001; -3e30; 16777215",
        "MYSQL | DOUBLE | 0.1; 0.30000000000000004; 0.3; 1e-300",
        "MYSQL | BIT(64) | 0; 9; 18446744073709551615",
        "MYSQL | YEAR | 0; 1999; 2000",
        "MYSQL | ENUM('z','10','a') | 'z'; '10'; 'a'",
        "MYSQL | SET('z','a') | 'z'; 'a'; 'a,z'; ''",
        "MYSQL | VARCHAR(9) CHARACTER SET utf8mb4 | ''; 'B'; 'a'; 'é'; 'c''\\\\'; '名'",
        "MYSQL | VARCHAR(9) CHARACTER SET gbk | 'B'; 'a'; '名'; '啊'",
        "MYSQL | CHAR(9) CHARACTER SET latin1 | 'B'; 'a'; 'å'; 'z'",
        "MYSQL | VARBINARY(9) | x''; x'00'; x'0000'; x'ff27'",
        "MYSQL | TIME(6) | '-36:00:00'; '-1:00:00.5'; '100:00:00'",
        "MYSQL | TIMESTAMP(3) | '2024-11-03 01:30:00'; '2024-11-03 01:30:00.001'; '2024-11-03 02:30:00'",
        "POSTGRESQL | int2 | 9; 10; -32768",
        "POSTGRESQL | numeric | 9; 10; 'NaN'; 0.10",
        "POSTGRESQL | real | 0.1; 0.10000001; 'Infinity'",
        "POSTGRESQL | text | ''; 'B'; 'a'; E'c''\\\\\\t'; '名'",
        "POSTGRESQL | char(3) | 'a'; 'a b'; ''",
        "POSTGRESQL | bytea | ''; '\\x00'; '\\xff27'",
        "POSTGRESQL | timestamptz | '2024-01-01'; '2024-01-01 00:00:00.000001'; '-infinity'",
        "POSTGRESQL | boolean | true; false",
        "POSTGRESQL | int[] | '{9}'; '{10}'; '{9,1}'",
        "POSTGRESQL | mood_again | 'sad'; 'fine'",
        "POSTGRESQL | far.citext | 'a'; 'B'; 'c'"
      })
  void eachPositionPartsTheRowsInTwo(SourceDb.Kind kind, String type, String values)
      throws Exception {
    try (SourceDb db = new SourceDb(kind)) {
      if (kind == SourceDb.Kind.POSTGRESQL) {
        db.execute(
            "CREATE TYPE mood AS ENUM ('sad', 'fine')",
            "CREATE DOMAIN mood_again AS mood",
            "CREATE SCHEMA far",
            "CREATE EXTENSION citext SCHEMA far");
      }
      db.execute(
          "CREATE TABLE t (k " + type + " NOT NULL, part INT, id INT, PRIMARY KEY (k, part))");
      int id = 0;
      for (String value : values.split(";")) {
        db.execute(
            "INSERT INTO t VALUES ("
                + value
                + ", 1, "
                + id++
                + "), ("
                + value
                + ", 2, "
                + id++
                + ")");
      }
      try (Snapshot snapshot =
          Snapshot.take(
              new Source(db.url(), SourceDb.USER, SourceDb.PASSWORD, Duration.ofMinutes(1)), 1)) {
        TableReader reader =
            new TableReader(
                snapshot,
                new ChosenTables(
                        snapshot,
                        snapshot.homeSchema(),
                        new Choices(emptyMap(), emptySet()),
                        Dialect.MATRIXONE_4)
                    .tables.get(0));
        List<String> positions = new ArrayList<>();
        reader.read(KeyRange.ALL, (row, position) -> positions.add(position.get()));
        List<Object> all = ids(reader, KeyRange.ALL);
        assertEquals(id, new HashSet<>(all).size());
        for (int row = 0; row < id; row++) {
          assertEquals(
              all.subList(0, row + 1), ids(reader, new KeyRange(null, positions.get(row))));
          assertEquals(
              all.subList(row + 1, id), ids(reader, new KeyRange(positions.get(row), null)));
        }
      }
    }
  }

  private static List<Object> ids(TableReader reader, KeyRange range) {
    List<Object> ids = new ArrayList<>();
    reader.read(range, (row, position) -> ids.add(row[2]));
    return ids;
  }
}
