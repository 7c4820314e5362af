package matrixonewriter.commit;

import static java.util.Collections.singletonList;
import static matrixonewriter.send.JoinedRows.ALL;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.LongSupplier;
import matrixonewriter.send.Action;
import matrixonewriter.send.Field;
import matrixonewriter.send.JoinedRows;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Quirks;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;

/**
 * Makes a table's rows those of its staging table. Where other tables refer to it, a row whose key
 * comes back is updated in place, so that it keeps its children.
 */
final class Overwrite {
  /** Inserts the staged rows that meet a condition. */
  interface Insertion {
    long run(String picked) throws SQLException;
  }

  private final Layout layout;
  private final JoinedRows staged;
  private final LongSupplier lastRowNumber;

  /** Each key that names a row for its children, and the staged rows for which it does. */
  private final Map<Key, String> identities = new LinkedHashMap<>();

  private final int[] referenced;

  Overwrite(Layout layout, JoinedRows staged, LongSupplier lastRowNumber) {
    this.lastRowNumber = lastRowNumber;
    this.layout = layout;
    this.staged = staged;
    referenced =
        layout.keys.referenced.stream().flatMapToInt(Arrays::stream).distinct().sorted().toArray();
    if (layout.keys.referenced.size() > layout.keys.selfReferences.size()) {
      layout.keys.unique.forEach(this::addIdentity);
    }
  }

  /**
   * A key that no child refers to still names the row, if what they refer to is left to the server.
   */
  private void addIdentity(Key key) {
    if (layout.keys.referenced.stream()
        .anyMatch(fields -> Arrays.stream(fields).allMatch(key::has))) {
      identities.put(key, ALL);
    } else if (Arrays.binarySearch(referenced, layout.autoIncrement) >= 0) {
      identities.put(
          key, Sql.each(layout.names(new int[] {layout.autoIncrement}), "s.%s IS NULL", ""));
    }
  }

  List<Action> trials() {
    List<Action> trials =
        new ArrayList<>(singletonList(Action.withoutRows(Action.Kind.DELETE, null)));
    identities.keySet().forEach(key -> trials.add(reset(key)));
    return trials;
  }

  /** Tells whether it removed a row. */
  boolean removeOldRows(TargetConnection connection) throws SQLException {
    return (identities.isEmpty() || !layout.keys.referToOwnTable()
            ? deleteMissing(connection)
            : countMissing(connection))
        > 0;
  }

  void putNewRows(TargetConnection connection, Insertion insertion) throws SQLException {
    if (!identities.isEmpty() && layout.keys.referToOwnTable()) {
      putBeforeDeleting(connection, insertion);
      return;
    }
    for (Map.Entry<Key, String> identity : identities.entrySet()) {
      update(connection, identity.getKey(), identity.getValue());
      staged.removeMatched(connection, identity.getKey(), identity.getValue());
    }
    insertion.run(ALL);
  }

  /** A row that stays may move from a parent that goes to a parent that is new. */
  private void putBeforeDeleting(TargetConnection connection, Insertion insertion)
      throws SQLException {
    StringJoiner isNew = new StringJoiner(" AND ");
    identities.forEach((key, picked) -> isNew.add("NOT " + staged.isStored(key, picked)));
    insertion.run(isNew.toString());
    for (Map.Entry<Key, String> identity : identities.entrySet()) {
      update(connection, identity.getKey(), identity.getValue());
    }
    deleteMissing(connection);
  }

  /**
   * With a WHERE even for all rows: without one, MatrixOne makes a new table, which lacks the
   * grants.
   */
  private long deleteMissing(TargetConnection connection) throws SQLException {
    return connection.execute("DELETE FROM " + missing());
  }

  private long countMissing(TargetConnection connection) throws SQLException {
    return connection.queryNumber("SELECT COUNT(*) FROM " + missing());
  }

  private String missing() {
    StringJoiner condition = new StringJoiner(" AND ").setEmptyValue(ALL);
    identities.forEach((key, picked) -> condition.add("NOT " + staged.exists(key, picked)));
    return Sql.name(layout.table.name) + " AS t WHERE " + condition;
  }

  /** Whether the staged rows need numbers, since the server cannot update all of them at once. */
  static boolean updatesByRanges(Layout layout) {
    return !layout.keys.referenced.isEmpty() && layout.dialect.has(Trait.MISREADS_ITS_LARGE_WRITES);
  }

  private void update(TargetConnection connection, Key key, String picked) throws SQLException {
    if (!updatesByRanges(layout)) {
      updateAtOnce(connection, key, picked);
      return;
    }
    for (long first = 1; first <= lastRowNumber.getAsLong(); first += Quirks.READABLE_ROWS) {
      long last = first + Quirks.READABLE_ROWS - 1;
      updateAtOnce(
          connection,
          key,
          picked + " AND s." + Field.ROW_NUMBER.name + " BETWEEN " + first + " AND " + last);
    }
  }

  private void updateAtOnce(TargetConnection connection, Key key, String picked)
      throws SQLException {
    // The children's ON UPDATE rule must fire only for a value that really changes.
    for (int field : referenced) {
      if (!key.has(field)) {
        String differs =
            field == layout.autoIncrement
                ? "t.%s <> s.%s"
                : "(t.%s <> s.%s OR (t.%s IS NULL AND s.%s IS NOT NULL) OR (t.%s IS NOT NULL AND s.%s IS NULL))";
        staged.apply(
            connection,
            Action.withoutRows(Action.Kind.UPDATE, key, field),
            picked + " AND " + Sql.each(layout.names(new int[] {field}), differs, ""));
      }
    }
    staged.apply(connection, reset(key), picked);
  }

  private Action reset(Key key) {
    int[] assigned =
        Arrays.stream(layout.allFields())
            .filter(field ->
                Arrays.binarySearch(referenced, field) < 0
                    && (!key.has(field) || key.isPrefixed() || !key.exact))
            .toArray();
    return Action.withoutRows(Action.Kind.RESET, key, assigned);
  }
}
