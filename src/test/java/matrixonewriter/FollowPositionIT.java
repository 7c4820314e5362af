package matrixonewriter;

import static matrixonewriter.testing.SourceDb.Kind.MYSQL;
import static matrixonewriter.testing.SourceDb.Kind.POSTGRESQL;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import matrixonewriter.testing.Commands;
import matrixonewriter.testing.Db;
import matrixonewriter.testing.Folders;
import matrixonewriter.testing.FollowTest;
import matrixonewriter.testing.Installation;
import matrixonewriter.testing.Outcome;
import matrixonewriter.testing.SourceDb;
import matrixonewriter.testing.SourceRelay;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** follow skips nothing, whatever becomes of the log, and does the source no harm. */
class FollowPositionIT extends FollowTest {
  private static final String COMPARING = "Comparing the copy with its source, since ";

  private void followed(SourceDb.Kind kind) throws Exception {
    source(kind, PAIRS, fill("t", "n, 'a'", 100));
    assertFalse(catchUp().log.contains(COMPARING));
  }

  private void purge() throws Exception {
    source.execute("FLUSH BINARY LOGS");
    String last =
        Db.rows(source.connection, "SHOW BINARY LOGS").getLast().replaceFirst("\\|.*", "");
    // A reader that has gone holds its file until the server notices.
    await(() -> {
      assertDoesNotThrow(() -> source.execute("PURGE BINARY LOGS TO '" + last + "'"));
      return Db.rows(source.connection, "SHOW BINARY LOGS").size() == 1;
    });
  }

  private void pretendAnotherServer() {
    db.execute("UPDATE datax_follow SET log_position = REPLACE(log_position, ' on ', ' on 9')");
  }

  @ParameterizedTest
  @EnumSource
  void aLogThatIsGoneIsMadeUpForByComparing(SourceDb.Kind kind) throws Exception {
    followed(kind);
    source.execute("DELETE FROM t WHERE id = 1", "UPDATE t SET v = 'b' WHERE id = 2");
    if (isMysql()) {
      purge();
    } else {
      source.execute(
          "SELECT pg_replication_slot_advance(slot_name, pg_current_wal_lsn()) FROM pg_replication_slots WHERE database = current_database()");
    }
    catchUp()
        .assertLogs(COMPARING)
        .assertLogs(isMysql() ? "has been purged" : "no longer holds the log")
        .assertLogs(" 2 rows changed");
  }

  @ParameterizedTest
  @EnumSource
  void anotherServerDoesNotEmptyTheCopyUnasked(SourceDb.Kind kind) throws Exception {
    followed(kind);
    db.execute(
        "UPDATE datax_follow SET log_position = SUBSTRING_INDEX(log_position, ' after ', 1)");
    pretendAnotherServer();
    source.execute("DELETE FROM t");
    command("follow", "--until-caught-up")
        .assertFails("status 1")
        .assertLogs("belongs to another server")
        .assertLogs("--allow-empty");
    assertEquals(100, db.count("t"));
    catchUp("--allow-empty");
  }

  @Test
  void gtidsLeadOnAfterAFailoverAndAnIdlePurge() throws Exception {
    source(MYSQL, PAIRS);
    boolean mariadb = source.text("SELECT version()").contains("MariaDB");
    List<String> modes =
        mariadb ? List.of() : List.of("OFF", "OFF_PERMISSIVE", "ON_PERMISSIVE", "ON");
    try {
      for (String mode : modes) {
        source.execute(
            "SET GLOBAL enforce_gtid_consistency = ON", "SET GLOBAL gtid_mode = " + mode);
      }
      source.execute("INSERT INTO t VALUES (0, '')");
      catchUp().assertLogs(" after ");
      purge();
      source.execute("INSERT INTO t VALUES (1, '')");
      assertFalse(catchUp().log.contains(COMPARING));
      pretendAnotherServer();
      source.execute("INSERT INTO t VALUES (2, '')");
      assertFalse(catchUp().log.contains(COMPARING));
      source.execute("INSERT INTO t VALUES (3, '')");
      purge();
      catchUp().assertLogs(COMPARING);
    } finally {
      for (String mode : modes.reversed()) {
        source.execute(
            "SET GLOBAL gtid_mode = "
                + mode
                + (mode.equals("OFF") ? ", GLOBAL enforce_gtid_consistency = OFF" : ""));
      }
    }
  }

