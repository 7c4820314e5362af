package matrixonewriter.conflict;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import matrixonewriter.send.Action;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Rows;
import org.jspecify.annotations.Nullable;

/**
 * Plays rows one at a time, in memory, against the stored rows that share a key with them, and
 * plans the few statements that end the same way. MatrixOne cannot be left to it: its loads miss
 * repeated keys, and its upserts do not take rows in order.
 */
public final class ConflictResolver {
  private static final BitSet NO_FIELDS = new BitSet();

  final BatchPlan plan;
  private final Layout layout;
  private final List<Key> keys;
  private final ConflictStrategy strategy;
  private final Rows rows;
  private final boolean reinserts;
  private final boolean selfReferring;
  private final int[] compared;
  private final KeyIndex index;
  private final Map<Key, Set<String>> parents = new LinkedHashMap<>();
  private Step step = new Step();
  private boolean generatedIds;

  /** With {@code mayReinsert}, an update of a whole row may go as a delete and an insert. */
  public ConflictResolver(
      Layout layout, ConflictStrategy strategy, boolean mayReinsert, Rows rows, int from, int to) {
    this.layout = layout;
    this.strategy = strategy;
    this.rows = rows;
    keys = layout.keys.unique;
    plan = new BatchPlan(from, to);
    // A row that leaves its id to the server must keep the stored one.
    reinserts = mayReinsert && layout.updatesWholeRow() && rows.generatedIds.isEmpty();
    selfReferring = layout.keys.referToOwnTable();
    compared = layout.comparedFields();
    index = new KeyIndex(keys, to - from);
  }

  /** A stored row, as the encoded values of {@link Layout#comparedFields}. */
  public void addStored(@Nullable String[] values) {
    if (index.firstTaken(values, null) == null) {
      index.add(new KeyIndex.Entry(values));
    }
  }

  /** The values of a foreign key that have a parent. Without this, the server checks the key. */
  public void addParents(Key foreignKey, Set<String> found) {
    parents.put(foreignKey, found);
  }

  public BatchPlan resolve() {
    for (int row = plan.from; row < plan.to; row++) {
      @Nullable String[] values = rows.encoded(row, compared);
      Key taken = index.firstTaken(values, null);
      if (rows.deletes.get(row)) {
        delete(row, values);
      } else if (taken != null) {
        strategy.resolve(this, row, values, taken);
      } else if (hasParents(row, false)) {
        insert(row, values);
      }
    }
    endStep();
    return plan;
  }

  private void delete(int row, @Nullable String[] values) {
    Key key = keys.stream().filter(one -> one.valueIn(values) != null).findFirst().orElse(null);
    KeyIndex.Entry entry = key == null ? null : index.holder(key, values);
    if (key == null || entry == null || isNewer(entry, values)) {
      plan.skipped.set(row);
    } else {
      plan.deleted.set(row);
      remove(entry, row, key);
    }
  }

  void update(int row, @Nullable String[] given, Key foundBy) {
    KeyIndex.Entry entry = requireNonNull(index.holder(foundBy, given));
    if (isNewer(entry, given)) {
      plan.skipped.set(row);
    } else if (hasParents(row, true)) {
      change(entry, row, given, foundBy, Action.Kind.UPDATE);
    }
  }

  /**
   * The rows that hold its keys go, but one whose children would come back to it stays for them.
   */
  void replace(int row, @Nullable String[] values) {
    Key survivorsKey = null;
    KeyIndex.Entry survivor = null;
    for (Key key : keys) {
      KeyIndex.Entry holder = index.holder(key, values);
      if (holder != null && isNewer(holder, values)) {
        plan.skipped.set(row);
        return;
      }
      if (holder != null && survivor == null && keepsChildren(holder, values)) {
        survivor = holder;
        survivorsKey = key;
      }
    }
    if (!hasParents(row, false)) {
      return;
    }
    if (survivor == null) {
      insert(row, values);
    } else {
      removeHolders(row, values, survivor);
      change(survivor, row, values, requireNonNull(survivorsKey), Action.Kind.RESET);
    }
  }

  private boolean keepsChildren(KeyIndex.Entry holder, @Nullable String[] values) {
    for (int[] fields : layout.keys.referenced) {
      if (Arrays.stream(fields).noneMatch(field -> differs(holder, values, field))) {
        return true;
      }
    }
    return false;
  }

  private boolean isNewer(KeyIndex.Entry stored, @Nullable String[] given) {
    int field = layout.version;
    return field != Layout.NONE
        && Versions.isGreater(
            stored.values[field], given[field], layout.fields.get(field).codec.binding);
  }

