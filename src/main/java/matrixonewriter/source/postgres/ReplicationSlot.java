package matrixonewriter.source.postgres;

import static java.util.Collections.emptyList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.LongPredicate;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.server.Threads;
import matrixonewriter.source.ChangeLog;
import matrixonewriter.source.ChangedKeys;
import matrixonewriter.source.LoggedTable;
import matrixonewriter.source.Source;
import matrixonewriter.source.SourceConnection;
import matrixonewriter.source.SourceEngine;
import matrixonewriter.source.SourceTable;
import matrixonewriter.value.Values;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGProperty;
import org.postgresql.replication.LogSequenceNumber;
import org.postgresql.replication.PGReplicationStream;

/**
 * PostgreSQL's log, through a logical replication slot. It is decoded by test_decoding, which needs
 * no publication: one would make the server refuse the application's UPDATE of any table that has
 * no key.
 */
final class ReplicationSlot extends ChangeLog {
  /** Work on the open stream, which may run twice. */
  private interface StreamWork {
    void on(PGReplicationStream open) throws SQLException;
  }

  private static final String PLUGIN = "test_decoding";
  private static final String OF_SLOT = " FROM pg_replication_slots WHERE slot_name = ?";
  private static final String OWN_MESSAGE = "message: transactional: 1 prefix: matrixonewriter,";
  private static final long ASK_MILLIS = 50;
  private static final int DROP_ATTEMPTS = 5;
  private static final long XID_MASK = 0xFFFFFFFFL;

  private final Map<String, List<LoggedRelation>> relations = new HashMap<>();

  /** The transactions that have been read, and that a snapshot may not see yet. */
  private final Set<Long> unseen = new HashSet<>();

  private @Nullable Connection connection;
  private @Nullable PGReplicationStream stream;
  private String slot = "";
  private String server = "";
  private String sender = "0";
  private long reached;
  private long marked;
  private boolean inTransaction;
  private boolean inOwnTransaction;

  ReplicationSlot(Source source) throws SQLException {
    super(source);
  }

  @Override
  public boolean locatesBy(Column column) {
    return super.locatesBy(column) || column.type.is(TypeKind.UUID);
  }

  @Override
  public String retained(String name) {
    return "The source keeps its WAL for the slot "
        + name
        + " until follow runs again; release lets it go";
  }

  @Override
  protected List<String> obstacles(List<SourceTable> tables) throws SQLException {
    return WalSettings.obstacles(control, tables);
  }

  @Override
  protected void watch(Collection<LoggedTable> tables) throws SQLException {
    List<String> row =
        control
            .query("SELECT system_identifier, getdatabaseencoding() FROM pg_control_system()")
            .get(0);
    server = row.get(0);
    boolean utf8 = row.get(1).matches("UTF8|SQL_ASCII");
    PostgresRelations.forEach(
        control,
        tables,
        table -> table.name,
        (table, relation) ->
            relations
                .computeIfAbsent(relation.loggedName, name -> new ArrayList<>())
                .add(new LoggedRelation(table, relation, utf8)));
  }

  @Override
  protected @Nullable String resume(String name, String position) throws SQLException {
    if (!position.endsWith(" on " + server)) {
      return "the position " + position + " belongs to another server";
    }
    evict(name);
    String lsn = position.substring(0, position.indexOf(' '));
    // Only newer servers have the columns that tell of a lost slot.
    List<String> sound =
        control.values(
            "SELECT (confirmed_flush_lsn <= ?::pg_lsn AND pg_current_wal_lsn() >= ?::pg_lsn AND restart_lsn IS NOT NULL"
                + " AND to_jsonb(pg_replication_slots) ->> 'invalidation_reason' IS NULL)::text"
                + OF_SLOT,
            lsn,
            lsn,
            name);
    if (!sound.contains("true")) {
      return "the slot "
          + name
          + (sound.isEmpty() ? " is gone" : " no longer holds the log from " + lsn);
    }
    start(name, lsn);
    return null;
  }

  @Override
  protected void startAtEnd(String name) throws SQLException {
    drop(name);
    try {
      start(
          name,
          control
              .values(
                  "SELECT lsn FROM pg_create_logical_replication_slot(?::name, '" + PLUGIN + "')",
                  name)
              .get(0));
    } catch (SQLException e) {
      String cure =
          "53400".equals(e.getSQLState())
              ? "drop one that pg_replication_slots shows unused, or run ALTER SYSTEM SET max_replication_slots = 20 and restart the server"
              : "58P01".equals(e.getSQLState())
                  ? "install PostgreSQL's contrib package, which has " + PLUGIN
                  : null;
      throw cure == null ? e : new SQLException(e.getMessage() + "; " + cure, e);
    }
  }

  private void start(String name, String lsn) throws SQLException {
    closeStream();
    slot = name;
    inTransaction = false;
    Properties options = new Properties();
    PGProperty.REPLICATION.set(options, "database");
    PGProperty.ASSUME_MIN_SERVER_VERSION.set(options, "10");
    PGProperty.PREFER_QUERY_MODE.set(options, "simple");
    PGProperty.SOCKET_TIMEOUT.set(options, (int) (silenceMillis / 1000));
    Connection opened = connect(options);
    connection = opened;
    SourceConnection session = new SourceConnection(control.engine, opened);
    control.engine.pinSession(session);
    sender = control.engine.sessionId(session);
    reached = LogSequenceNumber.valueOf(lsn).asLong();
    stream =
        opened
            .unwrap(PGConnection.class)
            .getReplicationAPI()
            .replicationStream()
            .logical()
            .withSlotName(name)
            .withStartPosition(LogSequenceNumber.valueOf(lsn))
            .withAutomaticFlush(false)
            .start();
  }

