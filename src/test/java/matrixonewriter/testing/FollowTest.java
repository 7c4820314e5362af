package matrixonewriter.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** For tests of a source whose log is read. */
@Timeout(240)
public abstract class FollowTest extends SourceTest {
  private static final String STRAY = "stray";

  private final List<Process> started = new ArrayList<>();

  /** The output of the last {@link #follow}. */
  protected Path log;

  @Override
  protected void source(SourceDb.Kind kind, String... statements) throws Exception {
    super.source(kind, statements);
    source.grantLog();
  }

  @AfterEach
  protected void killAll() throws InterruptedException {
    for (Process process : started) {
      process.destroyForcibly().waitFor();
    }
  }

  /** Runs follow until it has caught up with no mishap, and finds the copy equal. */
  protected Outcome catchUp(String... more) throws Exception {
    Outcome outcome =
        proven(
            "follow",
            Stream.concat(Stream.of("--until-caught-up"), Stream.of(more)).toArray(String[]::new));
    assertFalse(outcome.log.contains("Going on from"), outcome::toString);
    return outcome;
  }

  /** Starts follow, and returns after its first round. */
  protected Process follow(String... more) throws IOException {
    Process process = launch(Installation.command("follow", source, db, more));
    await(() -> {
      assertTrue(process.isAlive(), this::output);
      return output().contains(" lag ");
    });
    return process;
  }

  protected Process launch(ProcessBuilder command) throws IOException {
    log = Folders.scratch().resolve("log");
    started.add(command.redirectErrorStream(true).redirectOutput(log.toFile()).start());
    return started.getLast();
  }

  protected String output() {
    try {
      return Folders.read(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until the query, whose table may not be there yet, gives this. */
  protected void awaitCopy(String expected, String query) {
    await(() -> {
      assertTrue(started.getLast().isAlive(), this::output);
      try {
        return db.text(query).equals(expected);
      } catch (IllegalStateException e) {
        return false;
      }
    });
  }

  protected boolean isMysql() {
    return source.kind == SourceDb.Kind.MYSQL;
  }

  /** Whether the source is MySQL 8 itself, and not the server at SOURCE_MYSQL_PORT. */
  protected boolean isMysql8() throws SQLException {
    return isMysql() && source.text("SELECT version()").startsWith("8.");
  }

  protected String slots() throws SQLException {
    return source.text(
        "SELECT COUNT(*) FROM pg_replication_slots WHERE database = current_database()");
  }

  /**
   * Catches up, and shows that the log alone did it: a comparison would mend the row 'still' that
   * this spoils in each table.
   */
  protected void catchUpByKeys(String... tables) throws Exception {
    for (String table : tables) {
      db.execute("UPDATE " + table + " SET v = '" + STRAY + "' WHERE v = 'still'");
    }
    Outcome outcome = command("follow", "--until-caught-up").assertOk(0);
    for (String table : tables) {
      assertEquals(
          1,
          db.count(table + " WHERE v = '" + STRAY + "'"),
          () -> table + " was compared: " + outcome);
      db.execute("UPDATE " + table + " SET v = 'still' WHERE v = '" + STRAY + "'");
    }
    command("verify").assertOk(0);
  }
}
