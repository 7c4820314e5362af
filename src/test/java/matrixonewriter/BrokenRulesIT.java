package matrixonewriter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import matrixonewriter.server.Trait;
import matrixonewriter.testing.SourceTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A translated rule that the source's own rows break in the target. */
class BrokenRulesIT extends SourceTest {
  @BeforeEach
  void assumeRules() {
    assumeTrue(targetHas(Trait.COMPUTES_RULES));
  }

  @ParameterizedTest
  @ValueSource(strings = {"migrate", "sync"})
  void aRuleThatTheRowsBreakHereIsLeftOutAndNamed(String verb) throws Exception {
    mysql(
        """
        CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, state VARCHAR(9), is_new INT AS (IF(state = 'new', 1, 0)) STORED, twice INT AS (qty * 2) STORED, qty INT,
          CONSTRAINT a_positive CHECK (qty > 0), CONSTRAINT known CHECK (state IN ('new', 'paid')))\
        """,
        "CREATE TABLE c (t INT, FOREIGN KEY (t) REFERENCES t (id))",
        "INSERT INTO t (state, qty) VALUES ('new', 1)");
    if (verb.equals("sync")) {
      proven("migrate");
    }
    source.execute(fill("t (state, qty)", "'NEW', 1", 500));
    proven(verb)
        .assertLogs("t.known (some of the source's rows fail it here)")
        .assertLogs("t.is_new (the server computes other values");
    assertRefused("INSERT INTO t (qty) VALUES (0)");
    assertRefused("INSERT INTO c VALUES (-1)");
    db.execute("INSERT INTO t (qty) VALUES (4)");
    assertEquals("8", db.text("SELECT twice FROM t WHERE qty = 4"));
    proven("sync").assertLogs("t.known (the target's table lacks it)");
    assertEquals("c t", copiedTables());
  }

  @ParameterizedTest
  @ValueSource(strings = {"migrate", "sync"})
  void anExpressionThatFailsCostsNoOther(String verb) throws Exception {
    assumeMatrixOne();
    mysql(
        "SET sql_mode = ''",
        "CREATE TABLE t (id INT PRIMARY KEY, n INT, code VARCHAR(9), square BIGINT AS (n * n) STORED, number INT AS (code + 0) STORED)",
        "INSERT INTO t (id, n, code) VALUES (1, 100000, '7')");
    if (verb.equals("sync")) {
      proven("migrate");
    }
    source.execute("INSERT INTO t (id, n, code) VALUES (2, 1, 'red')");
    proven(verb).assertLogs("the copied values: t.number (the server fails to compute it");
    db.execute("INSERT INTO t (id, n) VALUES (3, 4)");
    assertEquals(
        "10000000000|7 1|0 16|<null>", db.text("SELECT square, number FROM t ORDER BY id"));
  }

  @Test
  void aRuleSeesAnEnumsLabelsAlsoAfterANewOne() throws Exception {
    postgresql(
        "CREATE TYPE state AS ENUM ('new', 'paid')",
        "CREATE TABLE t (s state, paid date, open boolean GENERATED ALWAYS AS (s = 'new') STORED, CHECK (s <> 'paid' OR paid IS NOT NULL), CONSTRAINT late CHECK (s >= 'new'))",
        "INSERT INTO t VALUES ('new', NULL), ('paid', '2024-01-01')");
    proven("migrate")
        .assertLogs("Not copied: checks: t.late (it uses the order of an enumeration)\n");
    source.execute(
        "ALTER TYPE state ADD VALUE 'sent' BEFORE 'paid'", "INSERT INTO t VALUES ('sent')");
    assertFalse(proven("sync").log.contains("lacks it"));
    db.execute("INSERT INTO t (s) VALUES ('new')");
    assertEquals(2, db.count("t WHERE `open`"));
    assertRefused("INSERT INTO t (s) VALUES ('paid')");
  }

  @Test
  void aCheckThatWouldFailEveryInsertIsLeftOut() throws Exception {
    assumeMatrixOne();
    mysql(
        "SET sql_mode = ''",
        "CREATE TABLE t (n INT, CONSTRAINT odd CHECK (n <> 'none'), CONSTRAINT small CHECK (n < 9))",
        "INSERT INTO t VALUES (1)");
    proven("migrate").assertLogs("t.odd (the server refuses it");
    assertRefused("INSERT INTO t VALUES (9)");
  }
}
