package matrixonewriter.server;

import static java.util.Collections.emptyList;
import static java.util.Collections.emptyMap;
import static java.util.Collections.emptySet;
import static java.util.Collections.singletonList;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TableDefinition;
import matrixonewriter.schema.TableFeatures;
import org.jspecify.annotations.Nullable;

/** Describes tables. It needs no more than the INSERT privilege, and learns more where it may. */
public final class Catalog {
  /** A table, and what tells whether it has changed since. */
  public static final class Entry {
    public final Table table;
    public final TableSignature signature;

    /** Null where the user may not read it. */
    public final @Nullable TableDefinition definition;

    Entry(Table table, TableSignature signature, @Nullable TableDefinition definition) {
      this.definition = definition;
      this.table = table;
      this.signature = signature;
    }
  }

  private static final Pattern NEXT_NUMBER = Pattern.compile(" AUTO_INCREMENT=\\d+");

  /** As a number, so that the session's time zone does not change it. */
  private static final String CREATED_AT = "UNIX_TIMESTAMP(create_time)";

  private final TargetConnection connection;
  private final ServerInfo server;

  public Catalog(TargetConnection connection, ServerInfo server) {
    this.connection = connection;
    this.server = server;
  }

  public Table describe(TableName given) throws SQLException {
    return entry(given).table;
  }

  /** Refuses what cannot take a job's rows exactly: a view, or a table without transactions. */
  public Entry entry(TableName given) throws SQLException {
    return entries(singletonList(given)).get(0);
  }

  /**
   * For tables of one database. A query for all of them costs the server little more than one for
   * each.
   */
  public List<Entry> entries(List<TableName> given) throws SQLException {
    List<TableName> names = given.stream().map(this::stored).collect(toList());
    String database = names.get(0).database();
    List<String> tables = names.stream().map(TableName::name).collect(toList());
    Map<String, List<List<@Nullable String>>> statuses =
        rowsByTable(
            database, tables, "table_type, engine, create_options, " + CREATED_AT, "tables", "");
    List<@Nullable String> texts = new ArrayList<>();
    for (TableName name : names) {
      List<@Nullable String> status =
          onlyRow(name, statuses.getOrDefault(name.name(), emptyList()));
      requireTransactionalTable(name, CatalogRows.text(status, 0), CatalogRows.text(status, 1));
      // Before the columns, so that a change in between shows in the signature.
      texts.add(showCreate(name));
    }
    Map<String, List<List<@Nullable String>>> columns = columnRows(database, tables);
    List<List<@Nullable String>> references = references(database, tables);
    List<Entry> entries = new ArrayList<>();
    for (TableName name : names) {
      entries.add(
          entry(
              name,
              texts.get(entries.size()),
              requireNonNull(statuses.get(name.name())).get(0),
              columns.getOrDefault(name.name(), emptyList()),
              references));
    }
    return entries;
  }

  private Entry entry(
      TableName name,
      @Nullable String text,
      List<@Nullable String> status,
      List<List<@Nullable String>> columnRows,
      List<List<@Nullable String>> references)
      throws SQLException {
    String signature = text == null ? definitionText(name, false) : text;
    TableDefinition definition = text == null ? null : new TableDefinition(text);
    List<Column> columns =
        CatalogRows.columns(
            columnRows, definition == null ? emptyMap() : definition.fullTypes(), server.dialect);
    Set<String> setOnUpdate = definition == null ? emptySet() : definition.setOnUpdate();
    columns.replaceAll(column ->
        setOnUpdate.contains(column.name.toLowerCase(Locale.ROOT))
            ? column.toBuilder().setOnUpdate(true).build()
            : column);
    String unusual = definition == null ? null : definition.unusualClause();
    boolean plain = definition != null && unusual == null;
    // SHOW INDEX costs MatrixOne as much as loading a small table does.
    List<List<@Nullable String>> indexRows = plain ? emptyList() : indexRows(name);
    List<ForeignKey> foreignKeys =
        references.stream().anyMatch(row -> child(row).equals(name)) ? null : emptyList();
    boolean partitioned =
        CatalogRows.text(status, 2).contains("partitioned") && hasPartitions(name);
    return new Entry(
        new Table(
            name,
            columns,
            plain ? requireNonNull(definition).uniqueKeys() : CatalogRows.uniqueKeys(indexRows),
            definition == null ? foreignKeys : definition.foreignKeys(name),
            referencedColumns(name, references),
            features(definition, unusual, columns, indexRows, partitioned)),
        new TableSignature(name, text != null, signature, CatalogRows.text(status, 3)),
        definition);
  }

