package matrixonewriter.send;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import matrixonewriter.server.Table;
import org.jspecify.annotations.Nullable;

/**
 * Faults of MatrixOne 3.0 that some tables run into, and how their batches keep clear of them. Most
 * are in its older planner, which handles tables with a foreign key, in or out, or a FULLTEXT or
 * vector index.
 */
public final class Quirks {
  /**
   * A transaction below 5,000 rows and 1 MiB of columns is committed from memory, without sorting.
   */
  private static final int UNSORTED_ROWS = 4000;

  private static final int UNSORTED_BYTES = 400_000;
  private static final int CELL_BYTES = 24;

  /**
   * The server panics when it sorts by a key that is one BINARY or VARBINARY column, so batches
   * stay small.
   */
  public final int maxRows;

  public final int maxBytes;

  /**
   * The older planner checks a suspected repeat of a composite key with SQL that lacks quotes, so
   * INSERT must send none.
   */
  public final boolean insertFailsOnRepeat;

  /**
   * The older planner loses a statement's entries in these unique indexes if it mixes NULL with
   * other values.
   */
  public final List<Key> nullSensitiveKeys = new ArrayList<>();

  final @Nullable String loadObstacle;

  Quirks(Table target, Layout layout, boolean staged) {
    boolean olderPlanner =
        layout.matrixOne && (target.hasSpecialIndex || target.hasChildren || target.hasParents());
    boolean binaryKey =
        layout.matrixOne
            && target.keys.stream()
                .anyMatch(
                    key ->
                        key.columns.size() == 1
                            && target.column(key.columns.get(0)).kind.endsWith("binary"));
    int cells = target.columns.size() + 2 * target.keys.size();
    maxRows =
        binaryKey
            ? Math.max(1, Math.min(UNSORTED_ROWS, UNSORTED_BYTES / CELL_BYTES / cells))
            : Integer.MAX_VALUE;
    maxBytes = binaryKey ? UNSORTED_BYTES : Integer.MAX_VALUE;
    insertFailsOnRepeat =
        olderPlanner && !staged && layout.keys.stream().anyMatch(key -> key.fields.length > 1);
    for (Key key : layout.keys) {
      if (olderPlanner
          && !key.isPrimary()
          && key.columns.stream().anyMatch(column -> target.column(column).nullable)) {
        nullSensitiveKeys.add(key);
      }
    }
    if (olderPlanner && !staged && binaryKey) {
      loadObstacle =
          "the server cannot load a table that has a binary key and also a foreign key or a special index";
    } else if (target.hasSpecialIndex && !staged && layout.fields.size() < target.columns.size()) {
      // Such a load ignores its column list.
      loadObstacle =
          "the table has a FULLTEXT, vector or MASTER index, and not every column is listed";
    } else {
      loadObstacle = null;
    }
  }

  /**
   * The action as statements whose rows agree on which of the {@link #nullSensitiveKeys} are NULL.
   */
  public Collection<Action> split(Action action, Rows rows) {
    if (nullSensitiveKeys.isEmpty() || action.kind == Action.Kind.DELETE) {
      return singletonList(action);
    }
    Map<List<Boolean>, IntStream.Builder> groups = new LinkedHashMap<>();
    for (int row : action.rows) {
      List<Boolean> nulls =
          nullSensitiveKeys.stream()
              .map(key -> key.valueIn(rows.encoded(row, key.fields)) == null)
              .collect(toList());
      groups.computeIfAbsent(nulls, unused -> IntStream.builder()).add(row);
    }
    return groups.values().stream()
        .map(group -> action.forRows(group.build().toArray()))
        .collect(toList());
  }
}
