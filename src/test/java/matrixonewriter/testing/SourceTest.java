package matrixonewriter.testing;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.sql.SQLException;
import java.util.Collections;
import java.util.StringJoiner;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Trait;
import org.junit.jupiter.api.AfterEach;

/** Gives each test a target database, and a source database once it asks for one. */
public abstract class SourceTest extends DatabaseTest {
  protected SourceDb source;

  protected void mysql(String... statements) throws Exception {
    source = new SourceDb(SourceDb.Kind.MYSQL, statements);
  }

  protected void postgresql(String... statements) throws Exception {
    source = new SourceDb(SourceDb.Kind.POSTGRESQL, statements);
  }

  @AfterEach
  void closeSource() throws SQLException {
    if (source != null) {
      source.close();
    }
  }

  protected Outcome command(String verb, String... more) throws Exception {
    return Installation.run(verb, source, db, more);
  }

  protected void source(SourceDb.Kind kind, String... statements) throws Exception {
    source = new SourceDb(kind, statements);
  }

  /** Runs a command that must succeed, and then finds the copy equal to the source. */
  protected Outcome proven(String verb, String... more) throws Exception {
    Outcome outcome = command(verb, more).assertOk(0);
    command("verify").assertOk(0);
    return outcome;
  }

  protected boolean targetHas(Trait trait) {
    return Dialect.of(db.server.version).has(trait);
  }

  /** The target's tables and views, without those of the commands. */
  protected String copiedTables() {
    return db.rows("SHOW TABLES").stream()
        .filter(name -> !name.matches("datax_(migration.*|follow)"))
        .sorted()
        .collect(joining(" "));
  }

  /** Starts a command whose output is not needed. */
  protected Process start(String verb, String... more) throws IOException {
    return start(Installation.command(verb, source, db, more));
  }

  /** SQL that fills a table with one row for each {@code n} below {@code count}. */
  public static String fill(String table, String values, int count) {
    String digit =
        IntStream.range(0, 10)
            .mapToObj(value -> "SELECT " + value + " AS d")
            .collect(joining(" UNION ALL ", "(", ") p"));
    StringJoiner digits = new StringJoiner(", ");
    StringJoiner number = new StringJoiner(" + ");
    for (int place = 1; place < Math.max(2, count); place *= 10) {
      digits.add(digit + place);
      number.add("p" + place + ".d * " + place);
    }
    return "INSERT INTO "
        + table
        + " SELECT "
        + values
        + " FROM (SELECT "
        + number
        + " AS n FROM "
        + digits
        + ") x WHERE n < "
        + count
        + " ORDER BY n";
  }

  /** A command whose ends are reached by these URLs. Null stands for the usual one. */
  protected ProcessBuilder through(String from, String to, String verb, String... more)
      throws IOException {
    ProcessBuilder command = Installation.command(verb, source, db, more);
    Collections.replaceAll(command.command(), source.url(), from == null ? source.url() : from);
    String usual = db.url(db.server.address);
    Collections.replaceAll(command.command(), usual, to == null ? usual : to);
    return command;
  }

  protected static FutureTask<Outcome> inBackground(ProcessBuilder command) {
    FutureTask<Outcome> outcome = new FutureTask<>(() -> Commands.run(command));
    new Thread(outcome).start();
    return outcome;
  }

  protected static Process start(ProcessBuilder command) throws IOException {
    return command
        .redirectErrorStream(true)
        .redirectOutput(Folders.scratch().resolve("log").toFile())
        .start();
  }

  /**
   * A relay that holds back the nth packet with this text, until {@code release} is counted down.
   */
  protected static Relay holding(
      int nth, String text, CountDownLatch reached, CountDownLatch release) throws IOException {
    AtomicInteger seen = new AtomicInteger();
    return new Relay(packet -> {
      if (packet.contains(text) && seen.incrementAndGet() == nth) {
        reached.countDown();
        await(() -> release.getCount() == 0);
      }
      return Relay.Fate.PASS;
    });
  }

  protected void assertRefused(String sql) {
    assertThrows(IllegalStateException.class, () -> db.execute(sql), sql);
  }

  /** Lets a copy that was made directly be reached through the relay from now on. */
  protected void moveSourceBehind(SourceRelay relay) {
    db.execute(
        "UPDATE datax_migration SET source = REPLACE(source, '%s', '%s')"
            .formatted(
                source.url().replaceFirst("[?].*", ""), relay.url().replaceFirst("[?].*", "")));
  }
}
