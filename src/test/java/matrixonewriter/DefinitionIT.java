package matrixonewriter;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import matrixonewriter.server.Trait;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a copy gets besides its rows, so that an application can run on it. */
class DefinitionIT extends SourceTest {
  private long nextId() {
    db.execute("INSERT INTO t (v) VALUES (-1)");
    long id = Long.parseLong(db.text("SELECT MAX(id) FROM t"));
    db.execute("DELETE FROM t WHERE v = -1");
    return id;
  }

  @ParameterizedTest
  @EnumSource(SourceDb.Kind.class)
  void noIdIsGivenOutTwice(SourceDb.Kind kind) throws Exception {
    boolean mysql = kind == SourceDb.Kind.MYSQL;
    String next =
        mysql ? "ALTER TABLE t AUTO_INCREMENT = %d" : "ALTER SEQUENCE t_id_seq RESTART WITH %d";
    source(
        kind,
        "CREATE TABLE t (ID "
            + (mysql ? "INT AUTO_INCREMENT" : "serial")
            + " PRIMARY KEY, v INT NOT NULL, CHECK (v IS NOT NULL))",
        "INSERT INTO t (v) VALUES (1)",
        next.formatted(500));
    proven("migrate");
    assertEquals(500, nextId(), 20_000);
    assertTrue(nextId() > 500);
    source.execute(next.formatted(900_000));
    assertFalse(proven("sync").log.contains("generated ids"));
    assertTrue(nextId() >= 900_000);
  }

  @Test
  void aCounterBeyondASignedNumberHoldsUpNoOther() throws Exception {
    mysql(
        "CREATE TABLE huge (id BIGINT UNSIGNED AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT = 18446744073709000000",
        "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, v INT)");
    proven("migrate");
    source.execute("ALTER TABLE t AUTO_INCREMENT = 900000");
    proven("sync");
    assertTrue(nextId() >= 900_000);
    db.execute("INSERT INTO huge VALUES (NULL)");
    assertTrue(db.text("SELECT id FROM huge").startsWith("18446744073709"));
  }

  @Test
  void aSecondSequenceNumbersItsColumnToo() throws Exception {
    assumeTrue(targetHas(Trait.NUMBERS_ANY_COLUMN));
    postgresql(
        "CREATE SEQUENCE invoices START 70000",
        "CREATE SEQUENCE tickets",
        "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, invoice bigint NOT NULL DEFAULT nextval('invoices'), v int)",
        "INSERT INTO t (v) VALUES (1), (2); DELETE FROM t WHERE v = 2");
    proven("migrate").assertLogs("Not copied: sequences: tickets");
    db.execute("INSERT INTO t (v) VALUES (3)");
    assertEquals(1, db.count("t WHERE v = 3 AND id > 2 AND invoice > 70001"));
  }

  @Test
  void mysqlsRulesArrive() throws Exception {
    assumeTrue(targetHas(Trait.COMPUTES_RULES));
    mysql(
        """
        CREATE TABLE t (id INT PRIMARY KEY, qty INT CHECK (qty > 0), twice INT AS (qty * 2) STORED,
          label VARCHAR(30) AS (CONCAT('it''s \\\\ 笔 ', qty)) VIRTUAL, tag CHAR(36) NOT NULL DEFAULT (UUID()), due DATE DEFAULT (CURRENT_DATE + INTERVAL 1 DAY),
          memo TEXT DEFAULT ('a`b'), state ENUM('new', 'paid'), note TEXT, KEY (state, id), FULLTEXT KEY (note))\
        """,
        "CREATE VIEW big AS SELECT id, twice FROM t WHERE qty > 5",
        "CREATE VIEW a_count AS SELECT COUNT(*) AS `how many` FROM big",
        "INSERT INTO t (id, qty, note) VALUES (1, 9, 'red shirt')",
        "GRANT SHOW VIEW ON " + "*.* TO " + SourceDb.USER);
    Outcome outcome = proven("migrate");
    assertFalse(
        outcome.log.matches("(?s).*Not copied: (views|defaults|checks|indexes|the expr).*"),
        outcome::toString);
    db.execute("INSERT INTO t (id, qty) VALUES (2, 3)");
    assertEquals(
        "6|it's \\ 笔 3|36|1|a`b",
        db.text(
            "SELECT twice, label, LENGTH(tag), DATEDIFF(due, CURRENT_DATE), memo FROM t WHERE id = 2"));
    assertEquals(
        "1|18 1", db.text("SELECT * FROM big") + " " + db.text("SELECT `how many` FROM a_count"));
    assertEquals("1", db.text("SELECT id FROM t WHERE MATCH (note) AGAINST ('shirt')"));
    assertRefused("INSERT INTO t (id, qty) VALUES (3, 0)");
    assertRefused("INSERT INTO t (id, state) VALUES (3, 'lost')");
    source.execute(
        "UPDATE t SET qty = 7",
        "CREATE OR REPLACE VIEW big AS SELECT id, twice FROM t WHERE qty > 8");
    proven("sync");
    assertEquals("0", db.text("SELECT * FROM a_count"));
  }

