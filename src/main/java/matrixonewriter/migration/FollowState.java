package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Fault;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Threads;
import matrixonewriter.write.RunId;
import org.jspecify.annotations.Nullable;

/**
 * The table in the target whose one row says how far the copy has followed its source's log, which
 * run does that, and whether the copy is sealed.
 */
public final class FollowState {
  static final String TABLE = "datax_follow";

  static final String FOLLOWING = "following";
  static final String STOPPED = "stopped";
  static final String SEALED = "sealed";

  /** A run that follows shows itself this often. */
  static final long BEAT_MILLIS = 2000;

  private static final int SILENT_SECONDS = 7;
  private static final long LOOK_MILLIS = 100;

  /** Another run has taken this one's place. */
  static final class Replaced extends WriterException {
    private static final long serialVersionUID = 1L;

    Replaced() {
      super("another follow, a cutover or a release has taken the copy over");
    }
  }

  /** The row as it was read. All is empty where there is none. */
  static final class Status {
    final String state;
    final String source;
    final String logName;
    final String position;
    final String runId;

    /** Whether a cutover waits for the run. */
    final boolean cutoverAsked;

    /** Why the last run or cutover failed. */
    final String error;

    final long rounds;
    final long revisions;
    private final String seenAt;
    private final long silentSeconds;

    private Status(List<String> row) {
      state = row.get(0);
      source = row.get(1);
      logName = row.get(2);
      position = row.get(3);
      runId = row.get(4);
      cutoverAsked = row.get(5).equals("1");
      error = row.get(6);
      rounds = number(row.get(7));
      seenAt = row.get(8);
      silentSeconds = number(row.get(9));
      revisions = number(row.get(10));
    }

    private static long number(String text) {
      return text.isEmpty() ? 0 : Long.parseLong(text);
    }

    boolean mayBeRunning() {
      return state.equals(FOLLOWING) && silentSeconds < SILENT_SECONDS;
    }
  }

  private static final Status NONE = new Status(Collections.nCopies(11, ""));

  private final TargetDatabase target;
  private final String name;
  private final String runId = RunId.next();

  public FollowState(TargetDatabase target) {
    this.target = target;
    name = target.name(TABLE);
  }

  Status find() {
    return find(target.tables());
  }

  Status find(Set<String> tables) {
    return tables.contains(TABLE) && tables.contains(Checkpoints.TABLE) ? read() : NONE;
  }

  /** The table must exist. */
  Status read() {
    return target.read("Reading " + TABLE, this::read);
  }

  private Status read(TargetConnection connection) throws SQLException {
    return connection
        .query(
            "SELECT state, source, log_name, log_position, run_id, cutover_asked, error, rounds, seen_at, TIMESTAMPDIFF(SECOND, seen_at, NOW()),"
                + " (SELECT SUM(revision) FROM "
                + target.name(Checkpoints.TABLE)
                + ") FROM "
                + name)
        .stream()
        .findFirst()
        .map(row ->
            new Status(row.stream().map(value -> Objects.toString(value, "")).collect(toList())))
        .orElse(NONE);
  }

  /** Refuses a sealed copy, and with {@code alone} one that a follow is at work on. */
  void requireOpen(Set<String> tables, boolean alone) {
    Status status = find(tables);
    if (status.state.equals(SEALED)) {
      throw sealed();
    }
    if (alone
        && status.mayBeRunning()
        && await(later -> !later.seenAt.equals(status.seenAt)).mayBeRunning()) {
      throw new WriterException("follow is keeping this copy up to date; stop it first");
    }
  }

  private static WriterException sealed() {
    return new WriterException(
        "cutover has sealed this copy, since the application writes to it now; to overwrite that from the source, run unseal first");
  }

  /** Reads the row until it meets the condition, or no run follows any more. */
  Status await(Predicate<Status> condition) {
    Status status = read();
    while (status.mayBeRunning() && !condition.test(status)) {
      Threads.sleep(LOOK_MILLIS);
      status = read();
    }
    return status;
  }

  /** Waits until the copy is as of a later instant than this one. Gives false if no run follows. */
  public boolean awaitRound() {
    try {
      Status status = find();
      // The round that is under way began earlier.
      return status.mayBeRunning()
          && await(later -> later.rounds >= status.rounds + 2).mayBeRunning();
    } catch (WriterException e) {
      if (e.getCause() instanceof SQLException
          && Fault.of((SQLException) e.getCause()) == Fault.DENIED) {
        return false;
      }
      throw e;
    }
  }

