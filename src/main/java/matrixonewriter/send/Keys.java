package matrixonewriter.send;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.Table;
import org.jspecify.annotations.Nullable;

/** A table's keys, in and out, as the fields that supply them. */
public final class Keys {
  /** The unique keys that the writer can compare by itself, the primary one first. */
  public final List<Key> unique;

  /** The foreign keys to other tables. */
  public final List<Key> parents;

  /** Each foreign key to the table itself, as the referring fields and the fields referred to. */
  public final Map<Key, Key> selfReferences;

  /**
   * For each foreign key to this table, the sent fields among the columns that it refers to. One
   * empty item stands for children that the user cannot see.
   */
  public final List<int[]> referenced;

  /** A unique key that only the server can compare, or null. */
  final @Nullable String uncompared;

  private final Table table;
  private final boolean followsForeignKeys;
  private final List<Field> fields;

  /** Without {@code followsForeignKeys}, the session checks none, and no change cascades. */
  Keys(Table table, List<Field> fields, boolean followsForeignKeys) {
    this.table = table;
    this.followsForeignKeys = followsForeignKeys;
    this.fields = fields;
    unique = comparable(table.keys);
    uncompared =
        table.keys.stream()
            .filter(key -> comparableFields(key.columns) == null)
            .filter(key -> key.columns.stream().noneMatch(this::neverRepeats))
            .map(key -> key.name)
            .findFirst()
            .orElse(null);
    List<Key> others = new ArrayList<>();
    Map<Key, Key> own = new LinkedHashMap<>();
    for (ForeignKey reference : table.visibleForeignKeys()) {
      Key referring = toParent(reference, reference.columns);
      Key referred = toParent(reference, reference.parentColumns);
      if (referring == null || !followsForeignKeys) {
        continue;
      }
      if (!reference.parent.equals(table.name)) {
        others.add(referring);
      } else if (referred != null) {
        own.put(referring, referred);
      }
    }
    parents = Collections.unmodifiableList(others);
    selfReferences = Collections.unmodifiableMap(own);
    referenced =
        !followsForeignKeys
            ? emptyList()
            : table.referencedColumns == null
                ? singletonList(new int[0])
                : table.referencedColumns.stream()
                    .map(columns ->
                        columns.stream()
                            .mapToInt(this::fieldOf)
                            .filter(this::isComparable)
                            .toArray())
                    .collect(toList());
  }

  List<Key> comparable(List<Index> keys) {
    List<Key> supplied = new ArrayList<>();
    for (Index key : keys) {
      int[] found = comparableFields(key.columns);
      if (found != null) {
        supplied.add(new Key(key.name, table.name, key.columns, key.prefixes, found, fields));
      }
    }
    return Collections.unmodifiableList(supplied);
  }

  private @Nullable Key toParent(ForeignKey reference, List<String> ownColumns) {
    int[] found = comparableFields(ownColumns);
    return found == null
        ? null
        : new Key(
            String.join(", ", reference.columns),
            reference.parent,
            reference.parentColumns,
            Collections.nCopies(found.length, 0),
            found,
            fields);
  }

  private int @Nullable [] comparableFields(List<String> columns) {
    int[] found = columns.stream().mapToInt(this::fieldOf).toArray();
    return Arrays.stream(found).allMatch(this::isComparable) ? found : null;
  }

  private boolean isComparable(int field) {
    return field != Layout.NONE && !fields.get(field).judgedByServer;
  }

  int fieldOf(String column) {
    return IntStream.range(0, fields.size())
        .filter(index -> fields.get(index).column.name.equalsIgnoreCase(column))
        .findFirst()
        .orElse(Layout.NONE);
  }

  /** Whether the server fills the column with a new value each time, or with NULL. */
  private boolean neverRepeats(String name) {
    Column column = table.column(name);
    return fieldOf(name) == Layout.NONE
        && !column.generated
        && (column.defaultExpression == null
            || column.defaultExpression.toLowerCase(Locale.ROOT).contains("uuid()"));
  }

  /** Whether the reader's values pick out stored rows, which update and replace depend on. */
  public boolean areSupplied() {
    return unique.stream()
        .flatMapToInt(key -> Arrays.stream(key.fields))
        .anyMatch(field -> fields.get(field).source != Layout.NONE);
  }

  public boolean areExact() {
    return unique.stream().allMatch(key -> key.exact);
  }

  /** Whether deleting or rekeying one of the table's rows can change or bind another of them. */
  public boolean referToOwnTable() {
    return followsForeignKeys
        && (table.foreignKeys == null
            ? table.hasChildren()
            : table.foreignKeys.stream().anyMatch(key -> key.parent.equals(table.name)));
  }
}