  @Test
  void postgresqlsRulesArrive() throws Exception {
    postgresql(
        "CREATE DOMAIN amount AS numeric(9,2) NOT NULL DEFAULT 1 CHECK (VALUE >= 0)",
        "CREATE DOMAIN price AS amount CHECK (VALUE < 100)",
        """
        CREATE TABLE t (id int PRIMARY KEY, token uuid NOT NULL DEFAULT gen_random_uuid(), price price, qty int DEFAULT 2 + 3,
          half int GENERATED ALWAYS AS (qty / 2) STORED, mail text CHECK (mail LIKE '%@%'), "State" varchar(9) CHECK ("State" IN ('new', 'it''s')),
          expires timestamptz DEFAULT now() + interval '30 days')\
        """,
        "CREATE INDEX by_mail ON t (mail)",
        "CREATE VIEW totals AS SELECT \"State\", sum(price * qty) AS total, count(*) FROM t WHERE mail IS NOT NULL GROUP BY 1",
        "INSERT INTO t (id, mail, \"State\", qty) VALUES (1, 'a@b', 'it''s', -7)");
    Outcome outcome = proven("migrate");
    db.execute("INSERT INTO t (id) VALUES (2)");
    assertEquals(
        "1.00|5",
        db.text("SELECT price, qty FROM t WHERE id = 2 AND token IS NOT NULL AND expires > NOW()"));
    assertEquals("it's|-7.00|1", db.text("SELECT * FROM totals"));
    assertRefused("INSERT INTO t (id, price) VALUES (3, NULL)");
    assertEquals(
        db.server.isMatrixOne(),
        db.text("SHOW CREATE TABLE t").contains("by_mail"),
        outcome::toString);
    if (!targetHas(Trait.COMPUTES_RULES)) {
      outcome
          .assertLogs("t.t_mail_check")
          .assertLogs("t.half (this server has no generated columns)");
      return;
    }
    assertEquals("-3 2", db.text("SELECT half FROM t ORDER BY id"));
    for (String broken :
        asList(
            "price) VALUES (3, -1",
            "price) VALUES (3, 100",
            "mail) VALUES (3, 'a'",
            "State) VALUES (3, 'old'")) {
      assertRefused("INSERT INTO t (id, " + broken + ")");
    }
  }

  @Test
  void whatTheServerRefusesIsNamedByTheDryRunToo() throws Exception {
    assumeMatrixOne();
    mysql(
        "CREATE TABLE t (a INT, b INT DEFAULT (a + 1), c INT DEFAULT (1 + 1), note TEXT, FULLTEXT KEY words (note))",
        "CREATE VIEW odd AS SELECT BIN_TO_UUID(WEIGHT_STRING(note)) AS w FROM t",
        "CREATE VIEW plain AS SELECT a FROM t",
        "GRANT SHOW VIEW ON *.* TO " + SourceDb.USER);
    for (String[] options : new String[][] {{"--dry-run"}, {}}) {
      assertEquals("", db.text("SHOW TABLES"));
      Outcome outcome =
          command("migrate", options)
              .assertOk(0)
              .assertLogs("defaults: t.b (the server refuses it")
              .assertLogs("indexes: t.words (the server refuses it")
              .assertLogs("Not copied: views: odd (");
      assertFalse(
          outcome.log.contains("t.c") || outcome.log.contains("plain ("), outcome::toString);
    }
    assertEquals("plain t", copiedTables());
  }

  @Test
  void foreignKeysBetweenUnlikeTypesHold() throws Exception {
    postgresql(
        "CREATE TABLE p (code char(2) PRIMARY KEY, n numeric(12,2) UNIQUE, small smallint UNIQUE)",
        "CREATE TABLE c (code varchar(9) REFERENCES p, n int REFERENCES p (n), big bigint REFERENCES p (small))",
        "INSERT INTO p VALUES ('SE', 1, 2); INSERT INTO c VALUES ('SE', 1, 2)");
    assertFalse(proven("migrate").log.contains("foreign keys"));
    db.execute("INSERT INTO c VALUES ('SE', 1, 2)");
    for (String orphan : asList("'NO', 1, 2", "'SE', 2, 2", "'SE', 1, 3")) {
      assertRefused("INSERT INTO c VALUES (" + orphan + ")");
    }
  }

