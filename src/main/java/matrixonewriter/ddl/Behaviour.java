package matrixonewriter.ddl;

import static matrixonewriter.schema.TypeKind.ARRAY;
import static matrixonewriter.schema.TypeKind.BIT_STRING;
import static matrixonewriter.schema.TypeKind.DECIMAL;
import static matrixonewriter.schema.TypeKind.DOUBLE;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.FLOAT;
import static matrixonewriter.schema.TypeKind.GEOMETRY;
import static matrixonewriter.schema.TypeKind.INTEGER;
import static matrixonewriter.schema.TypeKind.JSON;
import static matrixonewriter.schema.TypeKind.LARGE_OBJECT;
import static matrixonewriter.schema.TypeKind.MONEY;
import static matrixonewriter.schema.TypeKind.NETWORK_ADDRESS;
import static matrixonewriter.schema.TypeKind.OTHER;
import static matrixonewriter.schema.TypeKind.SET;
import static matrixonewriter.schema.TypeKind.TEXT;
import static matrixonewriter.schema.TypeKind.TIME_WITH_OFFSET;
import static matrixonewriter.schema.TypeKind.UNSIZED_DECIMAL;
import static matrixonewriter.schema.TypeKind.VARCHAR;
import static matrixonewriter.schema.TypeKind.YEAR;

import java.util.ArrayList;
import java.util.List;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.DataType;
import matrixonewriter.schema.TableDefinition;
import matrixonewriter.server.Catalog;
import matrixonewriter.server.Trait;
import matrixonewriter.source.Finding;
import matrixonewriter.source.Finding.Kind;
import matrixonewriter.source.SourceTable;
import org.jspecify.annotations.Nullable;

/** Finds all that a table's copy lacks, and all that it will do in another way. */
public final class Behaviour {
  private static final String LACKING = "the target's table lacks it";

  private final TableDdl ddl;
  private final SourceTable source;
  private final Catalog.@Nullable Entry stored;
  private final List<Finding> findings = new ArrayList<>();

  private Behaviour(TableDdl ddl, Catalog.@Nullable Entry stored) {
    this.ddl = ddl;
    this.stored = stored;
    source = ddl.source;
  }

  /** {@code stored} is null for a table that is just as {@code ddl} creates it. */
  public static List<Finding> of(TableDdl ddl, Catalog.@Nullable Entry stored) {
    Behaviour behaviour = new Behaviour(ddl, stored);
    behaviour.findings.addAll(ddl.source.findings);
    behaviour.findings.addAll(ddl.rules.findings());
    ddl.columns.forEach(behaviour::compare);
    behaviour.compareText();
    behaviour.compareRules();
    if (stored != null) {
      behaviour.findings.removeIf(finding -> isPresent(finding, ddl, stored));
      Additions.missingKeys(ddl, stored.table)
          .forEach(key -> behaviour.note(Kind.UNIQUE_KEY, key.name, LACKING));
      Additions.missingIndexes(ddl, stored)
          .forEach(index -> behaviour.note(Kind.INDEX, index.name, LACKING));
    }
    return behaviour.findings;
  }

  /** An index on text is possible or not by the values when the table was made. */
  private static boolean isPresent(Finding finding, TableDdl ddl, Catalog.Entry stored) {
    TableDefinition definition = stored.definition;
    return finding.kind == Kind.INDEX
        && definition != null
        && ddl.source.indexes.stream()
            .anyMatch(
                index -> index.name.equals(finding.part) && definition.hasIndexOn(index.columns));
  }

  private void note(Kind kind, String part, String detail) {
    findings.add(new Finding(kind, source.table.name, part, detail));
  }