  /**
   * Makes the row this run's, so that no other commits anything more. It waits for a commit in
   * flight, so the position is final. Once the run has had the row, it must still have it.
   */
  Status claim(String source, boolean again) {
    target.ensure(
        "Creating " + TABLE,
        connection ->
            target.catalog(connection).exists(target.table(TABLE))
                ? emptyList()
                : singletonList(
                    "CREATE TABLE IF NOT EXISTS "
                        + name
                        + " (id TINYINT PRIMARY KEY, state VARCHAR(16) NOT NULL, source VARCHAR(1000) NOT NULL,"
                        + " log_name VARCHAR(63) NOT NULL, log_position TEXT, as_of TIMESTAMP(3) NULL, lag_seconds DECIMAL(12, 1), seen_at TIMESTAMP(3) NULL,"
                        + " rounds BIGINT NOT NULL DEFAULT 0, run_id VARCHAR(32), cutover_asked TINYINT NOT NULL DEFAULT 0, error TEXT)"));
    return target.transact(
        "Recording the run in " + TABLE,
        connection -> {
          if (read(connection).state.isEmpty()) {
            connection.update(
                "INSERT IGNORE INTO " + name + " (id, state, source, log_name) VALUES (1, ?, ?, ?)",
                STOPPED,
                source,
                "matrixonewriter_" + runId);
          }
          List<String> row =
              connection.queryRow("SELECT state, run_id FROM " + name + " WHERE id = 1 FOR UPDATE");
          if (row.get(0).equals(SEALED)) {
            throw sealed();
          }
          if (again && !row.get(1).equals(runId)) {
            throw new Replaced();
          }
          // A request that nobody waits for any more must not end this run.
          connection.update(
              "UPDATE "
                  + name
                  + " SET state = ?, source = ?, run_id = ?, seen_at = NOW(3), error = NULL"
                  + (again ? "" : ", cutover_asked = 0")
                  + " WHERE id = 1",
              FOLLOWING,
              source,
              runId);
          return read(connection);
        });
  }

  boolean isOwn(Status status) {
    return status.runId.equals(runId) && status.state.equals(FOLLOWING);
  }

  private boolean update(
      TargetConnection connection, String assignments, @Nullable Object... values)
      throws SQLException {
    if (connection.update(
            "UPDATE "
                + name
                + " SET "
                + assignments
                + ", seen_at = NOW(3) WHERE id = 1 AND state = 'following' AND run_id = '"
                + runId
                + "'",
            values)
        != 1) {
      throw new Replaced();
    }
    return true;
  }

  /** The log starts anew, so no table is known to be in step with it. */
  void restart(String position) {
    target.transact(
        "Recording the position",
        connection -> {
          target.checkpoints.unfollowAllBut(connection, emptyList());
          return update(connection, "log_position = ?", position);
        });
  }

  /** Commits with the rows, which are those of the source at {@code asOf}. */
  boolean advance(TargetConnection connection, String position, Instant asOf) throws SQLException {
    return update(
        connection,
        "log_position = ?, as_of = ?, lag_seconds = ?, rounds = rounds + 1",
        position,
        asOf.truncatedTo(ChronoUnit.MILLIS).toString().replace('T', ' ').replace("Z", ""),
        lag(asOf));
  }

  static BigDecimal lag(Instant asOf) {
    return BigDecimal.valueOf(Duration.between(asOf, Instant.now()).toMillis() / 100, 1);
  }

  /** Tries once. {@code asOf} is null before the run's first round. */
  void beat(@Nullable Instant asOf) throws SQLException {
    target
        .server()
        .transact(
            connection -> update(connection, "lag_seconds = ?", asOf == null ? null : lag(asOf)));
  }

  /** Tries once. */
  void stop(@Nullable String error) throws SQLException {
    target
        .server()
        .transact(connection ->
            update(
                connection,
                "state = ?, lag_seconds = NULL, cutover_asked = 0, error = ?",
                STOPPED,
                error));
  }

  void askForCutover() {
    target.transact(
        "Asking for the cutover",
        connection ->
            connection.update(
                "UPDATE " + name + " SET cutover_asked = 1, error = NULL WHERE id = 1"));
  }

  void refuseCutover(String why) {
    target.transact(
        "Recording the cutover",
        connection -> update(connection, "cutover_asked = 0, error = ?", why));
  }

  /** A sync that is under way can then commit nothing. */
  void seal() {
    target.transact(
        "Sealing the copy",
        connection -> {
          target.checkpoints.raiseAll(connection);
          return read(connection).state.equals(SEALED)
              || update(connection, "state = ?, lag_seconds = NULL, cutover_asked = 0", SEALED);
        });
  }

  /** Ends any run that follows, and has the next one compare the copy. */
  void forget(String state) {
    target.transact(
        "Changing " + TABLE,
        connection ->
            connection.update(
                "UPDATE "
                    + name
                    + " SET state = ?, run_id = NULL, log_position = NULL, lag_seconds = NULL WHERE id = 1",
                state));
  }
}
