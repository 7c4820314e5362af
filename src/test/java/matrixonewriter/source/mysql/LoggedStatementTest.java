package matrixonewriter.source.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.charset.Charset;
import matrixonewriter.config.TableName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LoggedStatementTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          shop  | BEGIN                                      | false | false
          shop  | SAVEPOINT `orders`                         | false | false
          shop  | GRANT SELECT ON shop.orders TO x           | false | false
          shop  | CREATE UNIQUE INDEX i ON orders (a)        | true  | false
          shop  | ALTER TABLE orders_old ADD a INT           | true  | false
          other | TRUNCATE orders                            | true  | false
          other | UPDATE orders SET a = 1                    | true  | false
          shop  | /* why */ truncate `Orders`                | true  | true
          shop  | /*!40000 ALTER TABLE orders ADD a INT */   | true  | true
          other | RENAME TABLE fresh TO shop.orders          | true  | true
          other | DROP DATABASE shop                         | true  | true
          shop  | UPDATE has_a_trigger SET a = 1             | true  | true
          shop  | SET STATEMENT x = 1 FOR DELETE FROM orders | true  | true
          """)
  void whatItMayHaveChanged(String database, String sql, boolean catalog, boolean rows) {
    LoggedStatement statement = new LoggedStatement(database, sql);
    assertEquals(
        catalog + " " + rows,
        statement.mayChangeCatalog()
            + " "
            + statement.mayChangeRows(new TableName("shop", "orders")));
  }

  @Test
  void aNameInAnotherCharacterSetIsNotMissed() {
    assertTrue(
        new LoggedStatement(
                "shop", new String("TRUNCATE 订单".getBytes(Charset.forName("GBK")), UTF_8))
            .mayChangeRows(new TableName("shop", "订单")));
  }
}
