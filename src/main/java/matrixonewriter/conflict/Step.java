package matrixonewriter.conflict;

import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import matrixonewriter.send.Action;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import org.jspecify.annotations.Nullable;

/**
 * Changes that do not depend on each other's order, so each kind can go as one statement: first the
 * deletes, then the inserts, then the updates.
 */
final class Step {
  private final Map<Key, IntStream.Builder> deletes = new LinkedHashMap<>();
  private final IntStream.Builder withId = IntStream.builder();
  private final IntStream.Builder withoutId = IntStream.builder();

  /** By the key that finds the stored row, then by the key fields that change. */
  private final Map<Key, Map<BitSet, IntStream.Builder>> updates = new LinkedHashMap<>();

  /** Rows that a later row of the step has made needless. */
  private final BitSet superseded = new BitSet();

  private final Set<String> freedKeys = new HashSet<>();
  private final Set<String> referredTo = new HashSet<>();

  /** UPDATE or RESET: a job does only one of them. */
  private Action.Kind updateKind = Action.Kind.UPDATE;

  void delete(int row, Key key) {
    deletes.computeIfAbsent(key, unused -> IntStream.builder()).add(row);
  }

  void insert(int row, boolean generatedId) {
    (generatedId ? withoutId : withId).add(row);
  }

  void update(int row, Action.Kind kind, Key key, BitSet changedKeyFields) {
    updateKind = kind;
    updates
        .computeIfAbsent(key, unused -> new LinkedHashMap<>())
        .computeIfAbsent(changedKeyFields, unused -> IntStream.builder())
        .add(row);
  }

  void supersede(int row) {
    superseded.set(row);
  }

  /** Notes a key value that an update gives up; it stays taken until this step has run. */
  void free(Key key, String value) {
    freedKeys.add(key.name + ' ' + value);
  }

  boolean frees(Key key, @Nullable String[] values) {
    return !freedKeys.isEmpty() && freedKeys.contains(key.name + ' ' + key.valueIn(values));
  }

  /**
   * Notes a parent that a row names in its own table; it must be there without a later row's help.
   */
  void refer(Key key, @Nullable String value) {
    referredTo.add(key.name + ' ' + value);
  }

  boolean refersTo(Key key, @Nullable String value) {
    return value != null && referredTo.contains(key.name + ' ' + value);
  }

  /** Adds the step's actions to the plan. Tells whether the server generates an id in them. */
  boolean addTo(BatchPlan plan, Layout layout) {
    deletes.forEach((key, rows) ->
        plan.actions.add(new Action(Action.Kind.DELETE, rows.build().toArray(), key)));
    // A load would not notice that an id it generated comes again later, so given ones go first.
    addInsert(plan, needed(withId));
    boolean generates = addInsert(plan, needed(withoutId));
    updates.forEach((key, byChange) ->
        byChange.forEach((changed, rows) -> addUpdate(plan, layout, key, changed, needed(rows))));
    return generates;
  }

  private void addUpdate(BatchPlan plan, Layout layout, Key key, BitSet changed, int[] rows) {
    boolean resets = updateKind == Action.Kind.RESET;
    int[] assigned =
        IntStream.range(0, layout.fields.size())
            .filter(index ->
                changed.get(index)
                    || (layout.assignsUnseen(index)
                        && (resets || layout.fields.get(index).updatable)))
            .toArray();
    if (rows.length > 0 && (resets || assigned.length > 0)) {
      plan.actions.add(new Action(updateKind, rows, key, assigned));
    }
  }

  private int[] needed(IntStream.Builder rows) {
    return (superseded.isEmpty() ? rows.build() : rows.build().filter(row -> !superseded.get(row)))
        .toArray();
  }

  private static boolean addInsert(BatchPlan plan, int[] rows) {
    return rows.length > 0 && plan.actions.add(Action.insert(rows));
  }
}