  /** A commit that waits for a replica is in the log, and no snapshot sees it. */
  @ParameterizedTest
  @EnumSource
  void aCommitThatShowsLateIsNotPassed(SourceDb.Kind kind) throws Exception {
    source(kind, PAIRS);
    assumeTrue(!isMysql() || isMysql8(), "the plugin's name is that of MySQL 8");
    follow();
    try (Connection other = source.connect()) {
      source.execute(
          isMysql()
              ? new String[] {
                "INSTALL PLUGIN rpl_semi_sync_source SONAME 'semisync_source.so'",
                "SET GLOBAL rpl_semi_sync_source_timeout = 60000, GLOBAL rpl_semi_sync_source_enabled = 1"
              }
              : new String[] {
                "ALTER SYSTEM SET synchronous_standby_names = 'absent'",
                "SELECT pg_reload_conf()",
                "SELECT pg_sleep(0.5)"
              });
      FutureTask<Boolean> commit =
          new FutureTask<>(
              () -> other.createStatement().execute("INSERT INTO t VALUES (1, 'late')"));
      try {
        new Thread(commit).start();
        Thread.sleep(3000);
        assertFalse(commit.isDone());
      } finally {
        source.execute(
            isMysql()
                ? new String[] {
                  "SET GLOBAL rpl_semi_sync_source_enabled = 0",
                  "UNINSTALL PLUGIN rpl_semi_sync_source"
                }
                : new String[] {
                  "ALTER SYSTEM RESET synchronous_standby_names", "SELECT pg_reload_conf()"
                });
      }
      commit.get();
    }
    awaitCopy("1|late", "SELECT * FROM t");
  }

  @ParameterizedTest
  @EnumSource
  void itStartsFromACopyOfMigrateAndSurvivesASync(SourceDb.Kind kind) throws Exception {
    source(kind, PAIRS, fill("t", "n, 'a'", 100));
    command("migrate").assertOk(0);
    source.execute("DELETE FROM t WHERE id = 1");
    catchUp().assertLogs(COMPARING + "there is no position yet");
    source.execute("DELETE FROM t WHERE id = 2");
    command("migrate").assertOk(0).assertLogs("skipped");
    command("sync").assertOk(0);
    source.execute("DELETE FROM t WHERE id = 3");
    Process first = follow();
    command("sync").assertFails("status 2").assertLogs("stop it first");
    Path firstLog = log;
    follow();
    assertEquals(1, first.waitFor());
    assertTrue(Folders.read(firstLog).contains("taken the copy over"));
    source.execute("DELETE FROM t WHERE id = 4");
    awaitCopy("96", "SELECT COUNT(*) FROM t");
  }

  @Test
  void aRowOfAnotherSessionThatIsInTheWayIsRemoved() throws Exception {
    source(
        MYSQL,
        "CREATE TABLE t (id INT PRIMARY KEY, code INT UNIQUE)",
        "INSERT INTO t VALUES (0, 0)");
    follow();
    db.execute("INSERT INTO t VALUES (9, 1)");
    source.execute("INSERT INTO t VALUES (1, 1)");
    awaitCopy("0|0 1|1", "SELECT * FROM t ORDER BY id");
  }

