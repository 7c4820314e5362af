package matrixonewriter.source.mysql;

import static java.util.Collections.emptyList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.github.shyiko.mysql.binlog.GtidSet;
import com.github.shyiko.mysql.binlog.MariadbGtidSet;
import com.github.shyiko.mysql.binlog.event.EventHeaderV4;
import com.github.shyiko.mysql.binlog.event.MariadbGtidEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.GtidTaggedEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.MariadbGtidEventDataDeserializer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import matrixonewriter.server.CatalogQuery;
import matrixonewriter.server.Fault;
import matrixonewriter.source.ChangeLog;
import matrixonewriter.source.ChangedKeys;
import matrixonewriter.source.LoggedTable;
import matrixonewriter.source.Source;
import matrixonewriter.source.SourceTable;
import org.jspecify.annotations.Nullable;

/**
 * The binlog of MySQL or MariaDB. A position is found by its file on the server that gave it, and
 * by its GTIDs on another, or once that file is purged.
 */
final class Binlog extends ChangeLog {
  /** The flag of a MariaDB transaction that XA prepares. */
  private static final int PREPARED_XA = 64;

  private final BinlogEvents events = new BinlogEvents();
  private final BinlogSettings settings;
  private @Nullable BinlogStream stream;
  private @Nullable GtidSet gtids;
  private @Nullable BinlogPosition marked;
  private long transactions;
  private long transactionsAtMark;

  Binlog(Source source) throws SQLException {
    super(source);
    try {
      settings = new BinlogSettings(control);
    } catch (SQLException e) {
      close();
      throw e;
    }
  }

  /** MySQL tells two tables of one definition apart only by the second of their creation. */
  @Override
  public long swaps() {
    return events.renames;
  }

  @Override
  public String retained(String name) {
    return "The source keeps nothing for this copy; run follow again before its binlog expires";
  }

  @Override
  protected List<String> obstacles(List<SourceTable> tables) throws SQLException {
    List<String> obstacles =
        settings.obstacles(
            tables.stream().map(table -> table.table.name.database()).collect(toSet()));
    if (obstacles.isEmpty()) {
      // Only asking for the stream shows whether the user may have it.
      List<String> end = settings.status();
      start(UUID.randomUUID().toString(), end.get(0), Long.parseLong(end.get(1)));
      closeStream();
    }
    return obstacles;
  }

  @Override
  protected void watch(Collection<LoggedTable> tables) throws SQLException {
    for (List<LoggedTable> together :
        tables.stream().collect(groupingBy(table -> table.name.database())).values()) {
      CatalogQuery query =
          new CatalogQuery(
              together.get(0).name.database(),
              emptyList(),
              "LOWER(column_name), ordinal_position",
              "columns",
              "");
      Map<String, List<List<String>>> columns =
          query.byTable(control.query(query.sql, query.parameters()));
      for (LoggedTable table : together) {
        events.watch(
            new BinlogTable(
                table,
                columns.getOrDefault(table.name.name(), emptyList()).stream()
                    .collect(toMap(row -> row.get(0), row -> Integer.parseInt(row.get(1)) - 1))));
      }
    }
  }

  @Override
  protected @Nullable String resume(String name, String text) throws SQLException {
    BinlogPosition position = BinlogPosition.parse(text);
    if (position == null) {
      return "the position " + text + " belongs to another kind of server";
    }
    boolean own = position.server.equals(settings.server());
    List<List<String>> files = control.query("SHOW BINARY LOGS");
    boolean purged =
        BinlogPosition.number(position.file) < BinlogPosition.number(files.get(0).get(0));
    String lost =
        "the position "
            + position
            + (!own
                ? " belongs to another server"
                : purged ? " has been purged" : " is of a binlog that has been reset");
    boolean hasGtids =
        settings.hasGtids()
            && !position.gtids.isEmpty()
            && MariadbGtidSet.isMariaGtidSet(position.gtids) == settings.isMariadb();
    gtids = gtidSet(hasGtids ? position.gtids : "");
    try {
      if (own && !purged) {
        boolean listed =
            files.stream()
                .anyMatch(file ->
                    file.get(0).equals(position.file)
                        && Long.parseLong(file.get(1)) >= position.offset);
        return listed && start(name, position.file, position.offset).created == position.created
            ? null
            : lost;
      }
      // MySQL would overlook another server's transactions that it has never had.
      if (!hasGtids || (!settings.isMariadb() && !isExecuted(position.gtids))) {
        return lost;
      }
      start(name, "", 0);
      return null;
    } catch (SQLException e) {
      if (e.getErrorCode() != BinlogStream.NO_SUCH_POSITION) {
        throw e;
      }
      return lost;
    }
  }

  private @Nullable GtidSet gtidSet(String text) {
    return settings.isMariadb()
        ? new MariadbGtidSet(text)
        : settings.hasGtids() ? new GtidSet(text) : null;
  }

  private boolean isExecuted(String set) throws SQLException {
    return control.values("SELECT GTID_SUBSET(?, @@GLOBAL.gtid_executed)", set).get(0).equals("1");
  }

