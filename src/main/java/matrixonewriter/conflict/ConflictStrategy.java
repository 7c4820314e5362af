package matrixonewriter.conflict;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import matrixonewriter.config.WriteMode;
import matrixonewriter.send.Action;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Rows;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/** What a write mode means. Modes are told apart nowhere else. */
public enum ConflictStrategy {
  INSERT {
    @Override
    void resolve(ConflictResolver resolver, int row, @Nullable String[] values, Key taken) {
      resolver.plan.reject(row, taken);
    }

    @Override
    boolean isIdempotent(BatchPlan plan) {
      return false;
    }
  },

  INSERT_IGNORE {
    @Override
    void resolve(ConflictResolver resolver, int row, @Nullable String[] values, Key taken) {
      resolver.plan.skipped.set(row);
    }

    @Override
    public boolean skipsDuplicates() {
      return true;
    }
  },

  UPDATE {
    @Override
    void resolve(ConflictResolver resolver, int row, @Nullable String[] values, Key taken) {
      resolver.update(row, values, taken);
    }

    @Override
    public boolean keepsStoredValues() {
      return true;
    }

    @Override
    boolean isIdempotent(BatchPlan plan) {
      return !plan.keysDiffer && plan.rejected.isEmpty();
    }

    @Override
    List<Action> changes(Layout layout) {
      Key key = layout.keys.unique.get(0);
      int[] besidesKey =
          Arrays.stream(layout.select(field -> field.updatable))
              .filter(field -> !key.has(field))
              .toArray();
      // With and without a change to the other keys, which may go by different statements.
      return Stream.of(layout.select(field -> field.updatable && !field.inKey), besidesKey)
          .filter(assigned -> assigned.length > 0)
          .map(assigned -> Action.withoutRows(Action.Kind.UPDATE, key, assigned))
          .collect(toList());
    }

    @Override
    Action.Kind serversOwn(Layout layout) {
      return Action.Kind.UPSERT;
    }
  },

  REPLACE {
    @Override
    void resolve(ConflictResolver resolver, int row, @Nullable String[] values, Key taken) {
      resolver.replace(row, values);
    }

    @Override
    List<Action> changes(Layout layout) {
      Key key = layout.keys.unique.get(0);
      Action delete = Action.withoutRows(Action.Kind.DELETE, key);
      return !layout.keys.referenced.isEmpty()
          ? asList(
              delete,
              Action.withoutRows(Action.Kind.RESET, key, layout.select(field -> !field.inKey)))
          : singletonList(delete);
    }

    // The server's REPLACE would take a row's children with it.
    @Override
    Action.@Nullable Kind serversOwn(Layout layout) {
      return layout.table.hasChildren() ? null : Action.Kind.REPLACE;
    }
  };

  public static ConflictStrategy of(WriteMode mode) {
    return valueOf(mode.name());
  }

  /** Plans a row whose key {@code taken} is held by another. */
  abstract void resolve(ConflictResolver resolver, int row, @Nullable String[] values, Key taken);

  /** Whether stored rows may change, so that every batch needs a look-up. */
  public boolean overwrites() {
    return this == UPDATE || this == REPLACE;
  }

  /** Whether a stored row makes way for the row with its key, whatever else it holds. */
  public boolean swapsRows(Layout layout, boolean mayReinsert) {
    return overwrites()
        && layout.table.keys.size() == 1
        && layout.version == Layout.NONE
        && (keepsStoredValues() ? mayReinsert : layout.keys.referenced.isEmpty());
  }

  /** Whether a row whose key is taken is still a good row. */
  public boolean takesDuplicates() {
    return this != INSERT;
  }

  /** Whether a row whose key is taken is left out without a word. */
  public boolean skipsDuplicates() {
    return false;
  }

  /** Whether the columns that a row does not assign keep what is stored, and not their default. */
  public boolean keepsStoredValues() {
    return false;
  }

  boolean isIdempotent(BatchPlan plan) {
    return true;
  }

  List<Action> changes(Layout layout) {
    return emptyList();
  }

  Action.@Nullable Kind serversOwn(Layout layout) {
    return null;
  }

  /** Each thing that a job may do to a stored row, with no rows: the statements to try first. */
  public List<Action> trials(Layout layout) {
    if (isLeftToServer(layout)) {
      return singletonList(
          Action.withoutRows(
              requireNonNull(serversOwn(layout)), null, layout.select(field -> field.updatable)));
    }
    List<Action> trials = new ArrayList<>(changes(layout));
    if (overwrites() && layout.mapping.deletes) {
      trials.add(Action.withoutRows(Action.Kind.DELETE, layout.keys.unique.get(0)));
    }
    return Collections.unmodifiableList(trials);
  }

  /** Whether sending the plan's rows a second time is sure to leave the table as once would. */
  public boolean mayReplay(BatchPlan plan, Layout layout, boolean everyRowHasAKey) {
    boolean orderedAcrossKeys = followsChanges(layout) && layout.keys.unique.size() > 1;
    return plan.actions.isEmpty() || (everyRowHasAKey && !orderedAcrossKeys && isIdempotent(plan));
  }

  /** Whether rows carry versions or deletes, so that their outcome depends on the stored rows. */
  public static boolean followsChanges(Layout layout) {
    return layout.version != Layout.NONE || layout.mapping.deletes;
  }

  /** Whether keys compare by a collation, and the server's own statement means the same. */
  public boolean isLeftToServer(Layout layout) {
    return !layout.keys.areExact()
        && layout.dialect.has(Trait.UPSERTS_IN_ORDER)
        && !followsChanges(layout)
        && serversOwn(layout) != null;
  }

  /** The plan where {@link #isLeftToServer}. Rows with and without an id go apart, in order. */
  public BatchPlan leaveToServer(Layout layout, Rows rows, int from, int to) {
    BatchPlan plan = new BatchPlan(from, to);
    plan.keysDiffer = layout.keys.unique.size() > 1;
    for (int start = from; start < to; ) {
      boolean generated = rows.generatedIds.get(start);
      int change =
          generated ? rows.generatedIds.nextClearBit(start) : rows.generatedIds.nextSetBit(start);
      int end = change < 0 ? to : Math.min(change, to);
      int[] assigned =
          layout.select(field -> field.updatable && !(generated && field.column.autoIncrement));
      plan.actions.add(
          new Action(requireNonNull(serversOwn(layout)), Rows.range(start, end), null, assigned));
      start = end;
    }
    return plan;
  }
}
