package matrixonewriter.source;

import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.server.Dialect;
import org.jspecify.annotations.Nullable;

/** The chosen tables of a snapshot, with just their chosen columns and rows. */
public final class ChosenTables {
  public final SourceNames names;
  public final List<SourceTable> tables = new ArrayList<>();

  /** Why each other chosen table cannot be read, by its label. */
  public final Map<String, WriterException> unreadable = new LinkedHashMap<>();

  private final Choices choices;
  private final Dialect target;
  private final Set<String> matchedColumns = new HashSet<>();

  public ChosenTables(Snapshot snapshot, String home, Choices choices, Dialect target) {
    this.choices = choices;
    this.target = target;
    names = new SourceNames(snapshot, home, choices);
    for (String schema : names.schemas) {
      List<TableName> own =
          names.tables.stream().filter(name -> name.database().equals(schema)).collect(toList());
      for (SourceTable whole :
          snapshot.describe(own, (name, why) -> unreadable.put(names.label(name), why))) {
        try {
          tables.add(shape(whole, snapshot));
        } catch (StaleSnapshotException e) {
          throw e;
        } catch (WriterException e) {
          unreadable.put(names.label(whole.table.name), e);
        }
      }
    }
    for (String pattern : choices.all(Choices.Option.EXCLUDE_COLUMNS)) {
      if (!matchedColumns.contains(pattern)
          && choices.isNew(Choices.Option.EXCLUDE_COLUMNS, pattern)
          && unreadable.isEmpty()) {
        throw new WriterException(
            "--exclude-columns: no chosen table has a column '"
                + pattern
                + "'; write table.column, or *.column");
      }
    }
  }

  /** Adds what only the table's values tell. Some of that matters only for a new table. */
  public SourceTable measure(Snapshot snapshot, SourceTable table, boolean forCreation) {
    BadDates badDates = choices.badDates();
    return snapshot.use(connection -> {
      SourceTable measured = connection.catalog().measure(table);
      measured = forCreation ? connection.catalog().measureIndexedTexts(measured) : measured;
      return badDates == null ? measured : badDates.count(connection, measured, target);
    });
  }

  private SourceTable shape(SourceTable whole, Snapshot snapshot) {
    TableName name = whole.table.name;
    List<Column> kept =
        whole.table.columns.stream()
            .filter(column -> !isExcluded(name, column.name))
            .collect(toList());
    if (kept.isEmpty()) {
      throw new WriterException(
          "--exclude-columns leaves it no column; leave it out with --exclude");
    }
    if (whole.mayHideColumns && !coversHiddenColumns(name)) {
      throw new WriterException(
          "this user may see only some of its columns; grant SELECT on the table, or name the others in --exclude-columns");
    }
    List<String> keptNames = kept.stream().map(column -> column.name).collect(toList());
    SourceTable shaped =
        whole
            .selecting(whole.from, kept, keptNames)
            .with(parts -> {
              parts.name = names.label(name);
              parts.filter = filter(name);
              parts.excludedColumns = whole.table.columnNames();
              parts.excludedColumns.removeAll(keptNames);
              parts.mapForeignKeys(key -> relabelled(key, parts));
            });
    BadDates badDates = choices.badDates();
    SourceTable mended =
        badDates == null ? shaped : badDates.apply(shaped, snapshot.source.engine.sql(), target);
    return snapshot.use(connection -> {
      if (!mended.filter.isEmpty()) {
        tryFilter(connection, mended);
      }
      return connection.catalog().forReading(mended);
    });
  }

  private static void tryFilter(SourceConnection connection, SourceTable table)
      throws SQLException {
    try {
      connection.query("SELECT 1" + table.fromWhere() + TableReader.ALL + " LIMIT 0");
    } catch (SQLException e) {
      if (connection.engine.isTransient(e)) {
        throw e;
      }
      throw new WriterException("the source refuses --where '" + table.filter + "'", e);
    }
  }

  private boolean isExcluded(TableName table, String column) {
    return excludes(pattern ->
        Stream.of(column, names.written(table) + "." + column, table + "." + column)
            .skip(pattern.contains(".") ? 1 : 0)
            .limit(pattern.contains(".") ? 2 : 1)
            .anyMatch(name -> NamePattern.matches(pattern, name)));
  }

  private boolean coversHiddenColumns(TableName table) {
    return excludes(pattern ->
        !pattern.contains(".")
            || names
                .matching(pattern.substring(0, pattern.lastIndexOf('.')))
                .contains(names.written(table)));
  }

  private boolean excludes(Predicate<String> applies) {
    List<String> patterns =
        choices.all(Choices.Option.EXCLUDE_COLUMNS).stream().filter(applies).collect(toList());
    matchedColumns.addAll(patterns);
    return !patterns.isEmpty();
  }

  private String filter(TableName table) {
    List<String> conditions =
        choices.all(Choices.Option.WHERE).stream()
            .filter(value -> names.matching(Choices.before(value)).contains(names.written(table)))
            .map(value -> Choices.after(value).replaceFirst(";$", ""))
            .collect(toList());
    // The target remembers it, and whoever may write there must get no statement into the source.
    if (conditions.stream().anyMatch(condition -> condition.contains(";"))) {
      throw new WriterException(
          "--where holds a semicolon; within a string, write it as CHAR(59) or chr(59)");
    }
    return String.join("\n) AND (", conditions);
  }

  /** The parent goes by its label from here on. */
  private @Nullable ForeignKey relabelled(ForeignKey key, SourceTable.Parts child) {
    if (!names.isAvailable(key.parent)) {
      child.note(Finding.Kind.FOREIGN_KEY, key.name, names.written(key.parent) + " is not copied");
    } else if (!key.columns.stream().allMatch(child.table::hasColumn)
        || key.parentColumns.stream().anyMatch(column -> isExcluded(key.parent, column))) {
      child.note(Finding.Kind.FOREIGN_KEY, key.name, "not all of its columns are read");
    } else {
      return key.toParent(key.parent.sibling(names.label(key.parent)));
    }
    return null;
  }
}
