package matrixonewriter.source;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Check;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TableFeatures;
import matrixonewriter.translate.Syntax;
import org.jspecify.annotations.Nullable;

/**
 * A table of a source, or the result of a reader's query, with what only a source can tell of it.
 */
public final class SourceTable {
  /** A table while it is put together. The fields are those of {@link SourceTable}. */
  public static final class Parts {
    public Table table;
    public String name;
    public String from;
    public String filter = "";
    public List<Index> indexes = new ArrayList<>();
    public List<Index> fulltextIndexes = new ArrayList<>();
    public List<Check> checks = new ArrayList<>();
    public List<Finding> findings = new ArrayList<>();
    public List<String> origins = new ArrayList<>();
    public List<String> excludedColumns = new ArrayList<>();
    public List<String> shortTexts = new ArrayList<>();
    public Map<String, DataType> sharedTypes = new HashMap<>();
    public @Nullable Syntax syntax;
    public String comment = "";
    public String version = "";
    public long bytes;
    public long estimatedRows;
    public boolean hasSnapshots = true;
    public boolean mayHideColumns;
    public boolean isView;
    public List<ForeignKey> unloggedCascades = emptyList();

    public Parts(Table table, String from) {
      this.table = table;
      this.from = from;
      name = table.name.name();
      origins.addAll(table.columnNames());
    }

    public void note(Finding.Kind kind, String part, String detail) {
      findings.add(new Finding(kind, table.name, part, detail));
    }

    /** Puts it in the place of the column of the same name. */
    public void replace(Column column) {
      List<Column> columns = new ArrayList<>(table.columns);
      columns.set(table.columnNames().indexOf(column.name), column);
      table = table.with(columns, table.keys, table.visibleForeignKeys());
    }

    /** Keeps the foreign keys for which the function gives one. */
    public void mapForeignKeys(Function<ForeignKey, @Nullable ForeignKey> change) {
      List<ForeignKey> kept = new ArrayList<>();
      table
          .visibleForeignKeys()
          .forEach(key -> Optional.ofNullable(change.apply(key)).ifPresent(kept::add));
      table = table.with(table.columns, table.keys, kept);
    }
  }

  public final Table table;

  /** Its name in the target, after its database if that is not the one of --to. */
  public final String name;

  /** What follows FROM in a query of this table's rows. It may be given an alias. */
  public final String from;

  /** The user's condition for the rows to read, or empty text for all. */
  public final String filter;

  /** The indexes that are not unique. */
  public final List<Index> indexes;

  public final List<Index> fulltextIndexes;

  public final List<Check> checks;

  /** What the table has that this description cannot hold. */
  public final List<Finding> findings;

  /** For each column, its name in the source's expressions, or empty text. */
  public final List<String> origins;

  /** The columns that the user has left out. */
  public final List<String> excludedColumns;

  /** The indexed columns of unlimited length whose values all fit a VARCHAR. */
  public final List<String> shortTexts;

  /** The target's type for each column that must match the other end of a foreign key. */
  public final Map<String, DataType> sharedTypes;

  /** Of its expressions. The result of a query has none. */
  public final @Nullable Syntax syntax;

  public final String comment;

  /** Text by which its catalog can tell later that it is still the same table. */
  public final String version;

  /** Roughly what it takes on the source's disk. */
  public final long bytes;

  public final long estimatedRows;

  /** False where its rows can change under a snapshot. */
  public final boolean hasSnapshots;

  /** Whether it may have columns that this user cannot see. */
  public final boolean mayHideColumns;

  public final boolean isView;

  /** The foreign keys that change its rows with no word in the log, whatever has been chosen. */
  public final List<ForeignKey> unloggedCascades;

