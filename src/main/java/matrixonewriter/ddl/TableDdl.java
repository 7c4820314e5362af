package matrixonewriter.ddl;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.BLOB;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.JSON;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.VARCHAR;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Check;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.Index;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Sql;
import matrixonewriter.server.Trait;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceTable;
import matrixonewriter.translate.Untranslatable;
import org.jspecify.annotations.Nullable;

/** The table that a source's table becomes in the target, and what that leaves out. */
public final class TableDdl {
  /**
   * The session for these statements and for a copy's rows: instants are in UTC, an id of 0 stays
   * 0, and the source has judged the foreign keys.
   */
  public static final List<String> SESSION =
      Collections.unmodifiableList(
          asList(
              "SET time_zone = '+00:00'",
              "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,STRICT_ALL_TABLES'",
              "SET foreign_key_checks = 0"));

  public final SourceTable source;
  public final TableName target;
  public final Rules rules;
  final Dialect dialect;
  final TypeMapping types;
  final List<ColumnDdl> columns = new ArrayList<>();

  /**
   * Unless the caller {@code comparesRows} with the source afterwards, a column is generated only
   * where no server could compute another value.
   */
  public TableDdl(SourceTable source, TableName target, Dialect dialect, boolean comparesRows) {
    this.source = source;
    this.target = target;
    this.dialect = dialect;
    types = new TypeMapping(TargetLimits.of(dialect));
    rules = new Rules(source, this::type);
    Set<String> seen = new HashSet<>();
    for (Column column : source.table.columns) {
      if (column.name.isEmpty() || !seen.add(column.name.toLowerCase(Locale.ROOT))) {
        throw new WriterException(
            "table "
                + target
                + " needs a name of its own for each column, but got '"
                + column.name
                + "'");
      }
      ColumnDdl ddl = new ColumnDdl(column, type(column), isNumbered(column), dialect);
      columns.add(ddl);
      addDefault(ddl);
      addGeneration(column, comparesRows);
    }
    source.checks.forEach(this::addCheck);
    source.indexes.forEach(this::addIndex);
    source.fulltextIndexes.forEach(
        index -> rules.add(Finding.Kind.INDEX, index.name, "FULLTEXT " + clause(index)));
  }

  public static String createDatabase(String name) {
    return "CREATE DATABASE IF NOT EXISTS " + Sql.name(name);
  }

  private DataType type(Column column) {
    DataType usual = types.of(column.type);
    boolean indexed =
        isIn(source.indexes, column)
            && (usual.is(ENUM)
                ? !dialect.has(Trait.INDEXES_ENUMS)
                : source.shortTexts.contains(column.name) && types.indexesLongText());
    return source.sharedTypes.getOrDefault(
        column.name, indexed || isInKey(column) ? types.inKey(column.type) : usual);
  }

  private boolean isInKey(Column column) {
    return isIn(source.table.keys, column) || isInForeignKey(column);
  }

  private boolean isInForeignKey(Column column) {
    return source.table.visibleForeignKeys().stream()
        .anyMatch(key -> key.columns.contains(column.name));
  }

  private static boolean isIn(List<Index> indexes, Column column) {
    return indexes.stream().anyMatch(index -> index.columns.contains(column.name));
  }

  private boolean isNumbered(Column column) {
    boolean first = columns.stream().noneMatch(other -> other.numbered);
    boolean leadsKey =
        Stream.concat(source.table.keys.stream(), source.indexes.stream())
            .anyMatch(key -> key.columns.get(0).equals(column.name));
    boolean possible =
        type(column).is(INTEGER) && (dialect.has(Trait.NUMBERS_ANY_COLUMN) || (first && leadsKey));
    if (column.autoIncrement && (column.nullable || !possible)) {
      rules.note(
          Finding.Kind.NUMBERING,
          column.name,
          possible
              ? "it allows NULL, which would be given a number"
              : "the server cannot number such a column");
    }
    return column.autoIncrement && !column.nullable && possible;
  }

  private void addDefault(ColumnDdl ddl) {
    Column column = ddl.source;
    if (ddl.plainDefault != null
        || (column.defaultValue == null && column.defaultExpression == null)) {
      return;
    }
    if (ddl.type.is(JSON)) {
      rules.note(Finding.Kind.DEFAULT, column.name, "a JSON column takes none");
    } else if (column.defaultExpression == null) {
      rules.note(
          Finding.Kind.DEFAULT, column.name, "the server cannot hold " + column.defaultValue);
    } else {
      rules.translate(
          Finding.Kind.DEFAULT, column.name, column.defaultExpression, "", ddl::asDefault);
    }
  }

  private void addGeneration(Column column, boolean comparesRows) {
    if (!column.generated) {
      return;
    }
    if (!dialect.has(Trait.COMPUTES_RULES)) {
      rules.note(Finding.Kind.GENERATION, column.name, "this server has no generated columns");
    } else if (source.table.rowKey().contains(column) || isInForeignKey(column)) {
      rules.note(Finding.Kind.GENERATION, column.name, "it names a row");
    } else {
      rules.translate(
          Finding.Kind.GENERATION,
          column.name,
          Objects.toString(column.generation, ""),
          "",
          term -> {
            if (!comparesRows
                && !(term.portable && column.type.is(INTEGER, DECIMAL, VARCHAR, TEXT))) {
              throw new Untranslatable(
                  "a job cannot compare its values with the source's, as migrate does");
            }
            return term.sql;
          });
    }
  }

