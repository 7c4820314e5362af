package matrixonewriter.source;

import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.VARCHAR;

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
  private static final int LONGEST_VARCHAR = 65_535;

  protected final SourceConnection source;

  protected SourceCatalog(SourceConnection source) {
    this.source = source;
  }

  /** Where a table's bare name is looked up: MySQL's database, or PostgreSQL's schema. */
  public abstract String currentSchema() throws SQLException;

  /** The table that a job file names in SQL. */
  public abstract TableName resolve(String written) throws SQLException;

  /** What the schema holds besides its tables and views, and what this user cannot see of that. */
  public abstract List<Finding> otherObjects(String schema) throws SQLException;

  /** The source's own DDL for something that was not copied, or empty text. */
  public abstract String definition(Finding leftover) throws SQLException;

  public abstract SourceTable describe(TableName name) throws SQLException;

  public abstract SourceView view(TableName name) throws SQLException;

  /** Adds what only the table's values tell, such as the size of a number that declares none. */
  public abstract SourceTable measure(SourceTable table) throws SQLException;

  /** Finds the text columns that can become a VARCHAR, which an index needs. */
  public SourceTable measureIndexedTexts(SourceTable table) throws SQLException {
    List<String> fitting = new ArrayList<>();
    for (Column column : table.table.columns) {
      if (column.type.is(TEXT, VARCHAR)
          && (column.type.is(TEXT) || column.type.size < 0)
          && table.indexes.stream().anyMatch(index -> index.columns.contains(column.name))
          && !hasRow(table, column, "OCTET_LENGTH(%s) > " + LONGEST_VARCHAR)) {
        fitting.add(column.name);
      }
    }
    return table.with(parts -> parts.shortTexts = fitting);
  }

  /** Whether some row meets the condition, in which %s stands for the column. */
  protected boolean hasRow(SourceTable table, Column column, String condition) throws SQLException {
    return !source
        .query(
            "SELECT 1"
                + table.fromWhere()
                + condition.replace("%s", source.engine.sql().quote(column.name))
                + " LIMIT 1")
        .isEmpty();
  }

  /** Tables of one schema. */
  protected List<SourceTable> describeAll(List<TableName> names) throws SQLException {
    List<SourceTable> tables = new ArrayList<>();
    for (TableName name : names) {
      tables.add(describe(name));
    }
    return tables;
  }

  /** For a command, which can also read what a DataX reader cannot. */
  protected SourceTable forReading(SourceTable table) throws SQLException {
    return table;
  }

  protected abstract Map<TableName, TableVersion> versions(String schema) throws SQLException;

  /** All that has rows but is not a table. */
  protected abstract List<String> viewNames(String schema) throws SQLException;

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
      SourceSql sql = source.engine.sql();
      return !source
          .query(
              "SELECT 1 FROM "
                  + sql.quote(name.database())
                  + "."
                  + sql.quote(name.name())
                  + " LIMIT 1")
          .isEmpty();
    } catch (SQLException e) {
      if (Fault.of(e) != Fault.DENIED) {
        throw e;
      }
      return false;
    }
  }

  /**
   * {@code indexRows} has, for each column of each index in order: the index; PRIMARY, UNIQUE or
   * PLAIN; the column; and what is special about the index, if anything is.
   */
  protected SourceTable.Parts assemble(
      TableName name,
      String from,
      List<Column> columns,
      List<List<String>> indexRows,
      List<ForeignKey> foreignKeys)
      throws SQLException {
    if (columns.isEmpty()) {
      throw new SQLException("table " + name.name() + " has no column that this user may see");
    }
    List<Index> keys = new ArrayList<>();
    SourceTable.Parts parts =
        new SourceTable.Parts(
            new Table(name, columns, keys, foreignKeys, null, TableFeatures.NONE), from);
    parts.syntax = source.engine.syntax();
    for (List<List<String>> rows : byName(indexRows)) {
      Index index = new Index(rows.get(0).get(0), field(rows, 2));
      String kind = rows.get(0).get(1);
      String special =
          index.columns.contains("")
              ? "on an expression"
              : rows.get(0).get(3).toLowerCase(Locale.ROOT);
      if (special.equals("fulltext")) {
        parts.fulltextIndexes.add(index);
      } else if (!special.isEmpty()) {
        parts.note(
            kind.equals("PLAIN") ? Finding.Kind.INDEX : Finding.Kind.UNIQUE_KEY,
            index.name,
            special);
      } else if (kind.equals("PRIMARY")) {
        keys.add(0, new Index(Index.PRIMARY, index.columns));
      } else {
        (kind.equals("UNIQUE") ? keys : parts.indexes).add(index);
      }
    }
    return parts;
  }

  /** Each row has a finding's kind, its owner, its part and its detail. */
  protected static List<Finding> findings(String schema, List<List<String>> rows) {
    return rows.stream()
        .map(row ->
            new Finding(
                Finding.Kind.valueOf(row.get(0)),
                new TableName(schema, row.get(1)),
                row.get(2),
                row.get(3)))
        .collect(toList());
  }

  /** Groups rows by their first value. */
  public static Collection<List<List<String>>> byName(List<List<String>> rows) {
    Map<String, List<List<String>>> groups = new LinkedHashMap<>();
    rows.forEach(row -> groups.computeIfAbsent(row.get(0), name -> new ArrayList<>()).add(row));
    return groups.values();
  }

  public static List<String> field(List<List<String>> rows, int index) {
    return rows.stream().map(row -> row.get(index)).collect(toList());
  }
}
