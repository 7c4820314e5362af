package matrixonewriter.send;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.BINARY;
import static matrixonewriter.schema.TypeKind.BIT;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE_VECTOR;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.FLOAT_VECTOR;
import static matrixonewriter.schema.TypeKind.SET;
import static matrixonewriter.schema.TypeKind.VARBINARY;
import static matrixonewriter.schema.TypeKind.YEAR;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TypeKind;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Trait;
import org.jspecify.annotations.Nullable;

/** The server's faults that one table runs into, and how its batches keep clear of them. */
public final class Quirks {
  /** A transaction below 5,000 rows and 1 MiB of columns is committed from memory, unsorted. */
  private static final int UNSORTED_ROWS = 4000;

  private static final int UNSORTED_BYTES = 400_000;
  private static final int CELL_BYTES = 24;

  /** See {@link Trait#MISREADS_ITS_LARGE_WRITES}. */
  public static final int READABLE_ROWS = 8000;

  /** The limits of one transaction. See {@link Trait#BINARY_KEY_SORT_PANICS}. */
  public final int maxRows;

  public final int maxBytes;

  /** See {@link Trait#SUSPECTED_REPEAT_IS_SYNTAX_ERROR}. */
  public final boolean suspectedRepeatIsSyntaxError;

  /** See {@link Trait#INSERT_SELECT_SKIPS_KEY_CHECK}. */
  public final boolean insertMissesStoredKeys;

  /** See {@link Trait#NULL_LOSES_INDEX_ENTRIES}. */
  public final List<Key> nullSensitiveKeys;

  /** See {@link Trait#LOCAL_LOAD_USES_UP_IDS}. */
  public final boolean localLoadUsesUpIds;

  /** See {@link Trait#UPDATE_MISHANDLES_PARTITIONS}. */
  final boolean updateMishandlesPartitions;

  /** See {@link Trait#UNDERESTIMATES_NEW_TABLES}. */
  final boolean takesSizeHint;

  private final boolean misreadsLargeInserts;

  final boolean upsertFails;
  final @Nullable String directObstacle;
  private final Dialect dialect;

  Quirks(Table table, List<Key> keys, Dialect dialect) {
    this.dialect = dialect;
    boolean related = table.hasChildren() || table.hasParents();
    // Older servers plan statements on such tables by other code, which has faults of its own.
    boolean olderPlanner = related || table.features.hasSpecialIndex;
    boolean binaryKey =
        dialect.has(Trait.BINARY_KEY_SORT_PANICS) && hasLoneKey(table, BINARY, VARBINARY);
    int cells = table.columns.size() + 2 * table.keys.size();
    maxRows =
        binaryKey
            ? Math.max(1, Math.min(UNSORTED_ROWS, UNSORTED_BYTES / CELL_BYTES / cells))
            : Integer.MAX_VALUE;
    maxBytes = binaryKey ? UNSORTED_BYTES : Integer.MAX_VALUE;
    if (dialect.has(Trait.KEY_CHECK_CRASHES_ON_TYPES) && hasLoneKey(table, BIT, YEAR)) {
      directObstacle = "a load's key check crashes the server on a BIT or YEAR key";
    } else {
      directObstacle =
          binaryKey && olderPlanner
              ? "the server cannot load a binary key beside a foreign key"
              : null;
    }
    localLoadUsesUpIds = table.features.hasCounter && dialect.has(Trait.LOCAL_LOAD_USES_UP_IDS);
    // The server reserves as many ids as it expects rows.
    takesSizeHint =
        dialect.has(Trait.UNDERESTIMATES_NEW_TABLES)
            && !olderPlanner
            && table.columns.stream()
                .noneMatch(column -> column.autoIncrement && column.type.size <= Short.SIZE);
    insertMissesStoredKeys =
        olderPlanner && !keys.isEmpty() && dialect.has(Trait.INSERT_SELECT_SKIPS_KEY_CHECK);
    suspectedRepeatIsSyntaxError =
        olderPlanner
            && dialect.has(Trait.SUSPECTED_REPEAT_IS_SYNTAX_ERROR)
            && table.keys.stream().anyMatch(key -> key.columns.size() > 1);
    nullSensitiveKeys =
        keys.stream()
            .filter(key ->
                olderPlanner && dialect.has(Trait.NULL_LOSES_INDEX_ENTRIES) && !key.isPrimary())
            .filter(key -> key.columns.stream().anyMatch(column -> table.column(column).nullable))
            .collect(toList());
    updateMishandlesPartitions =
        table.features.partitioned && dialect.has(Trait.UPDATE_MISHANDLES_PARTITIONS);
    misreadsLargeInserts = olderPlanner && table.features.hasCounter;
    upsertFails =
        updateMishandlesPartitions
            || (related && dialect.has(Trait.UPSERT_FAILS_BESIDE_FOREIGN_KEYS));
  }

  /** Whether some key is one column of one of these kinds. */
  private static boolean hasLoneKey(Table table, TypeKind... kinds) {
    return table.keys.stream()
        .anyMatch(
            key -> key.columns.size() == 1 && table.column(key.columns.get(0)).type.is(kinds));
  }

  /** A load and a SELECT clause are free of this fault. */
  boolean valuesConvertTwice(Field field) {
    return dialect.has(Trait.VALUES_CONVERT_ENUM_TWICE) && field.column.type.hasPositionForLabel();
  }

  boolean updateConvertsTwice(Field field) {
    return dialect.has(Trait.UPDATE_CONVERTS_ENUM_TWICE) && field.column.type.hasPositionForLabel();
  }

  /** Whether an UPDATE can take the column's new value from a joined table. */
  boolean assignsFromJoin(Field field) {
    DataType type = field.column.type;
    boolean lacking =
        type.is(YEAR, FLOAT_VECTOR, DOUBLE_VECTOR) || (type.is(DECIMAL) && type.size > 38);
    return !(dialect.has(Trait.LABELS_NEED_CONSTANTS) && type.is(ENUM, SET))
        && !(dialect.has(Trait.JOINED_UPDATE_LACKS_TYPES) && lacking);
  }

  /**
   * The action in pieces that the transaction can read back. An update {@code joins} unless it is
   * an upsert.
   */
  List<Action> readable(Action action, boolean joins) {
    boolean misread =
        action.kind == Action.Kind.INSERT ? misreadsLargeInserts : action.kind.updates() && joins;
    return misread
            && action.rows.length > READABLE_ROWS
            && dialect.has(Trait.MISREADS_ITS_LARGE_WRITES)
        ? action.chunks(READABLE_ROWS)
        : singletonList(action);
  }

  /** The action as statements whose rows agree on which {@link #nullSensitiveKeys} are NULL. */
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