  private static void requireTransactionalTable(TableName name, String type, String engine) {
    if (!type.equals("BASE TABLE")) {
      throw new WriterException(
          name
              + " is "
              + (type.contains("VIEW") ? "a view" : "of the type " + type)
              + "; name an ordinary table");
    }
    if (!engine.matches("(?i)|Tae|InnoDB|RocksDB|ndbcluster")) {
      throw new WriterException(
          name
              + " has the storage engine "
              + engine
              + ", which lacks transactions, so a batch could not be undone and sent again. Use ALTER TABLE ... ENGINE = InnoDB");
    }
  }

  /** Without the definition, the catalog still shows each feature that a direct load gets wrong. */
  private static TableFeatures features(
      @Nullable TableDefinition definition,
      @Nullable String unusualClause,
      List<Column> columns,
      List<List<@Nullable String>> indexRows,
      boolean partitioned) {
    boolean special = indexRows.stream().anyMatch(CatalogRows::isSpecialIndex);
    boolean hasCounter = columns.stream().anyMatch(column -> column.autoIncrement);
    if (definition != null) {
      return new TableFeatures(
          unusualClause,
          special,
          partitioned,
          hasCounter,
          definition.partitioning(),
          definition.checks(),
          definition.columnClauses());
    }
    String unusual = null;
    if (partitioned) {
      unusual = "PARTITION BY";
    } else if (special || indexRows.stream().anyMatch(row -> CatalogRows.prefix(row) > 0)) {
      unusual = "a special or prefix index";
    } else if (columns.stream().anyMatch(column -> column.generated)) {
      unusual = "a generated column";
    }
    return new TableFeatures(
        unusual, special, partitioned, hasCounter, null, emptyList(), emptyMap());
  }

  /** MatrixOne 3 calls a table partitioned even where it has ignored the clause. */
  private boolean hasPartitions(TableName name) throws SQLException {
    return !connection
        .queryRow(
            "SELECT COUNT(partition_name) FROM information_schema.partitions WHERE table_schema = ? AND table_name = ?",
            name.database(),
            name.name())
        .get(0)
        .equals("0");
  }

  boolean hasChildren(TableName name) throws SQLException {
    List<List<String>> referenced =
        referencedColumns(name, references(name.database(), singletonList(name.name())));
    return referenced == null || !referenced.isEmpty();
  }

  /** The tables whose foreign keys refer to this one. */
  public List<TableName> children(TableName given) throws SQLException {
    TableName name = stored(given);
    return children(name, references(name.database(), singletonList(name.name())));
  }

  private static List<TableName> children(TableName name, List<List<@Nullable String>> references) {
    return references.stream()
        .filter(
            row -> new TableName(CatalogRows.text(row, 2), CatalogRows.text(row, 3)).equals(name))
        .map(Catalog::child)
        .collect(toList());
  }

  /** The foreign keys from these tables, and those to them. */
  private List<List<@Nullable String>> references(String database, List<String> tables)
      throws SQLException {
    String among = Sql.among(tables.size());
    return connection.query(
        "SELECT DISTINCT constraint_schema, table_name, unique_constraint_schema, referenced_table_name FROM information_schema.referential_constraints"
            + " WHERE (constraint_schema = ? AND table_name"
            + among
            + ") OR (unique_constraint_schema = ? AND referenced_table_name"
            + among
            + ")",
        Stream.of("from", "to")
            .flatMap(end -> CatalogQuery.parameters(database, tables))
            .toArray());
  }

  /** Only a child's own definition says which columns it refers to. */
  private @Nullable List<List<String>> referencedColumns(
      TableName name, List<List<@Nullable String>> references) throws SQLException {
    List<List<String>> referenced = new ArrayList<>();
    for (TableName child : children(name, references)) {
      String text = showCreate(child);
      if (text == null) {
        return null;
      }
      new TableDefinition(text)
          .foreignKeys(child).stream()
              .filter(key -> stored(key.parent).equals(name))
              .forEach(key -> referenced.add(key.parentColumns));
    }
    return referenced;
  }

