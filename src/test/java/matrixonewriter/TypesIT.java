package matrixonewriter;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.TimeZone;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each value is stored exactly or becomes a dirty record, by both ways of sending. */
class TypesIT extends DatabaseTest {
  private static final String[] TEXTS = {
    "",
    "\\N",
    "NULL",
    "null",
    " a ",
    "a\tb",
    "a\r\nb",
    "\n",
    "cr\r",
    "a;b",
    "a,b",
    "\"q\"",
    "\"",
    "\",\"",
    "it's",
    "c:\\",
    "\\%_",
    "\0\1\032",
    "$XXX$",
    "# note",
    "\uFEFFmark",
    "😀𠮷",
    "'); drop table t; --",
    "?",
    "{d 1}"
  };

  /** A column type, with values and what each must come back as. */
  private static final class Case {
    final String type;
    String select = "v";
    boolean onlyMatrixOne;
    final List<Object[]> rows = new ArrayList<>();
    final List<String> stored = new ArrayList<>();
    final List<String> reasons = new ArrayList<>();

    Case(String type) {
      this.type = type;
    }

    Case stores(Object... givenAndStored) {
      for (int index = 0; index < givenAndStored.length; index += 2) {
        stored.add(rows.size() + "|" + givenAndStored[index + 1]);
        rows.add(row(rows.size(), givenAndStored[index]));
      }
      return this;
    }

    Case keeps(Object... values) {
      Stream.of(values).forEach(value -> stores(value, value));
      return this;
    }

    Case refuses(String reason, Object... values) {
      for (Object value : values) {
        reasons.add(reason);
        rows.add(row(rows.size(), value));
      }
      return this;
    }

    Case readAs(String expression) {
      select = expression;
      return this;
    }

    Case onMatrixOne() {
      onlyMatrixOne = true;
      return this;
    }

    @Override
    public String toString() {
      return type;
    }
  }

  private static Stream<Case> numbers() {
    return Stream.of(
        new Case("TINYINT")
            .keeps(-128, 127)
            .stores(
                "",
                "<null>",
                true,
                1,
                "TRUE",
                1,
                " 42 ",
                42,
                "+7",
                7,
                "007",
                7,
                12.0,
                12,
                "\u00a05\u3000",
                5)
            .refuses("range -128 to 127", 128, "127.5")
            .refuses("not a finite number", "abc", "1 2", "0x10")
            .refuses("ambiguous", "1,5"),
        new Case("INT UNSIGNED")
            .keeps(0, 4294967295L)
            .stores("2.5E+3", 2500, "1,234,567", 1234567, "-0.4", 0)
            .refuses("range", -1)
            .refuses("ambiguous", "1,234"),
        new Case("BIGINT")
            .keeps(Long.MIN_VALUE, Long.MAX_VALUE)
            .stores(4.5, 5, -4.5, -5)
            .refuses("range", "9223372036854775808")
            .refuses("1E+400", "1E+999999999")
            .refuses("2000 characters", repeat("9", 1 << 20))
            .refuses("is a date", new Timestamp(0)),
        new Case("BIGINT UNSIGNED")
            .keeps(new BigInteger("18446744073709551615"))
            .refuses("range", "18446744073709551616"),
        new Case("DECIMAL(5,2)")
            .stores("1.005", "1.01", 999, "999.00", "-.5", "-0.50", "-0.001", "0.00")
            .refuses("999.99", 123456, "999.995"),
        new Case("DECIMAL(38,10)")
            .keeps("-9999999999999999999999999999.9999999999")
            .stores("1,234.5", "1234.5000000000", "1.234,5", "1234.5000000000"),
        new Case("DECIMAL(50,2)")
            .keeps("123456789012345678901234567890123456789012345678.12", "-0.01"),
        new Case("DOUBLE")
            .keeps("0.1", "-2.5")
            .stores(" 1e2 ", 100)
            .refuses("finite", "NaN", "Infinity")
            .refuses("greatest", "1e309")
            .refuses("smallest", "1e-330"),
        new Case("FLOAT").keeps("0.5").refuses("greatest", "3.5e38").refuses("smallest", "1e-50"),
        new Case("FLOAT(7,2)")
            .readAs("CAST(v AS DECIMAL(9,3))")
            .stores("1.255", "1.260")
            .refuses("99999.99", 100000),
        new Case("BOOL")
            .readAs("CAST(v AS SIGNED)")
            .stores(true, 1, false, 0, "1", 1, "False", 0, 1, 1)
            .refuses("'maybe'", "maybe"),
        new Case("BOOL")
            .onMatrixOne()
            .readAs("CAST(v AS SIGNED)")
            .stores("Y", 1, " no ", 0, "1.00", 1)
            .refuses("not true, false", 2, "0.6"),
        new Case("BIT(1)").readAs("CAST(v AS UNSIGNED)").stores(true, 1, 0, 0).refuses("0 to 1", 2),
        new Case("BIT(64)")
            .readAs("CAST(v AS UNSIGNED)")
            .keeps(9, 10, 32, 0x2001, 0x0120, "18446744073709551615")
            .stores(new byte[] {2, 1}, 513)
            .refuses("range", -1),
        new Case("YEAR")
            .keeps(1901, 2155)
            .stores(" 2024 ", 2024, java.sql.Date.valueOf("2020-01-01"), 2020)
            .refuses("1901 to 2155", 99, 2156));
  }

