package matrixonewriter.commit;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.TableFeatures;
import matrixonewriter.send.Field;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import matrixonewriter.server.Sql;

/**
 * A staging table's columns and constraints. It has those of its target that can be judged before
 * publishing, so that a row which breaks one is a dirty record and does not fail the job.
 */
final class StagingDefinition {
  /** With the target's own rules for NULL and AUTO_INCREMENT, which the writer applies. */
  final List<Column> columns = new ArrayList<>();

  final List<Index> keys = new ArrayList<>();
  private final StringJoiner clauses = new StringJoiner(", ", " (", ")");
  private final Layout target;

  /** The columns whose values the target's row may not share with the staged one. */
  private final List<Column> unknown = new ArrayList<>();

  private String partitioning = "";

  /** A {@code log} keeps every row; the others hold one row for each key. */
  StagingDefinition(
      Layout target, boolean numbered, boolean log, boolean keepsStoredValues, boolean givesIds) {
    this.target = target;
    target.fields.forEach(field -> addSent(field.column));
    if (numbered) {
      addSent(Field.ROW_NUMBER);
    }
    boolean deletes = log && target.mapping.deletes;
    if (deletes) {
      addSent(Field.DELETE_FLAG);
    }
    findUnknown(keepsStoredValues, givesIds);
    TableFeatures features = target.table.features;
    List<String> checks = features.checks.stream().filter(this::isKnown).collect(toList());
    // Only RANGE and LIST can lack a partition for a row.
    if (features.partitioning != null
        && !deletes
        && isKnown(features.partitioning)
        && features.partitioning.matches("(?is).{0,30}\\bby (range|list)\\b.*")) {
      partitioning = " " + features.partitioning;
    }
    if (!checks.isEmpty() || !partitioning.isEmpty()) {
      addUnsent();
    }
    if (!log) {
      target.keys.unique.forEach(this::addKey);
    }
    for (String check : checks) {
      clauses.add(
          deletes
              ? "CHECK ("
                  + Field.DELETE_FLAG.name
                  + " = 1 OR "
                  + check.substring("CHECK".length())
                  + ")"
              : check);
    }
  }

  String createSql(TableName name) {
    return "CREATE TABLE IF NOT EXISTS " + Sql.name(name) + clauses + partitioning;
  }

  private void addSent(Column column) {
    columns.add(column);
    clauses.add(Sql.name(column.name) + " " + column.declaredType());
  }

  /** A constraint may name a default or a generated value. */
  private void addUnsent() {
    for (Column column : target.table.columns) {
      if (!columns.contains(column) && !unknown.contains(column)) {
        clauses.add(clause(column));
      }
    }
  }

  private String clause(Column column) {
    return requireNonNull(
        target.table.features.columnClauses.get(column.name.toLowerCase(Locale.ROOT)));
  }

  private void findUnknown(boolean keepsStoredValues, boolean givesIds) {
    target.table.columns.stream()
        .filter(column -> column.autoIncrement && !(givesIds && columns.contains(column)))
        .forEach(unknown::add);
    if (keepsStoredValues) {
      unknown.addAll(target.unsentColumns());
      target.fields.stream()
          .filter(field -> !field.updatable && !field.inKey)
          .forEach(field -> unknown.add(field.column));
    }
    for (Column column : target.table.columns) {
      if (column.generated
          && !target.table.features.columnClauses.isEmpty()
          && !isKnown(clause(column))) {
        unknown.add(column);
      }
    }
  }

  private boolean isKnown(String sql) {
    return unknown.stream()
        .noneMatch(column ->
            Pattern.compile("(?i)(?<!\\w)" + Pattern.quote(column.name) + "(?!\\w)")
                .matcher(sql)
                .find());
  }

  private void addKey(Key key) {
    // A primary key cannot be NULL until the target generates it.
    boolean primary = key.isPrimary() && !key.has(target.autoIncrement);
    keys.add(
        new Index(
            key.isPrimary() && !primary ? "primary key" : key.name, key.columns, key.prefixes));
    StringJoiner parts = new StringJoiner(", ", primary ? "PRIMARY KEY (" : "UNIQUE KEY (", ")");
    for (int part = 0; part < key.columns.size(); part++) {
      int prefix = key.prefixes.get(part);
      parts.add(Sql.name(key.columns.get(part)) + (prefix == 0 ? "" : "(" + prefix + ")"));
    }
    clauses.add(parts.toString());
  }
}
