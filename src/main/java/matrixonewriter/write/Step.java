package matrixonewriter.write;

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
  private final IntStream.Builder numbered = IntStream.builder();
  private final IntStream.Builder drawing = IntStream.builder();

  /** By the key that finds the stored row, then by the key fields that change. */
  private final Map<Key, Map<BitSet, IntStream.Builder>> updates = new LinkedHashMap<>();

  private final Set<String> freedKeys = new HashSet<>();
  private final Set<String> referredTo = new HashSet<>();

  void delete(int row, Key key) {
    deletes.computeIfAbsent(key, unused -> IntStream.builder()).add(row);
  }

  void insert(int row, boolean draws) {
    (draws ? drawing : numbered).add(row);
  }

  void update(int row, Key key, BitSet changedKeyFields) {
    updates
        .computeIfAbsent(key, unused -> new LinkedHashMap<>())
        .computeIfAbsent(changedKeyFields, unused -> IntStream.builder())
        .add(row);
  }

  /** Notes a key value that an update gives up; it stays taken until this step has run. */
  void free(Key key, String value) {
    freedKeys.add(key.name + ' ' + value);
  }

  boolean frees(Key key, @Nullable String value) {
    return value != null && !freedKeys.isEmpty() && freedKeys.contains(key.name + ' ' + value);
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

  /**
   * Adds the step's actions, less the rows that later ones made needless. Tells whether it draws
   * numbers.
   */
  boolean addTo(Plan plan, Layout layout, BitSet superseded) {
    deletes.forEach(
        (key, builder) -> {
          int[] rows = builder.build().toArray();
          plan.actions.add(new Action(Action.Kind.DELETE, rows, key));
          plan.gained -= rows.length;
        });
    // A load would not notice that a number it drew comes again in a later row, so given numbers go
    // first.
    addInsert(plan, needed(numbered, superseded));
    boolean draws = addInsert(plan, needed(drawing, superseded));
    updates.forEach(
        (key, byChange) ->
            byChange.forEach(
                (changed, rows) -> {
                  int[] assigned =
                      IntStream.range(0, layout.fields.size())
                          .filter(index -> changed.get(index) || layout.assignsAlways(index))
                          .toArray();
                  int[] needed = needed(rows, superseded);
                  if (assigned.length > 0 && needed.length > 0) {
                    plan.actions.add(Action.update(layout, needed, key, assigned));
                  }
                }));
    return draws;
  }

  private static int[] needed(IntStream.Builder rows, BitSet superseded) {
    return rows.build().filter(row -> !superseded.get(row)).toArray();
  }

  private static boolean addInsert(Plan plan, int[] rows) {
    if (rows.length > 0) {
      plan.insert(new Action(Action.Kind.INSERT, rows, null));
    }
    return rows.length > 0;
  }
}
