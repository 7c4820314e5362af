package matrixonewriter.schema;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import matrixonewriter.server.Dialect;
import matrixonewriter.server.Trait;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableDefinitionTest {
  private static TableDefinition with(String clause, String options) {
    return new TableDefinition(
        "CREATE TABLE `a(b` (\n  `id` int NOT NULL COMMENT 'x''),\n CHECK (',\n  "
            + clause
            + "\n)"
            + options);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "`v` decimal(12,2) unsigned DEFAULT (-1.5)",
        "`v` enum('a','b''c') DEFAULT 'a'",
        "`v` timestamp(3) NULL DEFAULT current_timestamp(3) ON UPDATE current_timestamp(3)",
        "`v` varchar(9) CHARACTER SET gbk COLLATE gbk_bin DEFAULT NULL",
        "UNIQUE KEY `k` (`a`,`b`) COMMENT 'k'",
        "CONSTRAINT `f` FOREIGN KEY (`p`) REFERENCES `d`.`t` (`id`) ON DELETE CASCADE ON UPDATE RESTRICT"
      })
  void knowsWhatADirectLoadGetsRight(String clause) {
    assertNull(with(clause, " COMMENT='partition by' CLUSTER BY (`id`)").unusualClause());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "`v` int GENERATED ALWAYS AS ((id * 2)) STORED",
        "`v` int DEFAULT ((id + 1))",
        "`v` int MASKED",
        "UNIQUE KEY `k` (`v`(4))",
        "KEY `k` USING ivfflat (`v`)",
        "FULLTEXT (`v`)",
        "CONSTRAINT `c` CHECK (`v` > 0)",
        "PERIOD FOR `p` (`a`, `b`)"
      })
  void namesAnythingElse(String clause) {
    assertEquals(clause, with(clause, "").unusualClause());
  }

  @Test
  void findsChecksAndPartitions() {
    TableDefinition definition =
        with("CONSTRAINT `c` CHECK (`id` in (1, 2))", " partition by hash (`id`) partitions 4");
    assertEquals(singletonList("CHECK (`id` in (1, 2))"), definition.checks());
    assertEquals("partition by hash (`id`) partitions 4", definition.partitioning());
    assertEquals("TTL = 3", with("`v` int", " TTL = 3").unusualClause());
  }

  @ParameterizedTest
  @CsvSource({
    "8.0.30-MatrixOne-v2.2.0,true",
    "8.0.30-MatrixOne-v3.0.15,true",
    "8.0.30-MatrixOne-v4.2.7,true",
    "8.4.3,true",
    "8.0.30-MatrixOne-v4.3.0,false",
    "8.0.30-MatrixOne-v2.0.3,false",
    "8.0.30-MatrixOne-vmain,false",
    "8.0.11-TiDB-v8.5.0,false",
    "11.4.2-MariaDB,false"
  })
  void trustsTheDirectLoadOnlyOnTestedLines(String version, boolean trusted) {
    assertEquals(trusted, Dialect.of(version).has(Trait.DIRECT_LOAD));
  }

  @Test
  void findsTheUniqueKeysWithThePrimaryOneFirst() {
    TableDefinition definition =
        new TableDefinition(
            "CREATE TABLE `t` (\n`a` int COMMENT 'UNIQUE KEY (`a`)',\nUNIQUE KEY `x``,y` (`b`,`a`) USING BTREE,\nKEY `k` (`a`),\nUNIQUE KEY (`c`),\nPRIMARY KEY (`a`, `c`)\n)");
    assertEquals(
        "PRIMARY[a, c] x`,y[b, a] c[c]",
        definition.uniqueKeys().stream().map(key -> key.name + key.columns).collect(joining(" ")));
  }
}
