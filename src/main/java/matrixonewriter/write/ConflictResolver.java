package matrixonewriter.write;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import matrixonewriter.config.WriteMode;
import matrixonewriter.send.Field;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import org.jspecify.annotations.Nullable;

/**
 * Plays rows one at a time, in memory, against the stored rows that share a key with them, and
 * plans the few statements that end the same way. MatrixOne cannot be left to it: its loads miss
 * repeated keys, and its upserts do not take rows in turn.
 */
final class ConflictResolver {
  /** A row of the table as it would be by now. */
  private static final class Entry {
    @Nullable String[] values;

    /** The step that inserts or updates it, the batch's row that does so, and an update's key. */
    @Nullable Step step;

    int row;
    @Nullable Key updatedBy;
    boolean rekeyed;

    Entry(@Nullable String[] values) {
      this.values = values;
    }
  }

  private static final BitSet NO_FIELDS = new BitSet();

  private final Layout layout;
  private final WriteMode mode;
  private final boolean updatesByReplacing;
  private final Batch batch;
  private final Plan plan;
  private final int[] compared;
  private final Map<Key, Map<String, Entry>> index = new HashMap<>();
  private final Map<Key, Set<String>> parents = new LinkedHashMap<>();
  private final BitSet superseded = new BitSet();
  private Step step = new Step();
  private boolean drewNumbers;

  ConflictResolver(TableWriter outlet, Batch batch, int from, int to) {
    layout = outlet.layout;
    mode = outlet.config.writeMode;
    // A row that draws its number must keep the stored one.
    updatesByReplacing = outlet.updatesByReplacing && batch.drawing.isEmpty();
    this.batch = batch;
    plan = new Plan(from, to);
    List<Key> all = new ArrayList<>(layout.parents);
    all.addAll(layout.selfReferences.keySet());
    all.add(layout.keyFields());
    compared = all.stream().flatMapToInt(key -> Arrays.stream(key.fields)).distinct().toArray();
    layout.keys.forEach(key -> index.put(key, new HashMap<>(2 * (to - from))));
  }

  void addStored(@Nullable String[] values) {
    if (firstTaken(values, null) == null) {
      enter(new Entry(values));
    }
  }

  void addParents(Key foreignKey, List<@Nullable String[]> found) {
    parents.put(foreignKey, found.stream().map(foreignKey::valueIn).collect(Collectors.toSet()));
  }

  Plan play() {
    for (int row = plan.from; row < plan.to; row++) {
      @Nullable String[] values = batch.rows.encoded(row, compared);
      Key taken = firstTaken(values, null);
      if (taken != null && mode == WriteMode.INSERT) {
        plan.reject(row, taken);
      } else if (taken != null && mode == WriteMode.INSERT_IGNORE) {
        plan.unwritten.set(row);
      } else if (hasParents(row, values, taken != null && mode == WriteMode.UPDATE)) {
        if (taken != null && mode == WriteMode.UPDATE) {
          update(row, values, taken);
        } else {
          insert(row, values);
        }
      }
    }
    endStep();
    return plan;
  }

  private boolean hasParents(int row, @Nullable String[] values, boolean updating) {
    for (Map.Entry<Key, Set<String>> known : parents.entrySet()) {
      Key key = known.getKey();
      String value = key.valueIn(values);
      if (value != null
          && !known.getValue().contains(value)
          && (!updating
              || Arrays.stream(key.fields).allMatch(field -> layout.fields.get(field).updatable))) {
        plan.reject(row, key);
        return false;
      }
    }
    return true;
  }

  /** In replace mode, the rows that hold its keys go first. */
  private void insert(int row, @Nullable String[] values) {
    boolean waits = waitsForStep(values);
    for (Key key : layout.keys) {
      Entry old = holder(key, values);
      // The server must see a row that it may refuse, even one that is about to be replaced.
      waits |= old != null && old.step == step && layout.serverJudges;
    }
    if (waits) {
      endStep();
    }
    boolean draws = batch.drawing.get(row);
    if (drewNumbers && !draws && layout.autoIncrement != Layout.NONE) {
      // It may be a number just drawn, and only a commit lets the server's key check see that.
      plan.to = row;
      return;
    }
    for (Key key : layout.keys) {
      Entry old = holder(key, values);
      if (old != null) {
        remove(old);
        if (old.step == step) {
          superseded.set(old.row);
        } else {
          step.delete(row, key);
        }
      }
    }
    Entry entry = new Entry(values);
    enter(entry);
    schedule(entry, row, values);
    step.insert(row, draws);
  }