  public SourceTable(Parts parts) {
    table = parts.table;
    name = parts.name;
    from = parts.from;
    filter = parts.filter;
    indexes = parts.indexes;
    fulltextIndexes = parts.fulltextIndexes;
    checks = parts.checks;
    findings = parts.findings;
    origins = parts.origins;
    excludedColumns = parts.excludedColumns;
    shortTexts = parts.shortTexts;
    sharedTypes = parts.sharedTypes;
    syntax = parts.syntax;
    comment = parts.comment;
    version = parts.version;
    bytes = parts.bytes;
    estimatedRows = parts.estimatedRows;
    hasSnapshots = parts.hasSnapshots;
    mayHideColumns = parts.mayHideColumns;
    isView = parts.isView;
    unloggedCascades = parts.unloggedCascades;
  }

  /** The rows of a query or a file. */
  public static SourceTable ofRows(String from, List<Column> columns, List<Index> keys) {
    return new SourceTable(
        new Parts(
            new Table(new TableName("", ""), columns, keys, emptyList(), null, TableFeatures.NONE),
            from));
  }

  /** A changed copy. */
  public SourceTable with(Consumer<Parts> change) {
    Parts parts = new Parts(table, from);
    parts.name = name;
    parts.filter = filter;
    parts.indexes = new ArrayList<>(indexes);
    parts.fulltextIndexes = new ArrayList<>(fulltextIndexes);
    parts.checks = new ArrayList<>(checks);
    parts.findings = new ArrayList<>(findings);
    parts.origins = new ArrayList<>(origins);
    parts.excludedColumns = new ArrayList<>(excludedColumns);
    parts.shortTexts = new ArrayList<>(shortTexts);
    parts.sharedTypes = new HashMap<>(sharedTypes);
    parts.syntax = syntax;
    parts.comment = comment;
    parts.version = version;
    parts.bytes = bytes;
    parts.estimatedRows = estimatedRows;
    parts.hasSnapshots = hasSnapshots;
    parts.mayHideColumns = mayHideColumns;
    parts.isView = isView;
    parts.unloggedCascades = unloggedCascades;
    change.accept(parts);
    return new SourceTable(parts);
  }

  public SourceTable retyped(Column column, DataType type) {
    return with(parts -> parts.replace(column.toBuilder().type(type).build()));
  }

  /** What follows a select list, up to and with WHERE or AND. The table's alias is t. */
  public String fromWhere() {
    // The line ends any comment in the user's condition.
    return " FROM " + from + " t WHERE " + (filter.isEmpty() ? "" : "(" + filter + "\n) AND ");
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
   * A table of other columns, each of which is this table's column in {@code picked} at the same
   * position. It keeps the keys that lie within them.
   */
  public SourceTable selecting(String rows, List<Column> selected, List<String> picked) {
    Map<String, String> names = new HashMap<>();
    for (int place = picked.size() - 1; place >= 0; place--) {
      names.put(picked.get(place), selected.get(place).name);
    }
    List<String> own = table.columnNames();
    return with(parts -> {
      parts.from = rows;
      parts.table =
          table.with(
              selected,
              within(table.keys, names, Finding.Kind.UNIQUE_KEY, parts),
              table.visibleForeignKeys());
      parts.indexes = within(indexes, names, Finding.Kind.INDEX, parts);
      parts.fulltextIndexes = within(fulltextIndexes, names, Finding.Kind.INDEX, parts);
      parts.origins =
          picked.stream()
              .map(name -> own.contains(name) ? origins.get(own.indexOf(name)) : "")
              .collect(toList());
      parts.shortTexts.replaceAll(name -> names.getOrDefault(name, ""));
    });
  }

  private static List<Index> within(
      List<Index> indexes, Map<String, String> names, Finding.Kind kind, Parts parts) {
    List<Index> kept = new ArrayList<>();
    for (Index index : indexes) {
      if (names.keySet().containsAll(index.columns)) {
        kept.add(new Index(index.name, index.columns.stream().map(names::get).collect(toList())));
      } else {
        parts.note(kind, index.name, "not all of its columns are read");
      }
    }
    return kept;
  }
}
