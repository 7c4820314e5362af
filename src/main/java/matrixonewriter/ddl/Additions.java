package matrixonewriter.ddl;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TableDefinition;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Sql;
import matrixonewriter.source.Finding;
import org.jspecify.annotations.Nullable;

/** What a table that exists lacks of its source. */
public final class Additions {
  private Additions() {}

  /** A step for each column that the table lacks. */
  public static List<AlterStep> columns(TableDdl ddl, Table stored) {
    return ddl.columns.stream()
        .filter(column -> !stored.hasColumn(column.source.name))
        .map(column -> column(ddl, column))
        .collect(toList());
  }

  static AlterStep column(TableDdl ddl, ColumnDdl column) {
    List<Rules.Rule> rules = ddl.rules.kept();
    String full =
        addColumn(
            column,
            TableDdl.defaultOf(column, rules),
            Rules.sql(rules, Finding.Kind.GENERATION, column.source.name));
    String plain = addColumn(column, column.plainDefault, null);
    return full.equals(plain)
        ? AlterStep.alter(ddl.target, plain)
        : AlterStep.alter(ddl.target, full, plain);
  }

  /** Without a default, the stored rows have no value for it. */
  private static String addColumn(
      ColumnDdl column, @Nullable String given, @Nullable String generation) {
    return "ADD COLUMN "
        + Sql.name(column.source.name)
        + column.definition(
            column.type, column.source.nullable || given == null, false, given, generation);
  }

  /** A step for each key and index that the table lacks. One that the server refuses stays out. */
  public static List<AlterStep> indexes(TableDdl ddl, Catalog.Entry stored) {
    return Stream.concat(
            missingKeys(ddl, stored.table).stream().map(TableDdl::keyClause),
            missingIndexes(ddl, stored).stream().map(rule -> rule.sql))
        .map(clause -> AlterStep.alter(ddl.target, "ADD " + clause, ""))
        .collect(toList());
  }

  static List<Index> missingKeys(TableDdl ddl, Table stored) {
    Set<String> present =
        stored.keys.stream().map(key -> TableRecord.columnSet(key.columns)).collect(toSet());
    return ddl.source.table.keys.stream()
        .filter(key -> !present.contains(TableRecord.columnSet(key.columns)))
        .collect(toList());
  }

  static List<Rules.Rule> missingIndexes(TableDdl ddl, Catalog.Entry stored) {
    TableDefinition definition = stored.definition;
    Set<String> missing =
        Stream.concat(ddl.source.indexes.stream(), ddl.source.fulltextIndexes.stream())
            .filter(index -> definition != null && !definition.hasIndexOn(index.columns))
            .map(index -> index.name)
            .collect(toSet());
    return ddl.rules.kept(Finding.Kind.INDEX).stream()
        .filter(rule -> missing.contains(rule.name))
        .collect(toList());
  }
}
