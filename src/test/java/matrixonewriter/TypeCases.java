package matrixonewriter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.sql.Timestamp;
import java.util.Collections;
import java.util.stream.Stream;

/** What each column type stores and refuses. */
final class TypeCases {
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

  private TypeCases() {}

  static Stream<TypeCase> numbers() {
    return Stream.of(
        new TypeCase("TINYINT")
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
            .refuses("decimalSeparator", "1,5")
            .refuses("nullFormat", "\\N", "NULL"),
        new TypeCase("INT UNSIGNED")
            .keeps(0, 4294967295L)
            .stores("2.5E+3", 2500, "1,234,567", 1234567, "-0.4", 0, "1,234", 1234)
            .refuses("range", -1)
            .refuses("decimalSeparator", "192.168.100.200"),
        new TypeCase("BIGINT")
            .keeps(Long.MIN_VALUE, Long.MAX_VALUE)
            .stores(4.5, 5, -4.5, -5)
            .refuses("range", "9223372036854775808")
            .refuses("1E+400", "1E+999999999")
            .refuses("2000 characters", repeat("9", 1 << 20))
            .refuses("is a date", new Timestamp(0)),
        new TypeCase("BIGINT UNSIGNED")
            .keeps(new BigInteger("18446744073709551615"))
            .refuses("range", "18446744073709551616"),
        new TypeCase("DECIMAL(5,2)")
            .stores(
                "1.005", "1.01", 999, "999.00", "-.5", "-0.50", "－１２．５", "-12.50", "-0.001", "0.00")
            .refuses("999.99", 123456, "999.995"),
        new TypeCase("DECIMAL(38,10)")
            .keeps("-9999999999999999999999999999.9999999999")
            .stores("1,234.5", "1234.5000000000", "12.000", "12.0000000000")
            .refuses("decimalSeparator", "1.234,5"),
        new TypeCase("DECIMAL(50,2)")
            .keeps("123456789012345678901234567890123456789012345678.12", "-0.01"),
        new TypeCase("DOUBLE")
            .keeps("0.1", "-2.5")
            .stores(" 1e2 ", 100)
            .refuses("finite", "NaN", "Infinity")
            .refuses("greatest", "1e309")
            .refuses("smallest", "1e-330"),
        new TypeCase("FLOAT")
            .keeps("0.5")
            .refuses("greatest", "3.5e38")
            .refuses("smallest", "1e-50"),
        new TypeCase("FLOAT(7,2)")
            .readAs("CAST(v AS DECIMAL(9,3))")
            .stores("1.255", "1.260")
            .refuses("99999.99", 100000));
  }

  static Stream<TypeCase> flagsAndYears() {
    return Stream.of(
        new TypeCase("BOOL")
            .readAs("CAST(v AS SIGNED)")
            .stores(true, 1, false, 0, "1", 1, "False", 0, 1, 1)
            .refuses("'maybe'", "maybe"),
        new TypeCase("BOOL")
            .onMatrixOne()
            .readAs("CAST(v AS SIGNED)")
            .stores("Y", 1, " no ", 0, "1.00", 1)
            .refuses("not true, false", 2, "0.6"),
        new TypeCase("BIT(1)")
            .readAs("CAST(v AS UNSIGNED)")
            .stores(true, 1, 0, 0)
            .refuses("0 to 1", 2),
        new TypeCase("BIT(64)")
            .readAs("CAST(v AS UNSIGNED)")
            .keeps(9, 10, 32, 0x2001, 0x0120, "18446744073709551615")
            .stores(new byte[] {2, 1}, 513)
            .refuses("range", -1),
        new TypeCase("YEAR")
            .keeps(1901, 2155)
            .stores(" 2024 ", 2024, java.sql.Date.valueOf("2020-01-01"), 2020)
            .refuses("1901 to 2155", 99, 2156));
  }

  static Stream<TypeCase> strings() {
    byte[] everyByte = new byte[256];
    StringBuilder hex = new StringBuilder();
    for (int value = 0; value < 256; value++) {
      everyByte[value] = (byte) value;
      hex.append(String.format("%02X", value));
    }
    return Stream.of(
        new TypeCase("VARCHAR(40)")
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
        new TypeCase("VARCHAR(30)")
            .keeps(Stream.of(TEXTS).filter(text -> !text.equals("\\N")).toArray())
            .stores(null, "<null>"),
        new TypeCase("CHAR(2) NOT NULL")
            .keeps("😀𠮷", "")
            .refuses("2 characters", "abc")
            .refuses("NOT NULL", (Object) null),
        new TypeCase("LONGTEXT").keeps(repeat("字😀\"", 150_000)),
        new TypeCase("BLOB")
            .readAs("UPPER(HEX(v))")
            .stores(everyByte, hex, new byte[0], "", "é", "C3A9"),
        new TypeCase("VARBINARY(4)")
            .readAs("UPPER(HEX(v))")
            .stores("\\N".getBytes(UTF_8), "5C4E", new byte[] {-1, 0, '\\', '\r'}, "FF005C0D")
            .refuses("4 bytes", "12345"),
        new TypeCase("BINARY(3)")
            .readAs("UPPER(HEX(v))")
            .stores("a", "610000")
            .refuses("3 bytes", "abcd"));
  }

  static Stream<TypeCase> structured() {
    return Stream.of(
        new TypeCase("ENUM('s','m','it''s','a b')")
            .keeps("s", "it's", "a b")
            .stores(" M ", "m", 2, "m", "", "<null>")
            .refuses("labels", "xl", "7", 0),
        new TypeCase("ENUM('2','1',' x')")
            .keeps("1", "2", " x")
            .stores(1, 1)
            .refuses("labels", "3"),
        new TypeCase("JSON")
            .keeps(
                "{\"a\": [1, null, \"q\\\"\\\\\"], \"名\": \"值\"}",
                "\"123\"",
                "null",
                "[18446744073709551615]")
            .stores(7, 7, " ", "<null>")
            .refuses(
                "JSON", "{oops", "1 2", "{\"a\":1,\"a\":2}", "[123456789012345678901234567890]")
            .refuses("nested", repeat("[", 100_000))
            .refuses("surrogate", "\"\\ud800\""),
        new TypeCase("UUID")
            .onMatrixOne()
            .stores(
                "{6D1B1F732DBF11ED940F000C29847904}",
                "6d1b1f73-2dbf-11ed-940f-000c29847904",
                new byte[16],
                "00000000-0000-0000-0000-000000000000")
            .refuses("UUID", "not-one"),
        new TypeCase("VECF32(3)")
            .onMatrixOne()
            .stores(" [1,2.5 , -3e0] ", "[1, 2.5, -3]")
            .refuses("3 elements", "[1, 2]", "[1,2,3,4]")
            .refuses("element", "[1,x,3]", "[1,2,1e39]", "[]"),
        new TypeCase("VECF64(2)").onMatrixOne().keeps("[0.1234567890123456, -1]"),
        new TypeCase("SET('a','b','c d')")
            .readAs("CAST(v AS UNSIGNED)")
            .stores("a,b", 3, "C D, a", 5, "b,b", 2, "", 0, 6, 6)
            .refuses("labels", "c", "a,", 8),
        new TypeCase("SET('2','1')").readAs("CAST(v AS UNSIGNED)").stores("2", 1, 1, 2, "1,2", 3));
  }

  private static String repeat(String text, int count) {
    return String.join("", Collections.nCopies(count, text));
  }
}
