package matrixonewriter.write;

import static java.util.Collections.emptyList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import matrixonewriter.config.WriteMode;
import matrixonewriter.send.Action;
import matrixonewriter.send.Key;
import matrixonewriter.send.KeyLookup;
import matrixonewriter.send.Layout;
import matrixonewriter.send.StatementSender;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Link;
import org.jspecify.annotations.Nullable;

/**
 * Plans a task's transactions, asking the server about keys only when its refusals show that it
 * pays.
 */
final class Planner {
  /** After so many look-ups that found nothing, batches are sent on trust again. */
  private static final int QUIET_LOOKUPS = 2;

  private final TableWriter outlet;
  private final Layout layout;
  private final WriteMode mode;

  private boolean mayReadKeys = true;
  private boolean mayReadParents;
  private int lookupsLeft;
  private boolean checksParents;

  Planner(TableWriter outlet) {
    this.outlet = outlet;
    layout = outlet.layout;
    mode = outlet.config.writeMode;

    // MySQL's collations may match text that differs as bytes.
    mayReadParents =
        !layout.parents.isEmpty()
            && outlet.server.info().checksForeignKeys
            && (layout.matrixOne
                || layout.parents.stream()
                    .flatMapToInt(key -> Arrays.stream(key.fields))
                    .allMatch(field -> layout.fields.get(field).codec.isNumeric()));
    checksParents = outlet.staged && mayReadParents;
  }

  /** Tells whether the same rows deserve another try, because the next plan will know more. */
  boolean learnFrom(Fault fault) {
    if (fault == Fault.DUPLICATE_KEY && !looksUpKeys() && mayReadKeys && !layout.keys.isEmpty()) {
      lookupsLeft = QUIET_LOOKUPS;
      return true;
    }
    if (fault == Fault.FOREIGN_KEY && !checksParents && mayReadParents) {
      checksParents = true;
      return true;
    }
    return false;
  }

  private boolean looksUpKeys() {
    boolean cautious =
        mayReadKeys
            && layout.quirks.insertFailsOnRepeat
            && outlet.sender instanceof StatementSender;
    return mode.overwrites() || lookupsLeft > 0 || cautious;
  }

  /** Whether planning may take memory for each row. */
  boolean rehearses(Batch batch) {
    return !outlet.serverSettlesConflicts() && (looksUpKeys() || checksParents || isTangled(batch));
  }

  private boolean isTangled(Batch batch) {
    boolean someDraw = !batch.drawing.isEmpty() && batch.drawing.cardinality() < batch.rows.count();
    return batch.keyHashes.mayRepeat() || someDraw || !layout.selfReferences.isEmpty();
  }

  /**
   * Without a look-up, the plan assumes that no key is stored. If that is wrong the server refuses
   * the transaction, so a plan that commits was right.
   */
  Plan plan(Link link, Batch batch, int from, int to) throws SQLException {
    if (from == to) {
      return new Plan(from, to);
    }
    if (outlet.serverSettlesConflicts()) {
      return leaveToServer(batch, from, to);
    }
    Map<Key, List<@Nullable String[]>> parents =
        checksParents ? findParents(link, batch, from, to) : Collections.emptyMap();
    List<@Nullable String[]> stored =
        looksUpKeys() ? findStored(link, batch, from, to) : emptyList();
    if (stored.isEmpty() && parents.isEmpty() && !isTangled(batch)) {
      Plan plan = new Plan(from, to);
      plan.insert(new Action(Action.Kind.INSERT, IntStream.range(from, to).toArray(), null));
      return plan;
    }
    ConflictResolver resolver = new ConflictResolver(outlet, batch, from, to);
    stored.forEach(resolver::addStored);
    parents.forEach(resolver::addParents);
    return resolver.play();
  }

  private List<@Nullable String[]> findStored(Link link, Batch batch, int from, int to)
      throws SQLException {
    List<@Nullable String[]> stored = new ArrayList<>();
    try {
      if (layout.matrixOne) {
        // A lagging node would find rows that are gone.
        outlet.sender.touch(link);
      }
      for (Key key : layout.keys) {
        stored.addAll(KeyLookup.find(link, layout, key, layout.keyFields(), batch.rows, from, to));
      }
      lookupsLeft = stored.isEmpty() ? lookupsLeft - 1 : QUIET_LOOKUPS;
    } catch (SQLException e) {
      if (Fault.of(e) != Fault.DENIED || mode.overwrites()) {
        throw e;
      }
      link.rollback();
      mayReadKeys = false;
      lookupsLeft = 0;
    }
    return stored;
  }

  private Map<Key, List<@Nullable String[]>> findParents(Link link, Batch batch, int from, int to)
      throws SQLException {
    Map<Key, List<@Nullable String[]>> parents = new LinkedHashMap<>();
    try {
      for (Key key : layout.parents) {
        parents.put(key, KeyLookup.find(link, layout, key, key, batch.rows, from, to));
      }
    } catch (SQLException e) {
      if (Fault.of(e) != Fault.DENIED) {
        throw e;
      }
      link.rollback();
      mayReadParents = false;
      checksParents = false;
    }
    return parents;
  }

  private Plan leaveToServer(Batch batch, int from, int to) {
    Plan plan = new Plan(from, to);
    plan.keysDiffer = layout.keys.size() > 1;
    for (int start = from; start < to; ) {
      boolean draws = batch.drawing.get(start);
      int change = draws ? batch.drawing.nextClearBit(start) : batch.drawing.nextSetBit(start);
      int end = change < 0 ? to : Math.min(change, to);
      int[] assigned =
          layout.select(field -> field.updatable && !(draws && field.column.autoIncrement));
      plan.insert(
          new Action(
              mode == WriteMode.UPDATE ? Action.Kind.UPSERT : Action.Kind.REPLACE,
              IntStream.range(start, end).toArray(),
              null,
              assigned));
      start = end;
    }
    return plan;
  }

  /** Whether sending the plan's rows a second time is sure to leave the table as once would. */
  boolean mayReplay(Plan plan, Batch batch) {
    boolean settles = mode != WriteMode.UPDATE || (!plan.keysDiffer && plan.rejected.isEmpty());
    return plan.actions.isEmpty() || (mode != WriteMode.INSERT && !batch.hasKeylessRow && settles);
  }
}
