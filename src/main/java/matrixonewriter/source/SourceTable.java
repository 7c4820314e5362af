package matrixonewriter.source;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TableFeatures;

/**
 * A table of a source, or the result of a reader's query, with what only a source can tell of it.
 */
public final class SourceTable {
  /** What a catalog tells of a table as a whole. */
  public static final class Storage {
    final String from;
    final String comment;
    final String version;
    final long bytes;
    final boolean hasSnapshots;

    /** The fields are those of {@link SourceTable}. */
    public Storage(String from, String comment, String version, long bytes, boolean hasSnapshots) {
      this.from = from;
      this.comment = comment;
      this.version = version;
      this.bytes = bytes;
      this.hasSnapshots = hasSnapshots;
    }
  }

  public final Table table;

  /** The table's name without its schema. */
  public final String name;

  /** The indexes that are not unique. */
  public final List<Index> indexes;

  /** What the table has that this description cannot hold, each as in "check positive_price". */
  public final List<String> omitted;

  /** What follows FROM in a query of this table's rows. It may be given an alias. */
  public final String from;

  public final String comment;

  /** Text by which its catalog can tell later that it is still the same table. */
  public final String version;

  /** Roughly what it takes on the source's disk. */
  public final long bytes;

  /** False where its rows can change under a snapshot. */
  public final boolean hasSnapshots;

  public SourceTable(Table table, List<Index> indexes, List<String> omitted, Storage storage) {
    this.table = table;
    this.indexes = indexes;
    this.omitted = omitted;
    name = table.name.name();
    from = storage.from;
    comment = storage.comment;
    version = storage.version;
    bytes = storage.bytes;
    hasSnapshots = storage.hasSnapshots;
  }

  /** The rows of a query or a file. */
  public static SourceTable ofRows(
      String from, List<Column> columns, List<Index> keys, List<String> omitted) {
    Table table =
        new Table(new TableName("", ""), columns, keys, emptyList(), null, TableFeatures.NONE);
    return new SourceTable(table, emptyList(), omitted, new Storage(from, "", "", 0, true));
  }

  public SourceTable retyped(Column column, DataType type) {
    List<Column> changed = new ArrayList<>(table.columns);
    changed.set(table.columnNames().indexOf(column.name), column.toBuilder().type(type).build());
    return selecting(from, changed, table.columnNames());
  }

  /** This table with other names for its columns, by position. */
  public SourceTable renamed(List<String> names) {
    if (names.size() != table.columns.size()) {
      throw new WriterException(
          "column lists " + names.size() + " columns, but the reader has " + table.columns.size());
    }
    List<Column> changed = new ArrayList<>();
    table.columns.forEach(
        old -> changed.add(old.toBuilder().name(names.get(changed.size())).build()));
    return selecting(from, changed, table.columnNames());
  }

  /**
   * A table of other columns, each of which is this table's column in {@code origins} at the same
   * position. It keeps the keys that lie within them.
   */
  public SourceTable selecting(String rows, List<Column> selected, List<String> origins) {
    List<String> lost = new ArrayList<>(omitted);
    List<Index> keys = within(table.keys, selected, origins, lost);
    return new SourceTable(
        new Table(table.name, selected, keys, table.foreignKeys, null, table.features),
        within(indexes, selected, origins, lost),
        lost,
        new Storage(rows, comment, version, bytes, hasSnapshots));
  }

  private static List<Index> within(
      List<Index> indexes, List<Column> selected, List<String> origins, List<String> lost) {
    List<Index> kept = new ArrayList<>();
    for (Index index : indexes) {
      if (origins.containsAll(index.columns)) {
        kept.add(
            new Index(
                index.name,
                index.columns.stream()
                    .map(part -> selected.get(origins.indexOf(part)).name)
                    .collect(toList())));
      } else {
        lost.add("key " + index.name + ", since the reader does not read all of its columns");
      }
    }
    return kept;
  }
}
