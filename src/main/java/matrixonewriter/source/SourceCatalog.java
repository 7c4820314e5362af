package matrixonewriter.source;

import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TableFeatures;
import matrixonewriter.server.Fault;

/**
 * Describes a source's tables. Each engine supplies the queries, and this puts their rows together.
 */
public abstract class SourceCatalog {
  protected final SourceConnection source;

  protected SourceCatalog(SourceConnection source) {
    this.source = source;
  }

  /** Where a table's bare name is looked up: MySQL's database, or PostgreSQL's schema. */
  public abstract String currentSchema() throws SQLException;

  /** The table that a job file names in SQL. */
  public abstract TableName resolve(String written) throws SQLException;

  /** What the schema holds besides its tables, each as in "view sales". */
  public abstract List<String> otherObjects(String schema) throws SQLException;

  public abstract SourceTable describe(TableName name) throws SQLException;

  /** Gives each column whose type declares no size the one that its values need. */
  public SourceTable measure(SourceTable table) throws SQLException {
    return table;
  }

  /** Tables of one schema, for a command, which can also read what a DataX reader cannot. */
  protected abstract List<SourceTable> describeForReading(List<TableName> names)
      throws SQLException;

  protected abstract List<String> tableNames(String schema) throws SQLException;

  /**
   * Keeps DDL away from the table, and tells whether none has changed it since it was described.
   */
  protected abstract boolean lockUnchanged(SourceTable table) throws SQLException;

  /** Whether a snapshot's only sign of a TRUNCATE is that the table has lost all of its rows. */
  protected boolean hidesTruncate() throws SQLException {
    return false;
  }

  /** A table that this user may not read counts as empty. It fails when it is read. */
  boolean hasRows(TableName name) throws SQLException {
    try {
      return !source
          .query("SELECT 1 FROM " + source.engine.sql().quote(name.name()) + " LIMIT 1")
          .isEmpty();
    } catch (SQLException e) {
      if (Fault.of(e) != Fault.DENIED) {
        throw e;
      }
      return false;
    }
  }

  /**
   * {@code indexRows} has, for each column of each index in order: the index; PRIMARY, UNIQUE,
   * PLAIN or else what is special about it; and the column.
   */
  protected static SourceTable assemble(
      TableName name,
      List<Column> columns,
      List<List<String>> indexRows,
      List<ForeignKey> foreignKeys,
      List<String> otherFeatures,
      SourceTable.Storage storage)
      throws SQLException {
    if (columns.isEmpty()) {
      throw new SQLException("table " + name.name() + " has no column that this user may see");
    }
    List<String> omitted = new ArrayList<>(otherFeatures);
    List<Index> keys = new ArrayList<>();
    List<Index> indexes = new ArrayList<>();
    for (List<List<String>> parts : byName(indexRows)) {
      String index = parts.get(0).get(0);
      String kind = parts.get(0).get(1);
      if (field(parts, 2).contains("")) {
        omitted.add("index " + index + " on an expression");
      } else if (kind.equals("PRIMARY")) {
        keys.add(0, new Index(Index.PRIMARY, field(parts, 2)));
      } else if (kind.matches("UNIQUE|PLAIN")) {
        (kind.equals("UNIQUE") ? keys : indexes).add(new Index(index, field(parts, 2)));
      } else {
        omitted.add(kind.toLowerCase(Locale.ROOT) + " index " + index);
      }
    }
    List<ForeignKey> withinSchema = new ArrayList<>();
    for (ForeignKey key : foreignKeys) {
      if (key.parent.database().equals(name.database())) {
        withinSchema.add(key);
      } else {
        omitted.add("foreign key " + key.name + " to " + key.parent);
      }
    }
    return new SourceTable(
        new Table(name, columns, keys, withinSchema, null, TableFeatures.NONE),
        indexes,
        omitted,
        storage);
  }

  /** Groups rows by their first value. */
  protected static Collection<List<List<String>>> byName(List<List<String>> rows) {
    Map<String, List<List<String>>> groups = new LinkedHashMap<>();
    rows.forEach(row -> groups.computeIfAbsent(row.get(0), name -> new ArrayList<>()).add(row));
    return groups.values();
  }

  protected static List<String> field(List<List<String>> rows, int index) {
    return rows.stream().map(row -> row.get(index)).collect(toList());
  }
}
