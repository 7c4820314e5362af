package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.math.BigInteger;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import matrixonewriter.server.Dialect;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each value is stored exactly or becomes a dirty record, by every way of sending. */
class TypesIT extends DatabaseTest {
  static Stream<Arguments> cases() {
    return Stream.of(
            TypeCases.numbers(),
            TypeCases.flagsAndYears(),
            TypeCases.strings(),
            TypeCases.structured(),
            TemporalCases.dates(),
            TemporalCases.times())
        .flatMap(cases -> cases)
        .flatMap(one ->
            Stream.of("auto", "insert", "update", "publish", "inline")
                .map(way -> Arguments.of(one, way)));
  }

  @ParameterizedTest(name = "{0} by {1}")
  @MethodSource("cases")
  void storesOrRefuses(TypeCase one, String way) {
    if (one.onlyMatrixOne) {
      assumeMatrixOne();
    }
    db.execute(
        "SET time_zone = '+00:00'",
        "CREATE TABLE t (id INT PRIMARY KEY, v "
            + one.type
            + (way.equals("inline")
                ? ", unlisted INT AUTO_INCREMENT, KEY (unlisted))"
                : ", unlisted INT)"));
    TestHost job =
        db.job()
            .with(
                "column",
                asList("id", "v"),
                "session",
                singletonList("SET time_zone = '+09:00'"),
                "loadMethod",
                way.equals("insert") ? way : "auto",
                "publish",
                way.equals("publish") ? "append" : null);
    List<Object[]> rows = new ArrayList<>(one.rows);
    if (way.equals("update")) {
      // Enough stored rows for the update to go through a scratch table.
      IntStream.range(-32, 0).forEach(id -> rows.add(row(id, one.rows.get(0)[1])));
      job.with("writeMode", "update").run(rows).assertOk(one.reasons.size());
    }
    Outcome outcome = job.run(rows).assertOk(one.reasons.size());
    assertEquals(
        one.stored, db.rows("SELECT id, " + one.select + " FROM t WHERE id >= 0 ORDER BY id"));
    for (int index = 0; index < one.reasons.size(); index++) {
      String reason = outcome.dirty.get(index).reason;
      assertTrue(
          reason.contains(one.reasons.get(index))
              && reason.matches("(column v |the server ).{1,300}"),
          reason);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"load", "insert"})
  void randomDoublesFloatsAndBytesComeBackBitForBit(String method) {
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, d DOUBLE, f FLOAT, b BLOB)");
    Random random = new Random(1);
    List<Object[]> rows =
        new ArrayList<>(
            asList(
                row(0, Double.MAX_VALUE, Float.MAX_VALUE, new byte[0]),
                row(1, Double.MIN_VALUE, 7.038531E-26f, new byte[0])));
    while (rows.size() < 3000) {
      byte[] bytes = new byte[random.nextInt(6)];
      for (int at = 0; at < bytes.length; at++) {
        bytes[at] = (byte) "\\\",;\r\n\0 L\377".charAt(random.nextInt(10));
      }
      rows.add(
          row(
              rows.size(),
              random.nextGaussian() * Math.pow(10, random.nextInt(40) - 20),
              (float) (random.nextGaussian() * Math.pow(10, random.nextInt(40) - 20)),
              bytes));
    }
    db.job().with("loadMethod", method).run(rows).assertOk(0);
    List<String> stored = db.rows("SELECT d, CAST(f AS DOUBLE), HEX(b) FROM t ORDER BY id");
    for (Object[] row : rows) {
      String[] values = stored.get((int) row[0]).split("\\|", -1);
      assertEquals(row[1], Double.parseDouble(values[0]));
      assertEquals(row[2], (float) Double.parseDouble(values[1]));
      assertEquals(2 * ((byte[]) row[3]).length, values[2].length());
      assertEquals(new BigInteger(1, (byte[]) row[3]), new BigInteger("0" + values[2], 16));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "Asia/Shanghai", "America/Los_Angeles", "America/Sao_Paulo"})
  void theClockThatTheReaderSawIsStoredInAnyZone(String zone) {
    db.execute("CREATE TABLE t (a DATE, b DATETIME)");
    List<String> days =
        asList("0800-12-25", "1582-10-04", "1900-01-01", "1988-07-01", "2017-10-15");
    TimeZone before = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    try {
      db.jobAt(
              db.url(db.server.address)
                  + "?serverTimezone=Asia/Tokyo&forceConnectionTimeZoneToSession=true")
          .run(
              days.stream()
                  .map(day -> row(java.sql.Date.valueOf(day), Timestamp.valueOf(day + " 23:30:00")))
                  .collect(toList()))
          .assertOk(0);
    } finally {
      TimeZone.setDefault(before);
    }
    assertEquals(
        days.stream().map(day -> day + "|" + day + " 23:30:00").collect(joining(" ")), table());
  }

  @ParameterizedTest
  @ValueSource(strings = {"load", "insert"})
  void aRowAboveThePacketLimitIsADirtyRecord(String method) {
    db.execute("CREATE TABLE t (id INT, v LONGBLOB)");
    String limit = db.text("SELECT @@max_allowed_packet");
    Outcome outcome =
        db.job()
            .with("loadMethod", method)
            .run(row(1, new byte[Integer.parseInt(limit) / 2]), row(2, new byte[16 << 20]))
            .assertOk(1);
    assertTrue(outcome.dirty.get(0).reason.contains(limit));
    assertEquals("2|16777216", db.text("SELECT id, LENGTH(v) FROM t"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"load", "insert"})
  void textSurvivesOtherCharacterSetsAndSqlModes(String method) {
    db.execute(
        "CREATE TABLE t (v VARCHAR(9)" + (db.server.isMatrixOne() ? ")" : " CHARACTER SET gbk)"));
    db.jobAt(db.url(db.server.address) + "?characterEncoding=latin1")
        .with(
            "loadMethod",
            method,
            "session",
            asList("SET NAMES latin1", "SET sql_mode = 'ANSI_QUOTES,NO_BACKSLASH_ESCAPES'"))
        .run(row("\\N"), row("中\\'文"))
        .assertOk(0);
    assertEquals("\\N 中\\'文", table());
  }

  @ParameterizedTest
  @ValueSource(strings = {"insert", "auto"})
  void anEnumIsUpdatedByAUniqueKeyUnlessTheServerWouldStoreAnotherLabel(String method) {
    db.execute("CREATE TABLE t (id INT UNIQUE, v ENUM('a', 'b'), n ENUM('0', '1'))");
    IntFunction<List<Object[]>> rows =
        shift ->
            IntStream.range(0, 60)
                .mapToObj(id -> row(id, asList("a", "b", null).get((id + shift) % 3), "0"))
                .collect(toList());
    TestHost job = db.job().with("loadMethod", method);
    job.run(rows.apply(0)).assertOk(0);
    job.with("writeMode", "update", "updateColumn", singletonList("v"))
        .run(rows.apply(1))
        .assertOk(0);
    assertEquals("0|b|0 1|<null>|0 2|a|0", db.text("SELECT * FROM t WHERE id < 3 ORDER BY id"));
    assertEquals(
        db.server.isMatrixOne(),
        !job.with("updateColumn", asList("v", "n")).run(rows.apply(2)).ok());
    job.with("updateColumn", null).run(rows.apply(2)).assertOk(0);
    assertEquals("0|<null>|0 1|a|0 2|b|0", db.text("SELECT * FROM t WHERE id < 3 ORDER BY id"));
  }

  @Test
  void anOffsetIsMovedIntoTheServersOwnZone() {
    db.execute("CREATE TABLE t (v TIMESTAMP NULL)");
    List<String> instants =
        asList(
            "2022-01-15T12:00:00Z",
            "2022-03-13T09:59:00Z",
            "2022-03-13T10:00:00Z",
            "2022-07-01T12:00:00Z");
    db.job().run(instants.stream().map(instant -> row(instant)).collect(toList())).assertOk(0);
    assertEquals(
        instants.stream()
            .map(instant -> "" + Instant.parse(instant).getEpochSecond())
            .collect(toList()),
        db.rows("SELECT CAST(UNIX_TIMESTAMP(v) AS SIGNED) FROM t ORDER BY v"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "insert"})
  void aTimestampIsExactOrRefusedInALaxSqlMode(String method) {
    db.execute("SET time_zone = '+00:00'", "CREATE TABLE t (v TIMESTAMP NULL)");
    List<String> clocks =
        asList(
            "1960-01-01 00:00:00",
            "1970-01-01 00:00:00",
            "1970-01-01 00:00:01",
            "2038-01-19 03:14:07",
            "2038-01-19 03:14:08",
            "9999-12-31 23:59:59");
    Dialect dialect = Dialect.of(db.text("SELECT version()"));
    List<String> held = new ArrayList<>(clocks);
    held.removeIf(clock -> {
      Instant instant = Instant.parse(clock.replace(' ', 'T') + "Z");
      return instant.isBefore(dialect.firstTimestamp()) || instant.isAfter(dialect.lastTimestamp());
    });
    db.job()
        .with(
            "loadMethod",
            method,
            "session",
            asList("SET time_zone = '+00:00'", "SET sql_mode = ''"))
        .run(clocks.stream().map(clock -> row(clock)).collect(toList()))
        .assertOk(clocks.size() - held.size());
    assertEquals(held, db.rows("SELECT CAST(v AS CHAR) FROM t ORDER BY v"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"auto", "insert"})
  void aShapeKeepsItsDigitsAndItsColumnsSrid(String method) {
    assumeTrue(Dialect.of(db.text("SELECT version()")).hasShapes());
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, g GEOMETRY, p POINT SRID 4326)");
    db.job()
        .with("loadMethod", method)
        .run(
            row(1, "linestring(0.12345678901234566 1e-25, 3 4)", "SRID=4326;POINT(120.5 30)"),
            row(2, null, ""),
            row(3, "SRID=4326;POINT(1 2)", null),
            row(4, "no shape", null))
        .assertOk(2);
    // MySQL shows the latitude first.
    assertEquals(
        "1|LINESTRING(0.12345678901234566 1e-25,3 4)|"
            + (db.server.isMatrixOne() ? "POINT(120.5 30)" : "POINT(30 120.5)")
            + " 2|<null>|<null>",
        db.text("SELECT id, ST_AsText(g), ST_AsText(p) FROM t ORDER BY id"));
  }

  @Test
  void aDecimalCommaAppliesToTextButNotToNumbersOrDefaults() {
    db.execute("CREATE TABLE t (v DECIMAL(9,3), d DECIMAL(9,3) DEFAULT 1.500, UNIQUE KEY (v, d))");
    db.job()
        .with("decimalSeparator", ",", "column", singletonList("v"))
        .run(row("1.234,5"), row(7.125), row("7,125"), row("12.5"))
        .assertOk(2);
    assertEquals("7.125|1.500 1234.500|1.500", table());
  }

  @Test
  void aSingleColumnKeepsItsEmptyAndNullRows() {
    db.execute("CREATE TABLE t (v VARCHAR(9))");
    db.job().run(row(""), row((Object) null), row(" "), row("")).assertOk(0);
    assertEquals("4|3|1", db.text("SELECT COUNT(*), COUNT(v), SUM(LENGTH(v)) FROM t"));
  }

  @Test
  void anEmptyNumberIsDirtyWithoutEmptyAsNull() {
    db.execute("CREATE TABLE t (v INT)");
    db.job().with("emptyAsNull", "FALSE").run(row(""), row(1)).assertOk(1);
    assertEquals("1", table());
  }

  @Test
  void anEnumIsExactForAUserWhoCannotReadItsLabels() {
    db.execute("CREATE TABLE t (id INT, v ENUM('b', '1', 'a'))");
    db.jobWithOnly("INSERT")
        .with("batchSize", 2)
        .run(row(1, "a"), row(2, "zz"), row(3, "1"), row(4, "7"))
        .assertOk(2);
    assertEquals("1|a 3|1", table());
  }
}
