package matrixonewriter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Random expressions go through each source's catalog as views, and must give the source's values.
 */
class TranslationIT extends SourceTest {
  private static final int VIEWS = 40;

  private Random random;

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  /** Fills each N, T and C of a pattern with a number, a text and a condition. */
  private String expand(String pattern, int depth) {
    return Pattern.compile("\\b[NTC]\\b")
        .matcher(pattern)
        .replaceAll(hole ->
            Matcher.quoteReplacement(
                switch (hole.group()) {
                  case "N" ->
                      depth == 0
                          ? pick("a", "b", "3", "(-2)")
                          : expand(
                              pick(
                                  "(N + N)",
                                  "(N - N)",
                                  "(N * N)",
                                  "(N % 3)",
                                  "abs(N)",
                                  "coalesce(N, N)",
                                  "char_length(T)",
                                  "CASE WHEN C THEN N ELSE N END",
                                  source.kind == SourceDb.Kind.MYSQL ? "(N DIV 2)" : "(N / 2)"),
                              depth - 1);
                  case "T" ->
                      depth == 0
                          ? pick("s", "s", "'it''s'", "'a`\"b'")
                          : expand(
                              pick(
                                  "upper(T)",
                                  "concat(T, T)",
                                  "trim(T)",
                                  "left(T, 2)",
                                  "substring(T, 2, 2)",
                                  "replace(T, 'a', T)",
                                  "nullif(T, T)",
                                  "coalesce(T, T)"),
                              depth - 1);
                  default ->
                      depth == 0
                          ? pick("a > b", "s IS NULL")
                          : expand(
                              pick(
                                  "N < N",
                                  "N BETWEEN N AND N",
                                  "N IN (1, 3)",
                                  "N NOT IN (-7, 0)",
                                  "T LIKE 'a%'",
                                  "(C AND C)",
                                  "(C OR C)",
                                  "NOT (C)",
                                  "T <> T"),
                              depth - 1);
                }));
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void aViewGivesWhatItsSourceGives(SourceDb.Kind kind) throws Exception {
    random = new Random(Integer.getInteger("firstSeed", 0) + kind.ordinal());
    boolean mysql = kind == SourceDb.Kind.MYSQL;
    source(
        kind,
        "CREATE TABLE t (id INT PRIMARY KEY, a BIGINT, b INT, s VARCHAR(9)"
            + (mysql ? " COLLATE utf8mb4_0900_bin)" : ")"),
        "INSERT INTO t VALUES (1, -7, 2, 'abc'), (2, 3, NULL, ' a b'), (3, NULL, 0, NULL), (4, 0, 5, '笔a')");
    if (mysql) {
      source.execute(
          "GRANT SHOW VIEW ON *.* TO " + SourceDb.USER,
          "SET NAMES utf8mb4 COLLATE utf8mb4_0900_bin");
    }
    List<String> expressions = new ArrayList<>();
    for (int view = 0; view < VIEWS; view++) {
      expressions.add(
          expand(pick("N", "T", "CASE WHEN C THEN 1 ELSE 0 END"), 1 + random.nextInt(2)));
      source.execute(
          "CREATE VIEW v" + view + " AS SELECT id, " + expressions.getLast() + " AS x FROM t");
    }
    Outcome outcome = command("migrate").assertOk(0);
    assertFalse(outcome.log.contains("Not copied: views"), outcome::toString);
    for (int view = 0; view < VIEWS; view++) {
      String query = "SELECT id, x FROM v" + view + " ORDER BY id";
      assertEquals(source.text(query), db.text(query), expressions.get(view));
    }
  }
}