  private void addCheck(Check check) {
    if (dialect.has(Trait.COMPUTES_RULES)) {
      rules.translate(
          Finding.Kind.CHECK, check.name, check.condition, check.valueColumn, term -> term.sql);
    } else {
      rules.note(Finding.Kind.CHECK, check.name, "this server enforces none");
    }
  }

  private void addIndex(Index index) {
    if (columns.stream()
        .anyMatch(column ->
            index.columns.contains(column.source.name) && column.type.is(TEXT, BLOB, JSON))) {
      rules.note(Finding.Kind.INDEX, index.name, "on a column of unlimited length");
    } else {
      rules.add(Finding.Kind.INDEX, index.name, clause(index));
    }
  }

  private static String clause(Index index) {
    return "KEY " + Sql.name(index.name) + " (" + Sql.names(index.columns) + ")";
  }

  static String keyClause(Index key) {
    return key.isPrimary()
        ? "PRIMARY KEY (" + Sql.names(key.columns) + ")"
        : "UNIQUE " + clause(key);
  }

  static String checkClause(Rules.Rule check) {
    return "CONSTRAINT " + Sql.name(check.name) + " CHECK (" + check.sql + ")";
  }

  /** CREATE TABLE, without foreign keys. */
  public String create() {
    return create(target, rules.kept(), false);
  }

  /** The same for a script, which cannot leave out what the server refuses or computes wrongly. */
  public String createPlain() {
    return create(
        target,
        rules.kept(Finding.Kind.INDEX).stream()
            .filter(index -> !isFulltext(index))
            .collect(toList()),
        false);
  }

  boolean isFulltext(Rules.Rule rule) {
    return rule.kind == Finding.Kind.INDEX
        && source.fulltextIndexes.stream().anyMatch(index -> index.name.equals(rule.name));
  }

  /** A {@code trial} table's checks have no names, which MySQL wants unique in a database. */
  String create(TableName name, List<Rules.Rule> included, boolean trial) {
    List<String> clauses = new ArrayList<>();
    for (ColumnDdl column : columns) {
      clauses.add(
          Sql.name(column.source.name)
              + column.definition(
                  column.type,
                  column.source.nullable,
                  column.numbered,
                  defaultOf(column, included),
                  Rules.sql(included, Finding.Kind.GENERATION, column.source.name)));
    }
    source.table.keys.forEach(key -> clauses.add(keyClause(key)));
    for (Rules.Rule rule : included) {
      if (!rule.kind.isOfColumn()) {
        clauses.add(
            rule.kind != Finding.Kind.CHECK
                ? rule.sql
                : trial ? "CHECK (" + rule.sql + ")" : checkClause(rule));
      }
    }
    // MatrixOne compares text as bytes whatever the collation. This makes MySQL do the same.
    return "CREATE TABLE IF NOT EXISTS "
        + Sql.name(name)
        + " (\n  "
        + String.join(",\n  ", clauses)
        + "\n) COLLATE = utf8mb4_bin"
        + nextNumberOfCreate().map(next -> " AUTO_INCREMENT = " + next).orElse("")
        + ColumnDdl.comment(source.comment);
  }

  static @Nullable String defaultOf(ColumnDdl column, List<Rules.Rule> included) {
    return column.plainDefault == null
        ? Rules.sql(included, Finding.Kind.DEFAULT, column.source.name)
        : column.plainDefault;
  }

  /** CREATE TABLE sets all counters alike, and MatrixOne 3 only to a signed number. */
  private Optional<BigInteger> nextNumberOfCreate() {
    return nextNumbers().values().stream()
        .min(BigInteger::compareTo)
        .filter(next -> next.compareTo(BigInteger.ONE) > 0 && next.bitLength() < Long.SIZE);
  }

  /** Whether a table that has just been created still needs {@link Counters}. */
  public boolean createLeavesCountersLow() {
    BigInteger set = nextNumberOfCreate().orElse(BigInteger.ONE);
    return nextNumbers().values().stream().anyMatch(next -> next.compareTo(set) > 0);
  }

  /** The source's next value of each numbered column, where it is known. */
  public Map<String, BigInteger> nextNumbers() {
    Map<String, BigInteger> next = new LinkedHashMap<>();
    for (ColumnDdl column : columns) {
      if (column.numbered && column.source.nextNumber != null) {
        next.put(column.source.name, column.source.nextNumber);
      }
    }
    return next;
  }

  /** Refuses a column that would keep fewer digits than the source does. */
  void requireRoom(ColumnDdl column, DataType stored) {
    if (TypeMapping.isRoundedBy(column.source.type, stored)) {
      throw new WriterException(
          String.format(
              "column %s of %s is %s, which would not keep the source's values; change it to %s",
              column.source.name, target, stored, column.type.sql));
    }
  }
}
