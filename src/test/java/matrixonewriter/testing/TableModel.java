package matrixonewriter.testing;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a table holds if rows are written one at a time, in order. Values are small whole numbers,
 * and columns are known by their place.
 */
public final class TableModel {
  /** What became of a row. */
  public enum Fate {
    WRITTEN,
    SKIPPED,
    REJECTED,
    DELETED
  }

  public static final int NONE = -1;

  /** Each unique key's columns, the primary one first. */
  public final List<int[]> keys = new ArrayList<>();

  /** The column of which only the first digit counts in a key. */
  public int prefixed = NONE;

  /** A NULL here is an id that the server generates, which equals no other. */
  public int autoIncrement = NONE;

  public int version = NONE;

  /** The column that refers to the first column of another row, which may then not go. */
  public int selfReference = NONE;

  /** Whether another table refers to the first column. */
  public boolean hasChildren;

  /** Constraints that look at one row only. */
  public Predicate<Integer[]> accepts = row -> true;

  public final List<Integer[]> rows = new ArrayList<>();

  /** The rows that a child refers to. It goes when its row does. */
  public final Set<Integer[]> withChild = Collections.newSetFromMap(new IdentityHashMap<>());

  /** An empty table with the same keys. */
  public TableModel sameKeys() {
    TableModel other = new TableModel();
    other.keys.addAll(keys);
    other.prefixed = prefixed;
    other.autoIncrement = autoIncrement;
    return other;
  }

  public Fate write(Integer[] row, String mode, Collection<Integer> updatable) {
    List<Integer[]> holders = holders(row, null);
    if (holders.isEmpty()) {
      return store(row.clone(), null, holders);
    }
    if (mode.startsWith("insert")) {
      return mode.equals("insert") ? Fate.REJECTED : Fate.SKIPPED;
    }
    boolean replaces = mode.equals("replace");
    if ((replaces ? holders : holders.subList(0, 1))
        .stream().anyMatch(stored -> isNewer(stored, row))) {
      return Fate.SKIPPED;
    }
    Integer[] kept = replaces ? survivor(row, holders) : holders.get(0);
    if (kept == null) {
      return store(row.clone(), null, holders);
    }
    Integer[] result = kept.clone();
    for (int column = 0; column < row.length; column++) {
      if ((replaces || updatable.contains(column))
          && (column != autoIncrement || row[column] != null)) {
        result[column] = row[column];
      }
    }
    List<Integer[]> others = replaces ? holders(row, kept) : holders(result, kept);
    return replaces || others.isEmpty() ? store(result, kept, others) : Fate.REJECTED;
  }

  /** Deletes by the row's first key without a NULL. */
  public Fate delete(Integer[] row) {
    for (int[] key : keys) {
      if (Arrays.stream(key).allMatch(column -> row[column] != null)) {
        Integer[] stored =
            rows.stream().filter(one -> sharesKey(one, row, key)).findFirst().orElse(null);
        if (stored == null || isNewer(stored, row)) {
          return Fate.SKIPPED;
        }
        if (isReferredTo(stored)) {
          return Fate.REJECTED;
        }
        rows.remove(stored);
        withChild.remove(stored);
        return Fate.DELETED;
      }
    }
    return Fate.REJECTED;
  }

  private Integer[] survivor(Integer[] row, List<Integer[]> holders) {
    return holders.stream()
        .filter(stored ->
            (hasChildren || selfReference != NONE)
                && (row[0] == null ? autoIncrement == 0 : row[0].equals(stored[0])))
        .findFirst()
        .orElse(null);
  }

  private Fate store(Integer[] result, Integer[] changed, List<Integer[]> removed) {
    boolean rekeys = changed != null && !Objects.equals(changed[0], result[0]);
    Integer parent = selfReference == NONE ? null : result[selfReference];
    boolean orphan =
        parent != null
            && rows.stream()
                .noneMatch(one ->
                    parent.equals(one[0]) && !removed.contains(one) && !(rekeys && one == changed));
    if (!accepts.test(result)
        || orphan
        || removed.stream().anyMatch(this::isReferredTo)
        || (rekeys && isReferredTo(changed))) {
      return Fate.REJECTED;
    }
    rows.removeAll(removed);
    removed.forEach(withChild::remove);
    if (changed == null) {
      rows.add(result);
    } else {
      System.arraycopy(result, 0, changed, 0, result.length);
    }
    return Fate.WRITTEN;
  }

  private boolean isReferredTo(Integer[] stored) {
    return selfReference != NONE
        && stored[0] != null
        && rows.stream().anyMatch(one -> stored[0].equals(one[selfReference]));
  }

  private boolean isNewer(Integer[] stored, Integer[] row) {
    return version != NONE
        && stored[version] != null
        && (row[version] == null || stored[version] > row[version]);
  }

  /** The rows that share a key with this one, in the order of the keys. */
  public List<Integer[]> holders(Integer[] row, Integer[] except) {
    return keys.stream()
        .flatMap(
            key -> rows.stream().filter(stored -> stored != except && sharesKey(stored, row, key)))
        .distinct()
        .collect(toList());
  }

  public boolean sharesKey(Integer[] stored, Integer[] row, int[] key) {
    return Arrays.stream(key)
        .allMatch(column ->
            row[column] != null
                && stored[column] != null
                && part(row, column).equals(part(stored, column)));
  }

  private String part(Integer[] row, int column) {
    return column == prefixed ? row[column].toString().substring(0, 1) : row[column].toString();
  }

  /** Sorted, each as its values joined by bars. */
  public static List<String> show(Collection<Integer[]> rows) {
    return rows.stream()
        .map(row ->
            Stream.of(row).map(value -> Objects.toString(value, "<null>")).collect(joining("|")))
        .sorted()
        .collect(toList());
  }
}
