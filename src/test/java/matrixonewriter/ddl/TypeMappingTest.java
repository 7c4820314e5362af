package matrixonewriter.ddl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import matrixonewriter.schema.DataType;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.server.Dialect;
import matrixonewriter.source.postgres.PostgresTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TypeMappingTest {
  private static final TypeMapping CURRENT = new TypeMapping(TargetLimits.of(Dialect.MATRIXONE_4));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "tinyint(1) | TINYINT",
        "mediumint unsigned | INT UNSIGNED",
        "bigint(20) unsigned zerofill | BIGINT UNSIGNED",
        "decimal(12,2) | DECIMAL(12,2)",
        "decimal(65,30) | DECIMAL(65,30)",
        "float(7,4) | FLOAT",
        "double | DOUBLE",
        "bit(64) | BIT(64)",
        "year | SMALLINT",
        "date | DATE",
        "time | TIME(0)",
        "datetime(6) | DATETIME(6)",
        "timestamp(3) | TIMESTAMP(3)",
        "char(3) | CHAR(3)",
        "char(0) | VARCHAR(1)",
        "varchar(60) | VARCHAR(60)",
        "tinytext | LONGTEXT",
        "binary(16) | BINARY(16)",
        "varbinary(9) | VARBINARY(9)",
        "blob | LONGBLOB",
        "multipolygon | LONGBLOB",
        "json | JSON",
        "enum('G','it''s') | ENUM('G','it''s')",
        "enum('0','1') | VARCHAR(1)",
        "enum('','ab') | VARCHAR(2)",
        "enum('a','A') | VARCHAR(1)",
        "enum('a,b') | VARCHAR(3)",
        "enum('?','b') | VARCHAR(1)",
        "set('ab','cde') | VARCHAR(6)"
      })
  void mysql(String declared, String expected) {
    assertEquals(expected, CURRENT.of(MysqlTypes.parse(declared)).sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "int2 | smallint | SMALLINT",
        "int8 | bigint | BIGINT",
        "numeric | numeric(5,2) | DECIMAL(5,2)",
        "numeric | numeric(3,-2) | DECIMAL(5,0)",
        "numeric | numeric(2,5) | DECIMAL(5,5)",
        "numeric | numeric(40,35) | VARCHAR(43)",
        "float4 | real | FLOAT",
        "money | money | DECIMAL(22,3)",
        "bool | boolean | BOOL",
        "timestamp | timestamp without time zone | DATETIME(6)",
        "timestamptz | timestamp(3) with time zone | TIMESTAMP(3)",
        "time | time without time zone | TIME(6)",
        "interval | interval(3) | VARCHAR(100)",
        "bpchar | character(300) | VARCHAR(300)",
        "varchar | character varying | LONGTEXT",
        "varchar | character varying(100000) | LONGTEXT",
        "bit | bit(5) | VARCHAR(5)",
        "bytea | bytea | LONGBLOB",
        "uuid | uuid | UUID",
        "array | numeric(5,2)[] | JSON",
        "jsonb | jsonb | JSON",
        "point | point | LONGTEXT"
      })
  void postgresql(String name, String declared, String expected) {
    assertEquals(
        expected,
        CURRENT.of(
                name.equals("array")
                    ? PostgresTypes.array("numeric", declared)
                    : PostgresTypes.parse(name, declared))
            .sql);
  }

  @ParameterizedTest
  @CsvSource({
    "8,3,'DECIMAL(38,18)'",
    "30,2,'DECIMAL(38,10)'",
    "26,25,'DECIMAL(38,25)'",
    "39,0,LONGTEXT"
  })
  void aNumericWithoutPrecisionIsSizedByItsValues(int digits, int scale, String expected) {
    assertEquals(
        expected, CURRENT.of(DataType.of(TypeKind.UNSIZED_DECIMAL, "numeric", digits, scale)).sql);
  }

  @Test
  void aDecimalTooWideForTheServerBecomesText() {
    TypeMapping older = new TypeMapping(TargetLimits.of(Dialect.MATRIXONE_3));
    assertEquals("DECIMAL(38,2)", older.of(MysqlTypes.parse("decimal(38,2)")).sql);
    assertEquals("VARCHAR(42)", older.of(MysqlTypes.parse("decimal(39,2)")).sql);
  }

  @Test
  void aKeyGetsATypeThatCanBeIndexed() {
    assertEquals("VARCHAR(65535)", CURRENT.inKey(MysqlTypes.parse("text")).sql);
    assertEquals("VARBINARY(65535)", CURRENT.inKey(MysqlTypes.parse("blob")).sql);
    assertEquals("VARCHAR(3)", CURRENT.inKey(MysqlTypes.parse("enum('a','abc')")).sql);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "datetime(6) | datetime | true",
        "datetime(3) | datetime(6) | false",
        "datetime | date | true",
        "decimal(9,3) | decimal(20,2) | true",
        "decimal(9,3) | int | true",
        "double | float | true",
        "float | double | false",
        "bigint | double | true",
        "bigint | tinyint | false"
      })
  void roundingIsForeseen(String source, String target, boolean rounds) {

    assertEquals(
        rounds, TypeMapping.isRoundedBy(MysqlTypes.parse(source), MysqlTypes.parse(target)));
  }
}
