package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Sql;
import matrixonewriter.source.SourceTable;

/** Foreign keys go on after the rows are in, so tables load in any order and cycles do no harm. */
final class MissingForeignKeys {
  private final TargetDatabase target;
  private final SchemaPlan plan;
  private final Set<String> planned;

  MissingForeignKeys(TargetDatabase target, SchemaPlan plan) {
    this.target = target;
    this.plan = plan;
    planned = plan.tables.stream().map(table -> table.name).collect(toSet());
  }

  /** The ALTER TABLE statements that {@link #add} would run. */
  List<String> statements() {
    List<String> all = new ArrayList<>();
    for (SourceTable table : plan.tables) {
      missing(table).stream().filter(this::hasParent).forEach(key -> all.add(sql(table, key)));
    }
    return all;
  }

  /** Adds the keys that the target lacks, between tables that have not failed. */
  void add(Report report) {
    for (SourceTable table : plan.tables) {
      for (ForeignKey key :
          report.failed(table.name) ? Collections.<ForeignKey>emptyList() : missing(table)) {
        if (!hasParent(key)) {
          report.say(
              "Not copied: foreign key "
                  + key.name
                  + " of "
                  + table.name
                  + ", since "
                  + key.parent.name()
                  + " has not been copied");
        } else if (!report.failed(key.parent.name())) {
          try {
            add(table, key);
          } catch (WriterException e) {
            report.problem(table.name, e);
          }
        }
      }
    }
  }

  private void add(SourceTable table, ForeignKey key) {
    String what = "foreign key " + key.name;
    // With foreign_key_checks off, MySQL would not look at the stored rows.
    long orphans =
        target.read(
            "Checking " + what,
            connection -> connection.atLength(patient -> patient.queryNumber(orphans(table, key))));
    if (orphans > 0) {
      throw new WriterException(
          what
              + " does not hold: "
              + orphans
              + " rows have no parent in "
              + key.parent.name()
              + "; run sync on both tables, or mend those rows at the source");
    }
    target.ensure(
        "Adding " + what,
        connection ->
            has(target.catalog(connection).describe(target.login.table(table.name)), key)
                ? emptyList()
                : singletonList(sql(table, key)));
  }

  private String orphans(SourceTable table, ForeignKey key) {
    StringJoiner joined = new StringJoiner(" AND ");
    for (int part = 0; part < key.columns.size(); part++) {
      joined.add(
          "c." + Sql.name(key.columns.get(part)) + " = p." + Sql.name(key.parentColumns.get(part)));
    }
    return String.format(
        "SELECT COUNT(*) FROM %s c LEFT JOIN %s p ON %s WHERE p.%s IS NULL AND %s",
        target.name(table.name),
        target.name(key.parent.name()),
        joined,
        Sql.name(key.parentColumns.get(0)),
        Sql.each(key.columns, "c.%s IS NOT NULL", " AND "));
  }

  private boolean hasParent(ForeignKey key) {
    return planned.contains(key.parent.name()) || plan.wholeCopy(key.parent.name()) != null;
  }

  private List<ForeignKey> missing(SourceTable table) {
    return table.table.visibleForeignKeys().stream()
        .filter(key -> !plan.exists(table.name) || !has(plan.stored(table.name).table, key))
        .collect(toList());
  }

  private static boolean has(Table copy, ForeignKey key) {
    return copy.visibleForeignKeys().stream()
        .anyMatch(had ->
            key.parent.name().equalsIgnoreCase(had.parent.name())
                && Sql.names(key.columns).equalsIgnoreCase(Sql.names(had.columns)));
  }

  private String sql(SourceTable table, ForeignKey key) {
    return String.format(
        "ALTER TABLE %s ADD CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s) ON DELETE %s ON UPDATE %s",
        target.name(table.name),
        Sql.name(key.name),
        Sql.names(key.columns),
        target.name(key.parent.name()),
        Sql.names(key.parentColumns),
        key.onDelete.sql(),
        key.onUpdate.sql());
  }
}