  private void compare(ColumnDdl column) {
    String name = column.source.name;
    Column copy = stored == null ? null : stored.table.find(name).orElse(null);
    DataType type = copy == null ? column.type : copy.type;
    String change = typeChange(column.source.type, type);
    if (change != null) {
      note(Kind.TYPE, name, change);
    }
    String given = TableDdl.defaultOf(column, ddl.rules.kept());
    if (given != null
        && copy != null
        && copy.defaultValue == null
        && copy.defaultExpression == null
        && !given.equals("''")) {
      note(Kind.DEFAULT, name, LACKING);
    } else if (given != null && column.hasZeroDefault()) {
      note(Kind.ZERO_DATES, name, "");
    } else if (column.plainDefault == null
        && given != null
        && given.matches("(?is).*\\buuid\\(\\).*")) {
      note(Kind.DEFAULT_VALUE, name, "the UUID starts with the time, so it is no secret");
    }
    if (copy != null && copy.nullable && !column.source.nullable) {
      note(Kind.NOT_NULL, name, LACKING);
    }
    if (column.numbered && copy != null && !copy.autoIncrement) {
      note(Kind.NUMBERING, name, LACKING);
    } else if (column.numbered && type.size <= Short.SIZE && ddl.dialect.has(Trait.IDS_JUMP)) {
      note(Kind.NUMBERS, name, "a restart skips up to 10,000, which can use up so small a type");
    }
  }

  private static @Nullable String typeChange(DataType type, DataType copy) {
    if (type.is(
        ARRAY,
        SET,
        GEOMETRY,
        YEAR,
        MONEY,
        LARGE_OBJECT,
        BIT_STRING,
        TIME_WITH_OFFSET,
        NETWORK_ADDRESS,
        OTHER)) {
      return (type.is(ARRAY) ? "an array" : type.toString()) + " as " + plain(copy);
    }
    if (type.is(ENUM, JSON, DECIMAL, UNSIZED_DECIMAL) && copy.is(VARCHAR, TEXT)) {
      return (type.is(ENUM) ? "enum" : type.toString()) + " as text, which takes any value";
    }
    if (type.is(TEXT) && copy.is(VARCHAR)) {
      return "indexed text as " + copy;
    }
    if (type.is(UNSIZED_DECIMAL)) {
      return type + " as " + copy;
    }
    return type.is(DECIMAL, FLOAT, DOUBLE) && type.unsigned ? "no longer unsigned" : null;
  }

  private static String plain(DataType copy) {
    return copy.is(VARCHAR, TEXT)
        ? "text"
        : copy.isBinary() ? "bytes" : copy.is(INTEGER) ? "an integer" : copy.toString();
  }

  private boolean isCaseBlind(List<String> columns) {
    return columns.stream().map(source.table::column).anyMatch(column -> column.caseBlind);
  }

  private void compareText() {
    if (isCaseBlind(source.table.columnNames())) {
      note(Kind.CASE, "", "");
    }
    source.table.keys.stream()
        .filter(key -> isCaseBlind(key.columns))
        .forEach(
            key -> note(Kind.CASE_IN_UNIQUE_KEY, "(" + String.join(", ", key.columns) + ")", ""));
    source.table.visibleForeignKeys().stream()
        .filter(key ->
            key.columns.stream().allMatch(source.table::hasColumn) && isCaseBlind(key.columns))
        .forEach(
            key -> note(Kind.CASE_IN_FOREIGN_KEY, "(" + String.join(", ", key.columns) + ")", ""));
  }

  private void compareRules() {
    TableDefinition definition = stored == null ? null : stored.definition;
    for (Rules.Rule rule : ddl.rules.kept()) {
      if (rule.kind == Kind.CHECK
          && definition != null
          && definition.namedChecks().stream()
              .noneMatch(check -> check.name.equalsIgnoreCase(rule.name))) {
        note(rule.kind, rule.name, LACKING);
      } else if (rule.kind == Kind.CHECK && ddl.dialect.has(Trait.UPDATE_SKIPS_CHECKS)) {
        note(Kind.CHECK_ON_UPDATE, "", "");
      } else if (rule.kind == Kind.GENERATION
          && stored != null
          && stored.table.find(rule.name).filter(column -> !column.generated).isPresent()) {
        note(rule.kind, rule.name, LACKING);
      } else if (ddl.isFulltext(rule)) {
        note(Kind.FULLTEXT, rule.name, "");
      }
    }
  }
}