  @Test
  void eachMissingSettingOfMysqlComesWithItsCure() throws Exception {
    source(MYSQL, PAIRS, "CREATE VIEW w AS SELECT id FROM t");
    source.execute(
        "REVOKE REPLICATION SLAVE, REPLICATION CLIENT ON *.* FROM reader",
        "SET GLOBAL binlog_format = MIXED");
    try {
      command("follow", "--tables", "t,w")
          .assertFails("status 2")
          .assertLogs("the view w has no log")
          .assertLogs("SET GLOBAL binlog_format = 'ROW'")
          .assertLogs("GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO 'reader'@'%'");
    } finally {
      source.execute("SET GLOBAL binlog_format = 'ROW'");
    }
    source.execute("GRANT REPLICATION CLIENT ON *.* TO reader");
    command("follow", "--dry-run").assertFails("status 2").assertLogs("GRANT REPLICATION SLAVE");
    assertEquals("", db.text("SHOW TABLES"));
  }

  @Test
  void postgresqlNeedsOnlySelectAndReplication() throws Exception {
    source(POSTGRESQL, PAIRS, "CREATE UNLOGGED TABLE quick (id int)");
    String user = source.name;
    source.execute(
        "CREATE ROLE " + user + " LOGIN PASSWORD '" + SourceDb.PASSWORD + "'",
        "GRANT SELECT ON t, quick TO " + user);
    ProcessBuilder command = Installation.command("follow", source, db, "--until-caught-up");
    Collections.replaceAll(command.command(), SourceDb.USER, user);
    Commands.run(command)
        .assertFails("status 2")
        .assertLogs("ALTER ROLE " + user + " REPLICATION")
        .assertLogs("ALTER TABLE public.quick SET LOGGED");
    assertEquals("0", slots());
    source.execute("ALTER ROLE " + user + " REPLICATION", "ALTER TABLE quick SET LOGGED");
    Commands.run(command).assertOk(0).assertLogs("The source keeps its WAL");
    source.execute("SET synchronous_commit = off", "INSERT INTO t VALUES (1, 'a')");
    Commands.run(command).assertOk(0);
    assertEquals("1|a", table());
  }

  @Test
  void anIdleDatabaseHoldsNoWalAndReleaseLetsTheSlotGo() throws Exception {
    source(POSTGRESQL, PAIRS);
    Process follow = follow();
    try (SourceDb busy = new SourceDb(POSTGRESQL, PAIRS, fill("t", "n, 'a'", 10_000))) {
      String query =
          "SELECT 1 FROM pg_replication_slots WHERE database = current_database() AND confirmed_flush_lsn >= '"
              + busy.text("SELECT pg_current_wal_lsn()")
              + "'";
      await(() -> !Db.rows(source.connection, query).isEmpty());
    }
    assertEquals(
        1,
        db.count(
            "datax_follow WHERE state = 'following' AND lag_seconds IS NOT NULL AND as_of IS NOT NULL"));
    command("release").assertOk(0);
    assertEquals("1 0", follow.waitFor() + " " + slots(), this::output);
    source.execute("INSERT INTO t VALUES (1, 'a')");
    catchUp().assertLogs(COMPARING);
  }

  @Test
  void itWritesNothingToTheBinlog() throws Exception {
    source(MYSQL, PAIRS, "INSERT INTO t VALUES (1, 'a')");
    String before = source.text("SHOW BINARY LOGS");
    catchUp();
    proven("cutover");
    assertEquals(before, source.text("SHOW BINARY LOGS"));
  }

  @Test
  void aRoundMayOutlastTheServersPatienceWithTheStream() throws Exception {
    source(POSTGRESQL, PAIRS, "INSERT INTO t VALUES (1, 'a')");
    catchUp();
    source.execute(
        "ALTER DATABASE " + source.name + " SET wal_sender_timeout = '1s'", "UPDATE t SET v = 'b'");
    AtomicInteger delays = new AtomicInteger();
    try (SourceRelay slow =
        new SourceRelay(
            source,
            (_, chunk, toServer) -> {
              if (toServer && chunk.contains(" IN ((1))")) {
                delays.incrementAndGet();
                Thread.sleep(2500);
              }
            })) {
      moveSourceBehind(slow);
      Outcome outcome =
          Commands.run(through(slow.url(), null, "follow", "--until-caught-up")).assertOk(0);
      assertFalse(outcome.log.contains("Going on"), outcome::toString);
    }
    assertEquals(1, delays.get());
    assertEquals("1|b", table());
  }