  /**
   * A commit may show before it is on disk, where alone it is decoded. Committing a message puts
   * all before it there.
   */
  private long end() throws SQLException {
    return LogSequenceNumber.valueOf(
            control
                .values(
                    "SELECT CASE WHEN inserted <= pg_current_wal_flush_lsn() THEN inserted"
                        + " WHEN set_config('synchronous_commit', 'local', true) IS NOT NULL THEN pg_logical_emit_message(true, 'matrixonewriter', '') END"
                        + " FROM pg_current_wal_insert_lsn() inserted")
                .get(0))
        .asLong();
  }

  @Override
  protected void read(ChangedKeys into) throws SQLException {
    long end = end();
    onStream(open -> readTo(open, end, into));
  }

  /** The server ends a stream that a long round has left unread for its wal_sender_timeout. */
  private void onStream(StreamWork work) throws SQLException {
    if (stream != null) {
      try {
        work.on(stream);
        return;
      } catch (SQLException e) {
        if (!control.engine.isTransient(e)) {
          throw e;
        }
      }
    }
    start(slot, LogSequenceNumber.valueOf(reached).asString());
    work.on(requireNonNull(stream));
  }

  private void readTo(PGReplicationStream open, long end, ChangedKeys into) throws SQLException {
    LongPredicate visible = visibleNow();
    long heardAt = System.currentTimeMillis();
    for (long askedAt = heardAt; inTransaction || reached < end; ) {
      ByteBuffer message = open.readPending();
      if (message != null) {
        take(
            Values.latin1(
                message.array(),
                message.arrayOffset() + message.position(),
                message.arrayOffset() + message.limit()),
            visible,
            into);
        heardAt = 0;
      }
      // Between transactions, the server tells how far it has looked.
      reached = inTransaction ? reached : Math.max(reached, open.getLastReceiveLSN().asLong());
      if (message == null) {
        long now = System.currentTimeMillis();
        heardAt = heardAt == 0 ? now : requireAlive(heardAt, now);
        if (now - askedAt > ASK_MILLIS) {
          open.forceUpdateStatus();
          askedAt = now;
        }
      }
    }
  }

  /**
   * Decoding a large transaction is silent too. Gives when the server was last known to be there.
   */
  private long requireAlive(long heardAt, long now) throws SQLException {
    if (now - heardAt < silenceMillis) {
      return heardAt;
    }
    if (control.engine.activity(control, sender) == SourceEngine.Activity.NONE) {
      throw new SQLException("the log's connection is silent", "08006");
    }
    return now;
  }

  private void take(String message, LongPredicate visible, ChangedKeys into) {
    if (message.startsWith(DecodedChange.START)) {
      DecodedChange change = new DecodedChange(message);
      for (String name : change.relations) {
        relations.getOrDefault(name, emptyList()).forEach(relation -> relation.take(change, into));
      }
    } else if (message.startsWith("BEGIN ")) {
      inTransaction = true;
      inOwnTransaction = false;
    } else if (message.startsWith(OWN_MESSAGE)) {
      inOwnTransaction = true;
    } else if (message.startsWith("COMMIT ")) {
      inTransaction = false;
      long xid = Long.parseLong(message.substring("COMMIT ".length()));
      // DDL shows as a transaction and no more.
      catalogMayDiffer |= !inOwnTransaction;
      if (!visible.test(xid)) {
        unseen.add(xid);
      }
    }
  }

  /**
   * Tells of a committed transaction whether a snapshot sees it. The log gives only an id's low
   * bits.
   */
  private LongPredicate visibleNow() throws SQLException {
    String[] parts = control.values("SELECT txid_current_snapshot()").get(0).split("[:,]", 0);
    int first = (int) Long.parseLong(parts[1]);
    Set<Long> running =
        Arrays.stream(parts).skip(2).map(xid -> Long.parseLong(xid) & XID_MASK).collect(toSet());
    return xid -> (int) xid - first < 0 && !running.contains(xid);
  }

  @Override
  protected String mark() {
    marked = reached;
    return LogSequenceNumber.valueOf(marked).asString() + " on " + server;
  }

  @Override
  protected boolean isMarkVisible(ChangedKeys later) throws SQLException {
    if (!unseen.isEmpty()) {
      unseen.removeIf(visibleNow()::test);
    }
    return unseen.isEmpty();
  }

  @Override
  protected void confirmMark() throws SQLException {
    onStream(open -> {
      open.setFlushedLSN(LogSequenceNumber.valueOf(marked));
      open.setAppliedLSN(LogSequenceNumber.valueOf(marked));
      open.forceUpdateStatus();
    });
  }

  /** The server may not have noticed that an earlier reader is gone. */
  private void evict(String name) throws SQLException {
    long start = System.currentTimeMillis();
    while (!control
        .query(
            "SELECT (SELECT pg_terminate_backend(pid) FROM pg_stat_replication WHERE pid = active_pid)"
                + OF_SLOT
                + " AND active",
            name)
        .isEmpty()) {
      if (System.currentTimeMillis() - start > silenceMillis) {
        throw new SQLException("the slot " + name + " stays in use");
      }
      Threads.sleep(ASK_MILLIS);
    }
  }

  /** Its reader may come back, or drop it too. */
  @Override
  protected void drop(String name) throws SQLException {
    closeStream();
    for (int attempt = 1; ; attempt++) {
      evict(name);
      try {
        control.query("SELECT pg_drop_replication_slot(slot_name)" + OF_SLOT, name);
        return;
      } catch (SQLException e) {
        if (attempt == DROP_ATTEMPTS || !String.valueOf(e.getSQLState()).matches("55006|42704")) {
          throw e;
        }
      }
    }
  }

  @Override
  protected void closeStream() {
    stream = null;
    if (connection != null) {
      abort(connection);
      connection = null;
    }
  }
}