  /** Rejects the row if it lacks one. An update is free of the fields that it does not assign. */
  private boolean hasParents(int row, boolean updating) {
    for (Map.Entry<Key, Set<String>> known : parents.entrySet()) {
      Key key = known.getKey();
      String value = key.valueIn(rows.encoded(row, key.fields));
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

  /** The rows that hold its keys go first. */
  private void insert(int row, @Nullable String[] values) {
    boolean waits = waitsForStep(values);
    for (Key key : keys) {
      KeyIndex.Entry holder = index.holder(key, values);
      waits |= holder != null && waitsToRemove(holder);
    }
    if (waits) {
      endStep();
    }
    boolean generatedId = rows.generatedIds.get(row);
    if (generatedIds && !generatedId && layout.autoIncrement != Layout.NONE) {
      // It may be an id just generated, and only a commit lets the server's key check see that.
      plan.to = row;
      return;
    }
    removeHolders(row, values, null);
    KeyIndex.Entry entry = new KeyIndex.Entry(values);
    index.add(entry);
    schedule(entry, row);
    step.insert(row, generatedId);
  }

  private void removeHolders(int row, @Nullable String[] values, KeyIndex.@Nullable Entry except) {
    for (Key key : keys) {
      KeyIndex.Entry holder = index.holder(key, values);
      if (holder != null && holder != except) {
        remove(holder, row, key);
      }
    }
  }

  /** A row that this step inserts can simply be left out, unless the server may refuse it. */
  private boolean waitsToRemove(KeyIndex.Entry entry) {
    return selfReferring
        || (entry.step == step && (entry.updatedBy != null || layout.serverJudges));
  }

  private void remove(KeyIndex.Entry entry, int row, Key key) {
    if (waitsToRemove(entry)) {
      endStep();
    }
    index.remove(entry);
    if (entry.step == step) {
      step.supersede(entry.row);
    } else {
      step.delete(row, key);
    }
    endIfItCascades(row);
  }

  /** In a table that refers to itself, a cascade changes rows that the look-up has read. */
  private void endIfItCascades(int row) {
    plan.to = selfReferring ? row + 1 : plan.to;
  }

  @SuppressWarnings("ReferenceEquality") // The stored values are copied at the first change.
  private void change(
      KeyIndex.Entry entry, int row, @Nullable String[] given, Key foundBy, Action.Kind kind) {
    BitSet changed = NO_FIELDS;
    @Nullable String[] values = entry.values;
    for (int field : compared) {
      boolean differs = differs(entry, given, field);
      boolean inKey = layout.fields.get(field).inKey;
      plan.keysDiffer |= differs && inKey;
      if (differs && (kind == Action.Kind.RESET || layout.fields.get(field).updatable)) {
        values = values == entry.values ? values.clone() : values;
        values[field] = given[field];
        if (inKey) {
          changed = changed.isEmpty() ? new BitSet() : changed;
          changed.set(field);
        }
      }
    }
    Key taken = changed.isEmpty() ? null : index.firstTaken(values, entry);
    if (taken != null) {
      plan.reject(row, taken);
      return;
    }
    if (reinserts) {
      insert(row, given);
      return;
    }
    boolean updatedInStep = entry.step == step && entry.updatedBy != null;
    if (waitsForStep(values)
        || (!changed.isEmpty() && selfReferring)
        || (updatedInStep
            && (layout.serverJudges || entry.rekeyed || entry.updatedBy != foundBy))) {
      endStep();
    } else if (updatedInStep) {
      step.supersede(entry.row);
    }
    if (!changed.isEmpty()) {
      rekey(entry, values);
      endIfItCascades(row);
    }
    entry.values = values;
    schedule(entry, row);
    entry.updatedBy = foundBy;
    entry.rekeyed = !changed.isEmpty();
    step.update(row, kind, foundBy, changed);
  }

  /** An id that is left to the server stays as it is stored. */
  private boolean differs(KeyIndex.Entry entry, @Nullable String[] given, int field) {
    return !Objects.equals(entry.values[field], given[field])
        && !(field == layout.autoIncrement && given[field] == null);
  }

  private void rekey(KeyIndex.Entry entry, @Nullable String[] values) {
    for (Key key : keys) {
      String old = key.valueIn(entry.values);
      if (old != null && !old.equals(key.valueIn(values))) {
        step.free(key, old);
      }
    }
    index.remove(entry);
    entry.values = values;
    index.add(entry);
  }

  private boolean waitsForStep(@Nullable String[] values) {
    boolean waits = false;
    for (Key key : keys) {
      waits |= step.frees(key, values);
    }
    for (Key referred : layout.keys.selfReferences.values()) {
      waits |= step.refersTo(referred, referred.valueIn(values));
    }
    return waits;
  }

  private void schedule(KeyIndex.Entry entry, int row) {
    entry.step = step;
    entry.row = row;
    for (Key referring : layout.keys.selfReferences.keySet()) {
      step.refer(referring, referring.valueIn(rows.encoded(row, referring.fields)));
    }
  }

  private void endStep() {
    generatedIds |= step.addTo(plan, layout);
    step = new Step();
  }
}