  private static TableName child(List<@Nullable String> reference) {
    return new TableName(CatalogRows.text(reference, 0), CatalogRows.text(reference, 1));
  }

  /** The tables beside {@code table} whose names start with {@code prefix}. */
  public List<String> tablesStartingWith(TableName table, String prefix) throws SQLException {
    return connection
        .query(
            "SELECT table_name FROM information_schema.tables WHERE table_schema = ?",
            table.database())
        .stream()
        .map(row -> CatalogRows.text(row, 0))
        .filter(name -> name.startsWith(prefix))
        .collect(toList());
  }

  public boolean hasDatabase(String database) throws SQLException {
    return connection.query("SHOW DATABASES").stream()
        .anyMatch(row -> database.equalsIgnoreCase(row.get(0)));
  }

  /**
   * Each table's columns, with just their names and types. One query for each table would outlast a
   * small table's rows.
   */
  public Map<String, List<Column>> columnsByTable(String database) throws SQLException {
    Map<String, List<Column>> tables = new HashMap<>();
    String fields = "column_name, " + server.dialect.columnTypeSql();
    rowsByTable(stored(new TableName(database, "")).database(), emptyList(), fields, "columns", "")
        .forEach((table, rows) ->
            tables.put(table, rows.stream().map(CatalogRows::typedName).collect(toList())));
    return tables;
  }

  public boolean exists(TableName given) throws SQLException {
    return !statusRows(stored(given), "table_name").isEmpty();
  }

  String createdAt(TableName name) throws SQLException {
    return CatalogRows.text(onlyRow(name, statusRows(name, CREATED_AT)), 0);
  }

  /** Text that changes whenever a column, a key or a constraint does. */
  String definitionText(TableName name, boolean visible) throws SQLException {
    if (visible) {
      return NEXT_NUMBER
          .matcher(connection.queryRow("SHOW CREATE TABLE " + Sql.name(name)).get(1))
          .replaceFirst("");
    }
    return columnRows(name.database(), singletonList(name.name())).values().toString()
        + indexRows(name).stream()
            .map(row -> row.subList(1, 5).toString())
            .sorted()
            .collect(joining());
  }

  private @Nullable String showCreate(TableName name) throws SQLException {
    try {
      return definitionText(name, true);
    } catch (SQLException e) {
      // A child table can be dropped at any moment, and MatrixOne 2 cannot show ON DELETE SET NULL.
      if (Fault.of(e) != Fault.DENIED
          && Fault.of(e) != Fault.MISSING_TABLE
          && !Fault.isSyntaxError(e)) {
        throw e;
      }
      return null;
    }
  }

  private static List<@Nullable String> onlyRow(TableName name, List<List<@Nullable String>> rows)
      throws SQLException {
    if (rows.isEmpty()) {
      throw new SQLException(
          "table " + name + " does not exist, or this user may not see it",
          "42S02",
          Fault.NO_SUCH_TABLE);
    }
    return rows.get(0);
  }

  private List<List<@Nullable String>> statusRows(TableName name, String fields)
      throws SQLException {
    return rowsByTable(name.database(), singletonList(name.name()), fields, "tables", "")
        .getOrDefault(name.name(), emptyList());
  }

  private Map<String, List<List<@Nullable String>>> columnRows(String database, List<String> tables)
      throws SQLException {
    return rowsByTable(
        database,
        tables,
        CatalogRows.columnFields(server.dialect),
        "columns",
        " ORDER BY ordinal_position");
  }

  private Map<String, List<List<@Nullable String>>> rowsByTable(
      String database, List<String> tables, String fields, String view, String order)
      throws SQLException {
    CatalogQuery query = new CatalogQuery(database, tables, fields, view, order);
    return query.byTable(connection.query(query.sql, (Object[]) query.parameters()));
  }

  private List<List<@Nullable String>> indexRows(TableName name) throws SQLException {
    return connection.query("SHOW INDEX FROM " + Sql.name(name));
  }

  private TableName stored(TableName name) {
    return server.foldsTableNames
        ? new TableName(
            name.database().toLowerCase(Locale.ROOT), name.name().toLowerCase(Locale.ROOT))
        : name;
  }
}
