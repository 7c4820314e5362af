package matrixonewriter.commit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.send.JoinedRows.ALL;

import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import matrixonewriter.config.Publish;
import matrixonewriter.config.WriterException;
import matrixonewriter.conflict.BatchPlan;
import matrixonewriter.conflict.ConflictStrategy;
import matrixonewriter.send.Action;
import matrixonewriter.send.Field;
import matrixonewriter.send.JoinedRows;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Routes;
import matrixonewriter.send.StagedKeys;
import matrixonewriter.send.Transfer;
import matrixonewriter.send.WriteSql;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;
import matrixonewriter.value.Values;
import matrixonewriter.write.BatchPlanner;
import matrixonewriter.write.RowCounts;
import matrixonewriter.write.TableSink;
import org.jspecify.annotations.Nullable;

/** Moves one staging table's rows into its target, inside the committer's transaction. */
final class Merge {
  private static final int REPLAYED_ROWS = 100_000;

  private final Layout layout;
  private final Routes routes;
  private final ConflictStrategy strategy;
  private final TableSink staging;
  private final JoinedRows rows;
  private final @Nullable Overwrite overwrite;

  Merge(Routes routes, ConflictStrategy strategy, Publish publish, TableSink staging) {
    this.routes = routes;
    this.strategy = strategy;
    this.staging = staging;
    layout = routes.layout;
    rows = JoinedRows.inStaging(layout, staging.layout.table.name);
    overwrite =
        publish == Publish.OVERWRITE
            ? new Overwrite(layout, rows, staging.lastRowNumber::get)
            : null;
  }

  boolean isOverwrite() {
    return overwrite != null;
  }

  boolean removesRows() {
    return overwrite != null || strategy.overwrites();
  }

  /** The statements that must work for publishing to, besides those of the write mode. */
  List<Action> trials() {
    return overwrite == null ? emptyList() : overwrite.trials();
  }

  void insertNothing(TargetConnection connection) throws SQLException {
    rows.apply(connection, Action.insert(new int[0]), "1 = 0");
  }

  /** Keeps other writers out, and makes this node wait for what the writers committed on others. */
  void lock(TargetConnection connection) throws SQLException {
    if (routes.lock != null) {
      routes.lock.take(connection);
    }
    if (layout.dialect.has(Trait.COMPUTE_NODES)) {
      connection.execute(new WriteSql(staging.layout).insertNothing());
    }
  }

  /** The first half of an overwrite. Tells whether it removed a row. */
  boolean removeOldRows(TargetConnection connection) throws SQLException {
    return overwrite != null && overwrite.removeOldRows(connection);
  }

  /** Gives the change to the writers' counts. */
  RowCounts run(TargetConnection connection, long staged) throws SQLException {
    if (overwrite != null) {
      overwrite.putNewRows(connection, picked -> insert(connection, picked));
      requireCount(
          staged, connection.queryNumber("SELECT COUNT(*) FROM " + Sql.name(layout.table.name)));
      return RowCounts.ZERO;
    }
    if (strategy.overwrites()) {
      return replay(connection);
    }
    long skipped = 0;
    boolean skips = strategy.skipsDuplicates();
    if (skips || layout.quirks.insertMissesStoredKeys) {
      for (Key key : layout.keys.unique) {
        skipped += rows.removeMatched(connection, key, ALL);
        if (!skips && skipped > 0) {
          throw new WriterException(
              "Duplicate entry: "
                  + layout.table.name
                  + " holds the key "
                  + key.name
                  + " of "
                  + skipped
                  + " staged rows");
        }
      }
    }
    requireCount(staged - skipped, insert(connection, ALL));
    return RowCounts.reclassified(skipped, 0);
  }

  private void requireCount(long staged, long arrived) {
    if (arrived != staged) {
      throw new WriterException(
          staged + " rows were to be published, but " + arrived + " reached " + layout.table.name);
    }
  }

  /** Given ids go first, so that none is generated for another row. */
  private long insert(TargetConnection connection, String picked) throws SQLException {
    if (layout.autoIncrement == Layout.NONE) {
      return insert(connection, picked, layout.generatesUnlistedId());
    }
    String id = picked + " AND s." + Sql.name(layout.fields.get(layout.autoIncrement).column.name);
    return insert(connection, id + " IS NOT NULL", false)
        + insert(connection, id + " IS NULL", true);
  }

  private long insert(TargetConnection connection, String picked, boolean generatesIds)
      throws SQLException {
    boolean numbered = staging.layout.table.columns.contains(Field.ROW_NUMBER);
    JoinedRows source = numbered && generatesIds ? rows.inOrder() : rows;
    long count = 0;
    for (String group : byNullKeys(picked)) {
      count += source.apply(connection, Action.insert(new int[0]), group);
    }
    return count;
  }

  /** Conditions that part the picked rows into those that may share a statement. */
  private List<String> byNullKeys(String picked) {
    List<String> groups = singletonList(picked);
    // Parting rows needlessly could put a child before its parent in the same table.
    if (!layout.dialect.has(Trait.NULL_LOSES_ENTRIES_OF_INSERT)) {
      return groups;
    }
    for (Key key : layout.quirks.nullSensitiveKeys) {
      String whole = Sql.each(key.columns, "s.%s IS NOT NULL", " AND ");
      groups =
          groups.stream()
              .flatMap(
                  group -> Stream.of(group + " AND " + whole, group + " AND NOT (" + whole + ")"))
              .collect(toList());
    }
    return groups;
  }

  /** Plans the staged rows as a writer plans a batch. Only their keys come back to the client. */
  private RowCounts replay(TargetConnection connection) throws SQLException {
    BatchPlanner planner = new BatchPlanner(routes, strategy, staging.server.info(), false);
    int span = Math.min(REPLAYED_ROWS, staging.mostPlannedRows(layout));
    RowCounts change = RowCounts.ZERO;
    for (long first = 1; first <= staging.lastRowNumber.get(); first += span) {
      StagedKeys keys = new StagedKeys(connection, layout, staging.layout.table, first, span);
      for (int from = 0, size = span; from < keys.rows.count(); ) {
        BatchPlan plan =
            planner.plan(
                connection,
                keys.rows,
                from,
                Math.min(keys.rows.count(), from + size),
                true,
                routes.lock != null);
        apply(connection, plan, keys);
        change =
            change.plus(
                RowCounts.reclassified(plan.skipped.cardinality(), plan.deleted.cardinality()));
        size = Math.max(1, 2 * (plan.to - from));
        from = plan.to;
      }
    }
    return change;
  }

  private void apply(TargetConnection connection, BatchPlan plan, StagedKeys keys)
      throws SQLException {
    if (!plan.rejected.isEmpty()) {
      BatchPlan.Clash clash = plan.rejected.get(0);
      StringJoiner shown = new StringJoiner(", ");
      for (int field : clash.key.fields) {
        byte[] value = keys.rows.value(clash.row, field);
        shown.add(Values.show(value == null ? null : new String(value, UTF_8)));
      }
      throw new WriterException(
          "a staged row would give a row of "
              + layout.table.name
              + " the key "
              + clash.key.name
              + " ("
              + String.join(", ", clash.key.columns)
              + ") of another: "
              + shown);
    }
    for (Action action : plan.actions) {
      Transfer.apply(
          connection,
          layout,
          keys.rows,
          action,
          part -> rows.apply(connection, part, keys.rows, rows.picking(part.rows, keys::number)));
    }
  }
}
