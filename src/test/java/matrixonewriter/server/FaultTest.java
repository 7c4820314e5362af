package matrixonewriter.server;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Collections;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.testing.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FaultTest {
  @ParameterizedTest
  @CsvSource({
    "1062,Duplicate entry,DUPLICATE_KEY",
    "1062,Duplicate entry '7' for key '__mo_%1_delete_rowid',TRANSIENT",
    "20101,a foreign key constraint fails,FOREIGN_KEY",
    "20101,do not have privilege,DENIED",
    "20101,internal error: convert to MySQL enum failed: item timeout,BAD_VALUE",
    "20101,internal error: column sparse_vectors does not exist,FATAL",
    "20101,internal error: column closed not found in table,FATAL",
    "20101,internal error: panic in parser,FATAL",
    "20301,invalid input: Table has no partition for value from column_list,BAD_VALUE",
    "20301,invalid input: a message that nobody has seen,FATAL",
    "20203,invalid argument aggregate function any_value,FATAL",
    "20101,no space left on device,FATAL",
    "1114,The table is full,FATAL",
    "20101,context deadline exceeded,TRANSIENT",
    "20701,deadlock,TRANSIENT",
    "20619,w-w conflict,TRANSIENT",
    "1205,Lock wait timeout,TRANSIENT",
    "20301,column v does not exist,FATAL",
    "1064,SQL parser error: table \"t\" does not exist,MISSING_TABLE"
  })
  void classifies(int code, String message, Fault expected) {
    assertEquals(expected, Fault.of(new SQLException(message, "HY000", code)));
  }

  @Test
  void retriesEndWithTheServersOwnWords() {
    WriterConfig config =
        new WriterConfig(
            Json.map("username", "u", "column", "*", "table", "t", "jdbcUrl", "jdbc:mysql://h/d"),
            Collections.emptyMap());
    Retry retry = new Retry(Duration.ofMillis(50), config.secrets, new StopSignal());
    WriterException failure =
        assertThrows(
            WriterException.class,
            () ->
                retry.run(
                    "Work",
                    () -> {
                      throw new SQLException("link failure", "08S01");
                    }));
    assertTrue(
        retry.count() > 0 && failure.getMessage().endsWith("of retries: link failure"),
        failure.getMessage());
  }

  @Test
  void aBrokenConnectionBetweenNodesPasses() {
    String broken = "writeto tcp4 127.0.0.1:43936->127.0.0.1:19002: read: connection reset by peer";
    assertEquals(Fault.TRANSIENT, Fault.of(new SQLException(broken, "HY000", 1105)));
    assertEquals(
        Fault.FATAL, Fault.of(new SQLException("no column '" + broken + "'", "HY000", 1105)));
  }
}
