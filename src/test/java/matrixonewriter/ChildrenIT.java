package matrixonewriter;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import matrixonewriter.testing.DatabaseTest;
import matrixonewriter.testing.TestHost;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A row whose key is there before and after keeps its children. Only one that really goes does not.
 */
class ChildrenIT extends DatabaseTest {

  private void createChild(String rule) {
    db.execute(
        "CREATE TABLE child (id INT PRIMARY KEY, t INT, FOREIGN KEY (t) REFERENCES t (id) ON DELETE "
            + rule
            + ")",
        "INSERT INTO child VALUES (10, 1), (20, 2)");
  }

  private String both() {
    return table() + " / " + db.text("SELECT * FROM child ORDER BY id");
  }

  @ParameterizedTest
  @CsvSource({"CASCADE,10|1", "SET NULL,10|1 20|<null>"})
  void anOverwriteAppliesTheRuleOnlyToRowsThatGo(String rule, String children) {
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9), unlisted INT DEFAULT 7)",
        "INSERT INTO t VALUES (1, 'old', 0), (2, 'old', 0)");
    createChild(rule);
    db.job()
        .with("publish", "overwrite", "column", asList("id", "v"))
        .run(row(1, "new"), row(3, "new"))
        .assertOk(0);
    assertEquals("1|new|7 3|new|7 / " + children, both());
  }

  @Test
  void anOverwriteThatARuleForbidsChangesNothing() {
    db.execute(PAIRS, "INSERT INTO t VALUES (1, 'old'), (2, 'old')");
    createChild("RESTRICT");
    db.job().with("publish", "overwrite").run(pairs(1, 2)).assertFails("nothing was published");
    assertEquals("1|old 2|old / 10|1 20|2", both());
    db.job().with("publish", "overwrite").run(pairs(1, 4)).assertOk(0);
    assertEquals("1|v1 2|v2 3|v3 / 10|1 20|2", both());
  }

  @Test
  void anOverwriteMaySwapUniqueValues() {
    assumeMatrixOne();
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, v VARCHAR(9) UNIQUE)",
        "INSERT INTO t VALUES (1, 'a'), (2, 'b')");
    createChild("CASCADE");
    db.job().with("publish", "overwrite").run(row(1, "b"), row(2, "a")).assertOk(0);
    assertEquals("1|b 2|a / 10|1 20|2", both());
  }

  @ParameterizedTest
  @CsvSource({"overwrite,insert,auto", "append,replace,auto", ",replace,load", ",replace,insert"})
  void aRowThatIsFoundByABusinessKeyKeepsItsGeneratedId(
      String publish, String mode, String method) {
    db.execute(
        "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, code VARCHAR(9) UNIQUE, v INT, unlisted INT DEFAULT 7)",
        "INSERT INTO t VALUES (1, 'a', 0, 0), (2, 'b', 0, 0)");
    createChild("CASCADE");
    TestHost job = db.job().with("publish", publish, "writeMode", mode, "loadMethod", method);
    job.with("column", asList("code", "v")).run(row("a", 1), row("b", 2)).assertOk(0);
    assertEquals("1|a|1|7 2|b|2|7 / 10|1 20|2", both());
    job.with("column", asList("id", "code", "v"))
        .run(row(null, "a", 3), row(2, "c", 4))
        .assertOk(0);
    assertEquals("1|a|3|7 2|c|4|7 / 10|1 20|2", both());
  }

  @ParameterizedTest
  @CsvSource({",load", ",insert", "append,auto"})
  void aReplaceRemovesTheOtherRowThatHoldsItsKey(String publish, String method) {
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, v INT UNIQUE)", "INSERT INTO t VALUES (1, 5), (2, 6)");
    createChild("CASCADE");
    db.job()
        .with("writeMode", "replace", "publish", publish, "loadMethod", method)
        .run(row(1, 6))
        .assertOk(0);
    assertEquals("1|6 / 10|1", both());
  }

  @Test
  void anOverwriteMovesRowsBetweenParentsInTheirOwnTable() {
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, boss INT, FOREIGN KEY (boss) REFERENCES t (id) ON DELETE CASCADE)",
        "INSERT INTO t VALUES (1, NULL)",
        "INSERT INTO t VALUES (2, 1)");
    createChild("CASCADE");
    db.job().with("publish", "overwrite").run(row(3, null), row(2, 3)).assertOk(0);
    assertEquals("2|3 3|<null> / 20|2", both());
  }

  @Test
  void aParentAndItsChildArePublishedTogether() {
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, t INT)", "INSERT INTO t VALUES (1, 0), (2, 0)");
    createChild("RESTRICT");
    db.jobInto("child", "t")
        .with("publish", "overwrite")
        .runTasks(asList(singletonList(row(30, 3)), singletonList(row(3, 9))))
        .assertOk(0);
    assertEquals("3|9 / 30|3", both());
  }

  @Test
  void anOverwriteOfATreeKeepsItsUniqueKeyBesideNulls() {
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, boss INT, day DATE, UNIQUE KEY (day), FOREIGN KEY (boss) REFERENCES t (id))",
        "INSERT INTO t VALUES (1, NULL, NULL)",
        "INSERT INTO t VALUES (2, 1, NULL)");
    createChild("CASCADE");
    db.job()
        .with("publish", "overwrite")
        .run(row(1, null, null), row(2, 1, null), row(3, 1, "2022-03-21"), row(4, 1, null))
        .assertOk(0);
    assertEquals("3", db.text("SELECT id FROM t WHERE day = '2022-03-21'"));
    db.job().run(row(5, 1, "2022-03-21")).assertOk(1);
  }

  @Test
  void aPublishedRowMayComeWithAParentThatHasANullKey() {
    assumeTrue(db.server.hasNewerTableFeatures(), "must insert such rows apart");
    db.execute(
        "CREATE TABLE t (id INT PRIMARY KEY, boss INT, day DATE, UNIQUE KEY (day), FOREIGN KEY (boss) REFERENCES t (id))");
    db.execute("CREATE TABLE child (t INT, FOREIGN KEY (t) REFERENCES t (id))");
    db.job()
        .with("publish", "overwrite")
        .run(row(1, null, null), row(2, 1, "2022-03-21"), row(3, 1, null))
        .assertOk(0);
    assertEquals("2", db.text("SELECT id FROM t WHERE day = '2022-03-21'"));
    db.job().run(row(4, 1, "2022-03-21")).assertOk(1);
  }
}