  @Override
  protected void startAtEnd(String name) throws SQLException {
    if (settings.hasGtids() && !settings.isMariadb()) {
      gtids = gtidSet(control.values("SELECT @@GLOBAL.gtid_executed").get(0));
      start(name, "", 0);
      read(new ChangedKeys(0));
    } else {
      List<String> end = settings.status();
      gtids =
          settings.isMariadb()
              ? gtidSet(
                  control.values("SELECT BINLOG_GTID_POS(?, ?)", end.get(0), end.get(1)).get(0))
              : null;
      start(name, end.get(0), Long.parseLong(end.get(1)));
    }
  }

  /** With no file, it starts after the GTIDs. */
  private BinlogStream start(String name, String file, long offset) throws SQLException {
    closeStream();
    BinlogStream opened =
        new BinlogStream(control.engine, connect(new Properties()), silenceMillis);
    stream = opened;
    // Far from the small ids that people give their servers.
    long reader = Integer.toUnsignedLong(name.hashCode() | Integer.MIN_VALUE);
    try {
      if (file.isEmpty()) {
        opened.requestAfter(reader, requireNonNull(gtids));
      } else {
        opened.requestFrom(reader, file, offset);
      }
      return opened;
    } catch (IOException e) {
      throw new SQLException("the binlog's first events cannot be read", e);
    } catch (SQLException e) {
      throw Fault.of(e) == Fault.DENIED ? new SQLException(settings.grant(), e) : e;
    }
  }

  @Override
  protected void read(ChangedKeys into) throws SQLException {
    BinlogStream open = requireNonNull(stream);
    List<String> status = settings.status();
    long endFile = BinlogPosition.number(status.get(0));
    long end = Long.parseLong(status.get(1));
    if (BinlogPosition.number(open.file) > endFile
        || (open.file.equals(status.get(0)) && open.offset > end)) {
      throw new SQLException("the binlog has been reset", "08S01");
    }
    try {
      while (open.created == 0
          || (open.file.equals(status.get(0))
              ? open.offset < end
              : BinlogPosition.number(open.file) < endFile)) {
        take(open.next(), open, into);
      }
    } catch (IOException e) {
      throw new SQLException(
          "the event before " + open.file + ":" + open.offset + " cannot be read", e);
    }
  }

  private void take(EventHeaderV4 header, BinlogStream open, ChangedKeys into) throws IOException {
    switch (header.getEventType()) {
      case ANONYMOUS_GTID:
        begin(null, false);
        break;
      case GTID:
        begin(new GtidEventDataDeserializer().deserialize(open.body()).getMySqlGtid(), false);
        break;
      case GTID_TAGGED:
        begin(new GtidTaggedEventDataDeserializer().deserialize(open.body()).getMySqlGtid(), false);
        break;
      case MARIADB_GTID:
        MariadbGtidEventData gtid = new MariadbGtidEventDataDeserializer().deserialize(open.body());
        gtid.setServerId(header.getServerId());
        begin(gtid.toString(), (gtid.getFlags() & PREPARED_XA) != 0);
        break;
      default:
        catalogMayDiffer |= events.take(header.getEventType(), open, into);
    }
  }

  private void begin(@Nullable Object gtid, boolean isXa) {
    transactions++;
    events.begin(isXa);
    if (gtid != null && gtids != null) {
      gtids.addGtid(gtid);
    }
  }

  @Override
  protected String mark() {
    BinlogStream open = requireNonNull(stream);
    transactionsAtMark = transactions;
    marked =
        new BinlogPosition(
            open.file, open.offset, settings.server(), open.created, Objects.toString(gtids, ""));
    return marked.toString();
  }

  /** A transaction is logged first, and shows once its storage engine has committed it. */
  @Override
  protected boolean isMarkVisible(ChangedKeys later) throws SQLException {
    BinlogPosition position = requireNonNull(marked);
    if (settings.isMariadb()) {
      List<List<String>> shown = control.query("SHOW STATUS LIKE 'binlog_snapshot_%'");
      return !isAhead(shown.get(0).get(1), Long.parseLong(shown.get(1).get(1)), position);
    }
    if (gtids != null) {
      return isExecuted(position.gtids);
    }
    // They commit in the log's order, so those that are under way are the last ones in it.
    read(later);
    return Long.parseLong(
            control
                .query("SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'")
                .get(0)
                .get(1))
        <= transactions - transactionsAtMark;
  }

  /** MariaDB writes notes between transactions, which its snapshot's position does not pass. */
  private boolean isAhead(String file, long offset, BinlogPosition position) throws SQLException {
    return !position.isBefore(file, offset + 1)
        && !new MariadbGtidSet(position.gtids)
            .equals(
                new MariadbGtidSet(
                    control
                        .values("SELECT BINLOG_GTID_POS(?, ?)", file, Long.toString(offset))
                        .get(0)));
  }

  @Override
  protected void confirmMark() {}

  @Override
  protected void drop(String name) {}

  @Override
  protected void closeStream() {
    if (stream != null) {
      abort(stream.jdbc);
      stream = null;
    }
  }
}