  @Test
  void aForeignKeyThatCannotHoldFailsNoRun() throws Exception {
    mysql(
        "SET restrict_fk_on_non_standard_key = OFF",
        "CREATE TABLE p (code CHAR(2) PRIMARY KEY, n INT, id INT UNIQUE, KEY (n))",
        "CREATE TABLE c (land CHAR(2), n INT, p INT, CONSTRAINT blind FOREIGN KEY (land) REFERENCES p (code),"
            + " CONSTRAINT loose FOREIGN KEY (n) REFERENCES p (n), CONSTRAINT unchecked FOREIGN KEY (p) REFERENCES p (id))",
        "INSERT INTO p VALUES ('SE', 1, 1)",
        "SET foreign_key_checks = 0",
        "INSERT INTO c VALUES ('se', 1, 9)");
    for (String verb : asList("migrate", "migrate", "sync")) {
      command(verb)
          .assertOk(0)
          .assertLogs("c.blind (1 rows of land have no parent in p once case counts)")
          .assertLogs("c.loose (it points at columns of p that are not unique)")
          .assertLogs("c.unchecked (")
          .assertLogs("since case counts: p(code)")
          .assertLogs("since case counts: c(land)")
          .assertLogs("any triggers or events; to list them, grant TRIGGER, EVENT");
    }
  }

  @Test
  void keysOfPartitionsBecomeTheTables() throws Exception {
    postgresql(
        "CREATE TABLE p (id int PRIMARY KEY); INSERT INTO p VALUES (1)",
        "CREATE TABLE t (id int NOT NULL, n int, p int) PARTITION BY RANGE (id)",
        "CREATE TABLE low PARTITION OF t (PRIMARY KEY (id), UNIQUE (n), FOREIGN KEY (p) REFERENCES p) FOR VALUES FROM (0) TO (9)",
        "CREATE TABLE high PARTITION OF t (PRIMARY KEY (id), UNIQUE (n), FOREIGN KEY (p) REFERENCES p) DEFAULT",
        "INSERT INTO t VALUES (1, 1, 1), (10, 1, 1)");
    proven("migrate").assertLogs("t.high_n_key (it holds only within a partition)");
    assertRefused("INSERT INTO t VALUES (1, 2, 1)");
    assertRefused("INSERT INTO t VALUES (2, 2, 9)");
  }

  @Test
  void anIndexCostsNoLongValue() throws Exception {
    postgresql(
        "CREATE TABLE t (v text); CREATE INDEX by_v ON t (v); INSERT INTO t VALUES (repeat('x', 100000))");
    proven("migrate").assertLogs("indexes: t.by_v");
  }

  @Test
  void theLeftoversAreTheSourcesOwnDdl(@TempDir Path folder) throws Exception {
    postgresql(
        "CREATE EXTENSION citext",
        "CREATE TABLE p (id int PRIMARY KEY)",
        "CREATE TABLE t (mail citext UNIQUE, nick text, tags int[] DEFAULT '{}', p int, CONSTRAINT few CHECK (cardinality(tags) < 9))",
        "CREATE UNIQUE INDEX one_nick ON t (lower(nick))",
        "ALTER TABLE t ADD CONSTRAINT later FOREIGN KEY (p) REFERENCES p NOT VALID",
        "CREATE FUNCTION touch() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END'",
        "CREATE TRIGGER touched BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION touch()",
        "CREATE POLICY mine ON t USING (p > 0)",
        "CREATE SEQUENCE tickets",
        "CREATE MATERIALIZED VIEW frozen AS SELECT p FROM t");
    Path file = folder.resolve("rest.sql");
    Outcome outcome =
        command("migrate", "--dry-run", "--leftovers", file.toString())
            .assertOk(0)
            .assertLogs("Not copied: routines: touch\n")
            .assertLogs("since case counts: t(mail)")
            .assertLogs("t.later (NOT VALID");
    assertTrue(
        outcome
            .log
            .lines()
            .filter(line -> line.contains("Not copied"))
            .allMatch(line -> line.startsWith("-- ")),
        outcome::toString);
    source.execute(
        "DROP MATERIALIZED VIEW frozen; DROP SEQUENCE tickets; DROP POLICY mine ON t; DROP TRIGGER touched ON t; DROP INDEX one_nick",
        "ALTER TABLE t DROP CONSTRAINT few, DROP CONSTRAINT later, ALTER tags DROP DEFAULT",
        Folders.read(file));
    assertEquals(outcome.log, command("migrate", "--dry-run").log);
  }

  @Test
  void mysqlsLeftoversAreThoseThatTheUserMayRead(@TempDir Path folder) throws Exception {
    mysql(
        "CREATE TABLE t (v VARCHAR(9), doc JSON DEFAULT (JSON_ARRAY()), UNIQUE KEY folded ((LOWER(v))))",
        "CREATE TRIGGER touched BEFORE UPDATE ON t FOR EACH ROW SET NEW.v = 'x'");
    source.execute("GRANT TRIGGER ON " + source.name + ".* TO " + SourceDb.USER);
    Path file = folder.resolve("rest.sql");
    assertFalse(
        command("migrate", "--leftovers", file.toString())
            .assertOk(0)
            .assertLogs("triggers: t.touched")
            .log
            .contains("any triggers"));
    for (String ddl :
        asList(
            "TRIGGER `touched` BEFORE UPDATE",
            "ADD UNIQUE KEY `folded` ((lower(`v`)))",
            "MODIFY `doc` json DEFAULT (json_array())")) {
      assertTrue(Folders.read(file).contains(ddl), Folders.read(file));
    }
  }
}