  private static Stream<Case> strings() {
    byte[] everyByte = new byte[256];
    StringBuilder hex = new StringBuilder();
    for (int value = 0; value < 256; value++) {
      everyByte[value] = (byte) value;
      hex.append(String.format("%02X", value));
    }
    return Stream.of(
        new Case("VARCHAR(40)")
            .keeps((Object[]) TEXTS)
            .stores(
                null,
                "<null>",
                7,
                7,
                true,
                true,
                "é".getBytes(UTF_8),
                "é",
                Timestamp.valueOf("2022-03-21 10:00:00.12"),
                "2022-03-21 10:00:00.120")
            .refuses("not UTF-8", (Object) new byte[] {-1})
            .refuses("surrogate", "a\uD800"),
        new Case("VARCHAR(30)")
            .keeps(Stream.of(TEXTS).filter(text -> !text.equals("\\N")).toArray())
            .stores(null, "<null>"),
        new Case("CHAR(2) NOT NULL")
            .keeps("😀𠮷", "")
            .refuses("2 characters", "abc")
            .refuses("NOT NULL", (Object) null),
        new Case("LONGTEXT").keeps(repeat("字😀\"", 150_000)),
        new Case("BLOB")
            .readAs("UPPER(HEX(v))")
            .stores(everyByte, hex, new byte[0], "", "é", "C3A9"),
        new Case("VARBINARY(4)")
            .readAs("UPPER(HEX(v))")
            .stores("\\N".getBytes(UTF_8), "5C4E", new byte[] {-1, 0, '\\', '\r'}, "FF005C0D")
            .refuses("4 bytes", "12345"),
        new Case("BINARY(3)")
            .readAs("UPPER(HEX(v))")
            .stores("a", "610000")
            .refuses("3 bytes", "abcd"),
        new Case("ENUM('s','m','it''s','a,b')")
            .keeps("s", "it's", "a,b")
            .stores(" M ", "m", 2, "m")
            .refuses("labels", "xl", "7", ""),
        new Case("ENUM('2','1',' x')").keeps("1", "2", " x").stores(1, 1).refuses("labels", "3"),
        new Case("JSON")
            .keeps(
                "{\"a\": [1, null, \"q\\\"\\\\\"], \"名\": \"值\"}",
                "\"123\"",
                "null",
                "[18446744073709551615]")
            .stores(7, 7)
            .refuses(
                "JSON", "{oops", "", "1 2", "{\"a\":1,\"a\":2}", "[123456789012345678901234567890]")
            .refuses("nested", repeat("[", 100_000))
            .refuses("surrogate", "\"\\ud800\""),
        new Case("UUID")
            .onMatrixOne()
            .stores(
                "{6D1B1F732DBF11ED940F000C29847904}",
                "6d1b1f73-2dbf-11ed-940f-000c29847904",
                new byte[16],
                "00000000-0000-0000-0000-000000000000")
            .refuses("UUID", "not-one"),
        new Case("VECF32(3)")
            .onMatrixOne()
            .stores(" [1,2.5 , -3e0] ", "[1, 2.5, -3]")
            .refuses("3 elements", "[1, 2]", "[1,2,3,4]")
            .refuses("element", "[1,x,3]", "[1,2,1e39]", "[]"),
        new Case("VECF64(2)").onMatrixOne().keeps("[0.1234567890123456, -1]"),
        new Case("SET('a','b')")
            .readAs("CAST(v AS UNSIGNED)")
            .stores("a,b", 3)
            .refuses("the server refused", "c"));
  }