  @Test
  void aStreamThatCannotBeOpenedAgainAtOnceEndsNothing() throws Exception {
    source(POSTGRESQL, PAIRS, "INSERT INTO t VALUES (1, 'a')");
    catchUp();
    source.execute(
        "ALTER DATABASE " + source.name + " SET wal_sender_timeout = '1s'", "UPDATE t SET v = 'b'");
    AtomicInteger streams = new AtomicInteger();
    try (SourceRelay slow =
        new SourceRelay(
            source,
            (_, chunk, toServer) -> {
              if (toServer && chunk.contains(" IN ((1))")) {
                Thread.sleep(2500);
                source.execute("INSERT INTO t VALUES (2, 'c') ON CONFLICT DO NOTHING");
              } else if (chunk.contains("START_REPLICATION") && streams.incrementAndGet() == 2) {
                throw new IOException("the relay drops this connection");
              }
            })) {
      moveSourceBehind(slow);
      Commands.run(through(slow.url(), null, "follow", "--until-caught-up")).assertOk(0);
    }
    assertEquals(3, streams.get());
    assertEquals("b", db.text("SELECT v FROM t WHERE id = 1"));
  }

  @ParameterizedTest
  @EnumSource
  void aTableThatStaysLockedIsAwaited(SourceDb.Kind kind) throws Exception {
    source(kind, PAIRS);
    Process follow = follow("--source-timeout", "1");
    source.execute("INSERT INTO t VALUES (1, 'a')");
    awaitCopy("1|a", "SELECT * FROM t");
    try (Connection other = source.connect();
        Statement statement = other.createStatement()) {
      // Until the lock is taken before a round has read the row.
      for (int id = 2; !output().contains("locked"); id++) {
        statement.execute(isMysql() ? "UNLOCK TABLES" : "ROLLBACK");
        statement.execute("INSERT INTO t VALUES (" + id + ", 'b')");
        statement.execute(isMysql() ? "LOCK TABLES t WRITE" : "BEGIN; LOCK TABLE t");
        follow.waitFor(8, TimeUnit.SECONDS);
      }
    }
    awaitCopy(source.text("SELECT COUNT(*) FROM t"), "SELECT COUNT(*) FROM t");
  }

  @Test
  void aSignalIsRecorded() throws Exception {
    source(MYSQL, PAIRS);
    Path jobs = Folders.scratch();
    Path report = jobs.resolve("report");
    Process follow = follow("--report", report.toString(), "--write-jobs", jobs.toString());
    follow.destroy();
    follow.waitFor();
    assertTrue(Folders.read(report).contains("\"stopped\""));
    assertTrue(Folders.read(jobs.resolve("t.json")).contains("mysqlreader"));
    assertEquals("stopped", db.text("SELECT state FROM datax_follow"));
  }

  @Test
  void itGoesOnAfterTheTargetRestarts() throws Exception {
    String restart = System.getenv("MATRIXONE_RESTART");
    assumeTrue(restart != null, "set MATRIXONE_RESTART");
    source(MYSQL, "CREATE TABLE t (n INT NOT NULL)");
    follow();
    FutureTask<Outcome> restarted = inBackground(new ProcessBuilder("sh", "-c", restart));
    int rows = 0;
    for (; !restarted.isDone(); Thread.sleep(100)) {
      source.execute("INSERT INTO t VALUES (" + rows++ + ")");
    }
    db.reconnect();
    awaitCopy(rows + "|" + rows, "SELECT COUNT(*), COUNT(DISTINCT n) FROM t");
  }
}
