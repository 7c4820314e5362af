package matrixonewriter.source.mysql;

import static java.util.Collections.emptyList;

import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.QueryEventDataDeserializer;
import com.github.shyiko.mysql.binlog.event.deserialization.TableMapEventDataDeserializer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.source.ChangedKeys;
import matrixonewriter.source.LoggedTable;
import org.jspecify.annotations.Nullable;

/** Turns the binlog's events into changed keys. What it cannot read has its tables compared. */
final class BinlogEvents {
  private static final int TABLE_ID_BYTES = 6;

  /** So many bytes of keys are kept for each prepared XA transaction. */
  private static final int XA_BYTES = 1 << 20;

  private static final int MOST_PREPARED = 1000;

  private static final Pattern XA = Pattern.compile("XA (END|COMMIT|ROLLBACK) (\\S+)( ONE PHASE)?");

  /** By their names in lower case, since the log may spell one as its statement did. */
  private final Map<String, List<BinlogTable>> tables = new HashMap<>();

  /** The tables of the statement at hand that are followed, by their ids. */
  private final Map<Long, TableMapEventData> maps = new HashMap<>();

  /** A prepared transaction's rows are logged before its commit, which may come much later. */
  private final Map<String, ChangedKeys> prepared = new LinkedHashMap<>();

  private @Nullable ChangedKeys preparing;

  /** How many statements may have renamed a table that is followed. */
  long renames;

  void watch(BinlogTable table) {
    tables
        .computeIfAbsent(
            name(table.table.name.database(), table.table.name.name()), name -> new ArrayList<>())
        .add(table);
  }

  private static String name(String database, String table) {
    return (database + "." + table).toLowerCase(Locale.ROOT);
  }

  private List<BinlogTable> tablesOf(TableMapEventData map) {
    return tables.getOrDefault(name(map.getDatabase(), map.getTable()), emptyList());
  }

  /** For an event that starts a transaction. MariaDB marks one of XA here. */
  void begin(boolean isXa) {
    maps.clear();
    preparing = isXa ? new ChangedKeys(XA_BYTES) : null;
  }

  /** Tells whether the event may have changed the catalog. */
  boolean take(EventType type, BinlogStream stream, ChangedKeys into) throws IOException {
    ChangedKeys keys = preparing == null ? into : preparing;
    switch (type) {
      case TABLE_MAP:
        map(stream, keys);
        return false;
      case QUERY:
        return statement(new QueryEventDataDeserializer().deserialize(stream.body()), into);
      case PARTIAL_UPDATE_ROWS_EVENT:
        maps.values().forEach(map -> tablesOf(map).forEach(table -> keys.addAnywhere(table.table)));
        return false;
      case TRANSACTION_PAYLOAD:
      case EXECUTE_LOAD_QUERY:
      case INCIDENT:
      case UNKNOWN:
        addAll(name -> true, keys);
        return true;
      default:
        if (EventType.isRowMutation(type)) {
          rows(type, stream, keys);
        }
        return false;
    }
  }

  private void map(BinlogStream stream, ChangedKeys into) throws IOException {
    // The rest of another table's event need not be understood.
    BinlogStream.Body head = stream.body();
    long id = head.readLong(TABLE_ID_BYTES);
    head.read(3);
    String database = head.readZeroTerminatedString();
    head.read();
    List<BinlogTable> own = tables.get(name(database, head.readZeroTerminatedString()));
    maps.remove(id);
    if (own != null) {
      try {
        maps.put(id, new TableMapEventDataDeserializer().deserialize(stream.body()));
      } catch (IOException | RuntimeException e) {
        // The library does not know every type of MariaDB.
        own.forEach(table -> into.addAnywhere(table.table));
      }
    }
  }

  private void rows(EventType type, BinlogStream stream, ChangedKeys into) throws IOException {
    BinlogStream.Body event = stream.body();
    TableMapEventData map = maps.get(event.readLong(TABLE_ID_BYTES));
    if (map == null) {
      return;
    }
    event.read(2);
    if (type.name().startsWith("EXT_")) {
      event.read(event.readInteger(2) - 2);
    }
    byte[] rest = stream.tail(event.available());
    for (BinlogTable table : tablesOf(map)) {
      try {
        table.take(type, map, rest, into);
      } catch (IOException | RuntimeException e) {
        into.addAnywhere(table.table);
      }
    }
  }

  private boolean statement(QueryEventData query, ChangedKeys into) {
    Matcher xa = XA.matcher(query.getSql());
    if (query.getSql().startsWith("XA START")) {
      begin(true);
    } else if (xa.matches() && xa.group(1).equals("END")) {
      endXa(xa.group(2), into);
    } else if (xa.matches()) {
      ChangedKeys keys = prepared.remove(xa.group(2));
      if (keys != null) {
        into.addAll(keys);
      } else if (xa.group(1).equals("COMMIT")) {
        addAll(name -> true, into);
      }
    }
    LoggedStatement statement = new LoggedStatement(query.getDatabase(), query.getSql());
    if (statement.mayChangeCatalog()) {
      addAll(statement::mayChangeRows, preparing == null ? into : preparing);
    }
    if (statement.mayRename() && watched().anyMatch(table -> statement.mayChangeRows(table.name))) {
      renames++;
    }
    return statement.mayChangeCatalog();
  }

  /** One that commits in one phase has no later statement. */
  private void endXa(String id, ChangedKeys into) {
    if (preparing != null) {
      into.addAll(preparing);
      if (prepared.size() >= MOST_PREPARED) {
        prepared.remove(prepared.keySet().iterator().next());
      }
      prepared.put(id, preparing);
      preparing = null;
    }
  }

  private void addAll(Predicate<TableName> changed, ChangedKeys into) {
    watched().filter(table -> changed.test(table.name)).forEach(into::addAnywhere);
  }

  private Stream<LoggedTable> watched() {
    return tables.values().stream().flatMap(List::stream).map(table -> table.table);
  }
}