  private static Stream<Case> dates() {
    String day = "2022-03-21";
    return Stream.of(
        new Case("DATE")
            .keeps("0001-01-01", "1582-10-10", "9999-12-31")
            .stores(
                "2022/3/21",
                day,
                "20220321",
                day,
                20220321,
                day,
                "2022年3月21日",
                day,
                "21/03/2022",
                day,
                "3/21/2022",
                day,
                "21-MAR-2022",
                day,
                "March 21, 2022",
                day,
                "2022-03-21 00:00:00",
                day)
            .stores(
                java.sql.Date.valueOf("1000-03-01"),
                "1000-03-01",
                java.sql.Date.valueOf("1900-01-01"),
                "1900-01-01")
            .refuses("calendar", "2023-02-30")
            .refuses("ambiguous", "03/04/2022", "21/03/22", 1647820800)
            .refuses("zero date", "0000-00-00", "0000-00-00 00:00:00")
            .refuses("time of day", "2022-03-21 10:00:00")
            .refuses("not a date", "soon", ""),
        new Case("DATETIME")
            .stores(
                "2022-03-21T10:00",
                day + " 10:00:00",
                "2022-03-20 23:59:59.5",
                day + " 00:00:00",
                "3/21/2022 1:05 PM",
                day + " 13:05:00",
                "20220321100000",
                day + " 10:00:00")
            .stores(
                "2022-03-21 10:00:00+08:00",
                day + " 11:00:00",
                "2022-03-21T01:00:00Z",
                day + " 10:00:00")
            .refuses("years", "9999-12-31 23:59:59.5")
            .refuses("hour", "2022-03-21 24:00:00"),
        new Case("DATETIME(6)")
            .keeps("2023-02-21 10:00:00.123456")
            .stores(
                "2023-02-21 10:00:00.1234565",
                "2023-02-21 10:00:00.123457",
                Timestamp.valueOf("1960-06-01 00:00:00.5"),
                "1960-06-01 00:00:00.500000"),
        new Case("TIMESTAMP(3) NULL")
            .stores(
                "2024-05-01 09:00:00.25",
                "2024-05-01 00:00:00.250",
                "2024-05-01T00:00:00.5Z",
                "2024-05-01 00:00:00.500"),
        new Case("TIME(6)")
            .keeps("08:15:59.999999", "-838:59:58.500000", "-00:00:00.500000")
            .stores("1 12:00:00.1", "36:00:00.100000")
            .refuses("59", "10:60:00")
            .refuses("ambiguous", 1000),
        new Case("TIME")
            .stores(
                java.sql.Time.valueOf("36:00:00"),
                "36:00:00",
                "9:05 pm",
                "21:05:00",
                "101530",
                "10:15:30")
            .refuses("has a date", Timestamp.valueOf("2022-03-21 10:00:00")));
  }

  static Stream<Arguments> cases() {
    return Stream.of(numbers(), strings(), dates())
        .flatMap(cases -> cases)
        .flatMap(
            one ->
                Stream.of("auto", "insert", "update", "publish")
                    .map(way -> Arguments.of(one, way)));
  }

  private static String repeat(String text, int count) {
    return String.join("", Collections.nCopies(count, text));
  }

  @ParameterizedTest(name = "{0} by {1}")
  @MethodSource("cases")
  void storesOrRefuses(Case one, String way) {
    if (one.onlyMatrixOne) {
      assumeMatrixOne();
    }
    db.execute(
        "SET time_zone = '+00:00'",
        "CREATE TABLE t (id INT PRIMARY KEY, v " + one.type + ", unlisted INT)");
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
    assertEquals(db.server.isMatrixOne(), !job.with("updateColumn", null).run(rows.apply(2)).ok());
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
