package matrixonewriter.server;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Collections;
import java.util.Properties;
import java.util.stream.Stream;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.testing.Json;
import org.junit.jupiter.api.Test;

class ConnectorTest {
  @Test
  void addsDefaultsOnlyWhereTheUrlIsSilentAndNeverReconnects() {
    WriterConfig config =
        new WriterConfig(
            Json.map(
                "username",
                "account:u:role",
                "column",
                "*",
                "table",
                "t",
                "jdbcUrl",
                "jdbc:mysql://h/d?tinyInt1isBit=true&autoReconnect=true"),
            Collections.emptyMap());
    Properties properties = Connector.properties(config.login(config.destinations.get(0)));
    assertEquals(
        "account:u:role true false false CONVERT_TO_NULL true Asia/Shanghai",
        Stream.of(
                "user",
                "tinyInt1isBit",
                "autoReconnect",
                "yearIsDateType",
                "zeroDateTimeBehavior",
                "rewriteBatchedStatements",
                "serverTimezone")
            .map(properties::getProperty)
            .collect(joining(" ")));
  }
}
