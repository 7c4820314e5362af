package matrixonewriter.write;

import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;

import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import matrixonewriter.conflict.BatchPlan;
import matrixonewriter.conflict.ConflictResolver;
import matrixonewriter.conflict.ConflictStrategy;
import matrixonewriter.send.Action;
import matrixonewriter.send.Key;
import matrixonewriter.send.KeyLookup;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Routes;
import matrixonewriter.send.Rows;
import matrixonewriter.server.Fault;
import matrixonewriter.server.ServerInfo;
import matrixonewriter.server.TargetConnection;
import org.jspecify.annotations.Nullable;

/**
 * Plans transactions. It asks the server about keys where the mode overwrites, and otherwise only
 * once a refusal has shown that this pays.
 */
public final class BatchPlanner {
  /** After so many look-ups that found nothing, batches go without one again. */
  private static final int QUIET_LOOKUPS = 2;

  private final Routes routes;
  private final Layout layout;
  private final ConflictStrategy strategy;
  private volatile boolean mayReadKeys = true;
  private volatile boolean mayReadParents;
  private final AtomicInteger lookupsLeft = new AtomicInteger();
  private volatile boolean checksParents;

  /** With {@code checksParents} from the start, as a table without its foreign keys needs. */
  public BatchPlanner(
      Routes routes, ConflictStrategy strategy, ServerInfo server, boolean checksParents) {
    this.routes = routes;
    this.strategy = strategy;
    layout = routes.layout;
    mayReadParents =
        !layout.keys.parents.isEmpty()
            && server.checksForeignKeys
            && layout.keys.parents.stream().allMatch(key -> key.exact);
    this.checksParents = checksParents && mayReadParents;
  }

  /** Tells whether the same rows deserve another try, because the next plan will know more. */
  boolean learnFrom(Fault fault) {
    if (fault == Fault.DUPLICATE_KEY
        && !looksUpKeys()
        && mayReadKeys
        && !layout.keys.unique.isEmpty()) {
      lookupsLeft.set(QUIET_LOOKUPS);
      return true;
    }
    if (fault == Fault.FOREIGN_KEY && !checksParents && mayReadParents) {
      checksParents = true;
      return true;
    }
    return false;
  }

  boolean mayReadKeys() {
    return mayReadKeys;
  }

  private boolean looksUpKeys() {
    return strategy.overwrites() || layout.quirks.insertMissesStoredKeys || lookupsLeft.get() > 0;
  }

  /** Whether the plan depends on what is stored, so that this node must have caught up. */
  boolean looksUp() {
    return looksUpKeys() || checksParents;
  }

  /** Whether rows can affect each other, or must be sent in another order than they came in. */
  boolean needsResolver(Rows rows, boolean keysMayRepeat) {
    boolean mixesIds =
        !rows.generatedIds.isEmpty() && rows.generatedIds.cardinality() < rows.count();
    return keysMayRepeat
        || mixesIds
        || !rows.deletes.isEmpty()
        || !layout.keys.selfReferences.isEmpty()
        || layout.keys.unique.stream().anyMatch(Key::isPrefixed);
  }

  /**
   * Without a look-up, the plan assumes that no key is stored. If that is wrong the server refuses
   * the transaction, so a plan that commits was right. {@code locked} says that the table is.
   */
  public BatchPlan plan(
      TargetConnection connection,
      Rows rows,
      int from,
      int end,
      boolean keysMayRepeat,
      boolean locked)
      throws SQLException {
    if (from == end) {
      return new BatchPlan(from, end);
    }
    if (strategy.isLeftToServer(layout)) {
      return strategy.leaveToServer(layout, rows, from, end);
    }
    // Under a collation, only the server can tell which stored row a single row matches.
    int to = strategy.overwrites() && !layout.keys.areExact() ? from + 1 : end;
    KeyLookup lookup = looksUp() ? new KeyLookup(connection, layout, rows, from, to) : null;
    Map<Key, Set<String>> parents =
        lookup != null && checksParents ? findParents(lookup) : emptyMap();
    List<@Nullable String[]> stored =
        lookup != null && looksUpKeys() ? findStored(lookup, locked) : emptyList();
    if (parents.isEmpty() && !needsResolver(rows, keysMayRepeat)) {
      if (stored.isEmpty()) {
        return BatchPlan.insertAll(from, to);
      }
      if (lookup != null
          && rows.generatedIds.isEmpty()
          && strategy.swapsRows(layout, routes.reinserts)) {
        // The resolver would plan the same, and costs a fifth of such a job's own CPU.
        BatchPlan plan = BatchPlan.insertAll(from, to);
        plan.actions.add(
            0, new Action(Action.Kind.DELETE, lookup.matchedRows(), layout.keys.unique.get(0)));
        return plan;
      }
    }
    ConflictResolver resolver =
        new ConflictResolver(layout, strategy, routes.reinserts, rows, from, to);
    stored.forEach(resolver::addStored);
    parents.forEach(resolver::addParents);
    return resolver.resolve();
  }

  private List<@Nullable String[]> findStored(KeyLookup lookup, boolean locked)
      throws SQLException {
    try {
      List<@Nullable String[]> stored = lookup.storedRows(strategy.overwrites() && !locked);
      lookupsLeft.updateAndGet(left -> stored.isEmpty() ? Math.max(0, left - 1) : QUIET_LOOKUPS);
      return stored;
    } catch (SQLException e) {
      if (Fault.of(e) != Fault.DENIED || strategy.overwrites()) {
        throw e;
      }
      mayReadKeys = false;
      lookupsLeft.set(0);
      return emptyList();
    }
  }

  private Map<Key, Set<String>> findParents(KeyLookup lookup) throws SQLException {
    Map<Key, Set<String>> parents = new LinkedHashMap<>();
    try {
      for (Key key : layout.keys.parents) {
        parents.put(key, lookup.parents(key));
      }
    } catch (SQLException e) {
      if (Fault.of(e) != Fault.DENIED) {
        throw e;
      }
      mayReadParents = false;
      checksParents = false;
    }
    return parents;
  }
}
