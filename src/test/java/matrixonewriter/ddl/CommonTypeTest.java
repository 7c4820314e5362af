package matrixonewriter.ddl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.server.Dialect;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommonTypeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          INT | BIGINT | BIGINT
          BIGINT | INT | BIGINT
          INT UNSIGNED | INT | BIGINT
          BIGINT UNSIGNED | INT | DECIMAL(20,0)
          INT | DECIMAL(5,2) | DECIMAL(12,2)
          DECIMAL(9,1) | DECIMAL(5,3) | DECIMAL(11,3)
          FLOAT | DOUBLE | DOUBLE
          DOUBLE | FLOAT | DOUBLE
          DATE | DATETIME(3) | DATETIME(3)
          DATETIME(6) | DATE | DATETIME(6)
          CHAR(2) | VARCHAR(1) | VARCHAR(2)
          VARCHAR(9) | LONGTEXT | LONGTEXT
          TEXT | VARCHAR(9) | TEXT
          VARCHAR(9) | INT | VARCHAR(9)
          INT | VARCHAR(20) | VARCHAR(20)
          VARCHAR(4) | ENUM('abc') | VARCHAR(4)
          ENUM('a','b') | ENUM('c','a') | ENUM('c','a','b')
          ENUM('a','bcd') | VARCHAR(1) | VARCHAR(3)
          VARBINARY(2) | LONGBLOB | LONGBLOB
          """)
  void holdsBoth(String first, String second, String expected) {
    var common = new CommonType(new TypeMapping(TargetLimits.of(Dialect.MATRIXONE_4)));
    assertEquals(expected, common.of(MysqlTypes.parse(first), MysqlTypes.parse(second)).sql);
  }
}
