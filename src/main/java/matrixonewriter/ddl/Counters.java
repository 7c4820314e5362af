package matrixonewriter.ddl;

import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.math.BigInteger;
import java.sql.SQLException;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TableDefinition;
import matrixonewriter.server.CatalogQuery;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;

/** Makes tables generate no id that their sources have already given out. */
public final class Counters {
  /** What MatrixOne showed of each database's counters, when it was first asked. */
  private final Map<String, Map<String, BigInteger>> shown = new HashMap<>();

  /**
   * Raises the counters that are lower than the source's, and tells whether all are high enough.
   */
  public boolean raise(TargetConnection connection, TableDdl ddl, Table stored)
      throws SQLException {
    Map<String, BigInteger> next = wanted(ddl, stored);
    if (next.isEmpty()) {
      return true;
    }
    if (!ddl.dialect.has(Trait.ALTER_LACKS_OPTIONS)) {
      BigInteger value = Collections.max(next.values());
      String definition = connection.queryRow("SHOW CREATE TABLE " + Sql.name(ddl.target)).get(1);
      if (new TableDefinition(definition).nextNumber().compareTo(value) < 0) {
        connection.execute("ALTER TABLE " + Sql.name(ddl.target) + " AUTO_INCREMENT = " + value);
      }
      return true;
    }
    if (!shown.containsKey(stored.name.database())) {
      shown.put(stored.name.database(), read(connection, stored.name, false));
    }
    if (isKnownToBeRaised(ddl, stored)) {
      return true;
    }
    // The counter moves before NULLs and keys are judged, but after the checks, which a stored row
    // passes.
    if (!insertAndUndo(connection, stored, next, false)
        && !insertAndUndo(connection, stored, next, true)) {
      return false;
    }
    BigInteger now =
        read(connection, stored.name, true).getOrDefault(stored.name.name(), BigInteger.ZERO);
    return now.signum() == 0 || now.compareTo(Collections.min(next.values())) >= 0;
  }

  /** It asks no server, so most tables of a run cost nothing. */
  public boolean isKnownToBeRaised(TableDdl ddl, Table stored) {
    Map<String, BigInteger> next = wanted(ddl, stored);
    BigInteger current =
        shown
            .getOrDefault(stored.name.database(), emptyMap())
            .getOrDefault(stored.name.name(), BigInteger.ZERO);
    return next.isEmpty()
        || (ddl.nextNumbers().size() == 1
            && current.compareTo(Collections.max(next.values())) >= 0);
  }

  private static Map<String, BigInteger> wanted(TableDdl ddl, Table stored) {
    Map<String, BigInteger> next = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    next.putAll(ddl.nextNumbers());
    next.values().removeIf(BigInteger.ONE::equals);
    next.keySet()
        .removeIf(name -> !stored.find(name).filter(column -> column.autoIncrement).isPresent());
    return next;
  }

  /** MatrixOne shows any one counter of a table, and 0 if its column has a capital letter. */
  private static Map<String, BigInteger> read(
      TargetConnection connection, TableName table, boolean alone) throws SQLException {
    CatalogQuery query =
        new CatalogQuery(
            table.database(),
            alone ? singletonList(table.name()) : emptyList(),
            "COALESCE(auto_increment, 0)",
            "tables",
            "");
    Map<String, BigInteger> counters = new HashMap<>();
    try {
      query
          .byTable(connection.query(query.sql, (Object[]) query.parameters()))
          .forEach((name, rows) ->
              counters.put(name, new BigInteger(String.valueOf(rows.get(0).get(0)))));
    } catch (SQLException e) {
      // One counter beyond a signed BIGINT fails the query.
      if (e.getErrorCode() != Fault.OUT_OF_RANGE) {
        throw e;
      }
    }
    return counters;
  }

  /**
   * A counter stays above an id that it has seen, also if that row is never stored. Tells whether
   * it saw one.
   */
  private static boolean insertAndUndo(
      TargetConnection connection,
      Table stored,
      Map<String, BigInteger> next,
      boolean fromStoredRow)
      throws SQLException {
    List<String> columns =
        stored.columns.stream()
            .filter(column -> !column.generated)
            .map(column -> column.name)
            .collect(toList());
    StringJoiner values = new StringJoiner(", ");
    for (String column : columns) {
      BigInteger number = next.get(column);
      values.add(
          number != null
              ? number.subtract(BigInteger.ONE).toString()
              : fromStoredRow ? Sql.name(column) : "NULL");
    }
    connection.useTransactions();
    boolean seen;
    try {
      seen =
          0
              < connection.execute(
                  "INSERT INTO "
                      + Sql.name(stored.name)
                      + " ("
                      + Sql.names(columns)
                      + ") SELECT "
                      + values
                      + (fromStoredRow ? " FROM " + Sql.name(stored.name) + " LIMIT 1" : ""));
    } catch (SQLException e) {
      if (!Fault.isRefusal(e)) {
        throw e;
      }
      seen =
          Fault.of(e) == Fault.DUPLICATE_KEY
              || String.valueOf(e.getMessage()).contains("cannot be null");
    }
    connection.rollback();
    return seen;
  }
}