  private void update(int row, @Nullable String[] given, Key foundBy) {
    Entry entry = requireNonNull(holder(foundBy, given));
    BitSet changed = changedKeyFields(entry, given);
    @Nullable String[] values = entry.values;
    if (!changed.isEmpty()) {
      values = values.clone();
      for (int field = changed.nextSetBit(0); field >= 0; field = changed.nextSetBit(field + 1)) {
        values[field] = given[field];
      }
      Key taken = firstTaken(values, entry);
      if (taken != null) {
        plan.reject(row, taken);
        return;
      }
    }
    if (updatesByReplacing) {
      insert(row, given);
      return;
    }
    boolean updatedInStep = entry.step == step && entry.updatedBy != null;
    if (waitsForStep(changed.isEmpty() ? given : values)
        || (updatedInStep
            && (layout.serverJudges || entry.rekeyed || entry.updatedBy != foundBy))) {
      endStep();
    } else if (updatedInStep) {
      superseded.set(entry.row);
    }
    if (!changed.isEmpty()) {
      rekey(entry, values);
    }
    schedule(entry, row, given);
    entry.updatedBy = foundBy;
    entry.rekeyed = !changed.isEmpty();
    step.update(row, foundBy, changed);
  }

  private BitSet changedKeyFields(Entry entry, @Nullable String[] given) {
    BitSet changed = NO_FIELDS;
    for (int index : compared) {
      Field field = layout.fields.get(index);
      boolean leftToServer = index == layout.autoIncrement && given[index] == null;
      if (field.inKey && !leftToServer && !Objects.equals(entry.values[index], given[index])) {
        plan.keysDiffer = true;
        changed = changed.isEmpty() ? new BitSet() : changed;
        changed.set(index, field.updatable);
      }
    }
    return changed;
  }

  private void rekey(Entry entry, @Nullable String[] values) {
    for (Key key : layout.keys) {
      String old = key.valueIn(entry.values);
      if (old != null && !old.equals(key.valueIn(values))) {
        step.free(key, old);
      }
    }
    remove(entry);
    entry.values = values;
    enter(entry);
  }

  private boolean waitsForStep(@Nullable String[] values) {
    boolean waits = false;
    for (Key key : layout.keys) {
      waits |= step.frees(key, key.valueIn(values));
    }
    for (Key referred : layout.selfReferences.values()) {
      waits |= step.refersTo(referred, referred.valueIn(values));
    }
    return waits;
  }

  private void schedule(Entry entry, int row, @Nullable String[] given) {
    entry.step = step;
    entry.row = row;
    for (Key referring : layout.selfReferences.keySet()) {
      step.refer(referring, referring.valueIn(given));
    }
  }

  private void endStep() {
    drewNumbers |= step.addTo(plan, layout, superseded);
    step = new Step();
  }

  private @Nullable Key firstTaken(@Nullable String[] values, @Nullable Entry except) {
    for (Key key : layout.keys) {
      Entry holder = holder(key, values);
      if (holder != null && holder != except) {
        return key;
      }
    }
    return null;
  }

  private @Nullable Entry holder(Key key, @Nullable String[] values) {
    String value = key.valueIn(values);
    return value == null ? null : entries(key).get(value);
  }

  private void enter(Entry entry) {
    for (Key key : layout.keys) {
      String value = key.valueIn(entry.values);
      if (value != null) {
        entries(key).put(value, entry);
      }
    }
  }

  private void remove(Entry entry) {
    layout.keys.forEach(key -> entries(key).remove(key.valueIn(entry.values)));
  }

  private Map<String, Entry> entries(Key key) {
    return requireNonNull(index.get(key));
  }
}
