package matrixonewriter;

import static org.junit.jupiter.api.Assertions.assertEquals;

import matrixonewriter.server.Trait;
import matrixonewriter.testing.SourceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Values that a source holds against its own rules, or beyond the target's. */
class OddValuesIT extends SourceTest {
  private static final String DATES =
      "SELECT CAST(day AS CHAR), CAST(at AS CHAR) FROM t ORDER BY id";

  private void mysqlDates(String rows) throws Exception {
    mysql(
        "SET sql_mode = 'ALLOW_INVALID_DATES'",
        "CREATE TABLE t (id INT PRIMARY KEY, day DATE NOT NULL, at DATETIME NOT NULL DEFAULT 0, stamp TIMESTAMP NULL, KEY (at))",
        "INSERT INTO t VALUES (1, '2024-02-29', '2024-01-01 10:00:00', NULL), " + rows);
  }

  @Test
  void zeroDatesStayWhereTheServerCanHoldThem() throws Exception {
    mysqlDates("(2, 0, 0, 0)");
    if (!targetHas(Trait.HOLDS_ZERO_DATES)) {
      command("migrate").assertFails("1").assertLogs("--bad-dates");
      return;
    }
    proven("migrate").assertLogs("NO_ZERO_DATE in its sql_mode: t.at");
    source.execute("INSERT INTO t VALUES (3, 0, 0, 0)", "DELETE FROM t WHERE id = 1");
    proven("sync", "--cursor", "at");
    source.execute("DELETE FROM t WHERE id = 3");
    proven("sync", "--cursor", "at");
    assertEquals("0000-00-00|0000-00-00 00:00:00", db.text(DATES));
  }

  @Test
  void nearestMendsEachPartOfADate() throws Exception {
    mysqlDates("(2, '2023-02-31', '2024-00-15 10:00:00', 0), (3, 0, '2024-05-00 10:00:00', NULL)");
    command("migrate").assertFails("1").assertLogs("--bad-dates");
    proven("migrate", "--bad-dates", "nearest")
        .assertLogs("t.day, t.at (2 to the nearest date); t.stamp (1 to the nearest date)");
    assertEquals(
        "2024-02-29|2024-01-01 10:00:00 2023-02-28|2024-01-15 10:00:00 0001-01-01|2024-05-01 10:00:00",
        db.text(DATES));
  }

  @Test
  void nullIsRememberedAndRelaxesTheColumnWhenItMust() throws Exception {
    mysqlDates("(2, '2024-01-01', 0, NULL)");
    proven("migrate", "--bad-dates", "NULL").assertLogs("t.at (1 to NULL)");
    assertRefused("INSERT INTO t (id, day) VALUES (9, NULL)");
    source.execute("INSERT INTO t VALUES (3, 0, 0, 0)");
    proven("sync", "--cursor", "at");
    assertEquals("2024-02-29|2024-01-01 10:00:00 2024-01-01|<null> <null>|<null>", db.text(DATES));
  }

  @ParameterizedTest
  @CsvSource({
    "null, <null>|<null> <null>|<null>",
    "nearest, 9999-12-31|0001-01-01 00:00:00 0001-01-01|9999-12-31 23:59:59"
  })
  void infinityIsABadDate(String mode, String expected) throws Exception {
    postgresql(
        "CREATE TABLE t (id int PRIMARY KEY, day date NOT NULL, at timestamp(0), stamp timestamptz)",
        "INSERT INTO t VALUES (1, 'infinity', '-infinity', 'infinity'), (2, '0044-03-15 BC', '12000-01-01', '-infinity')");
    command("migrate").assertFails("1").assertLogs("--bad-dates");
    proven("migrate", "--bad-dates", mode);
    assertEquals(expected, db.text(DATES));
  }

  @Test
  void aBlankEnumAndEmojiLabelsArrive() throws Exception {
    mysql(
        "SET sql_mode = ''",
        "CREATE TABLE t (id INT PRIMARY KEY, a ENUM('x', 'y') NOT NULL, b ENUM('x', 'y'), mood ENUM('😀', '👍🏽 ok') DEFAULT '😀', tags SET('🍎', '🍐'), KEY (mood))",
        "INSERT INTO t VALUES (1, 'none', 'x', '👍🏽 ok', '🍎,🍐')");
    proven("migrate");
    source.execute("INSERT INTO t (id, a, b) VALUES (2, 'y', 'none')");
    proven("sync");
    assertEquals("1||x|👍🏽 ok|🍎,🍐 2|y||😀|<null>", table());
  }
}
