package matrixonewriter.migration;

import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Sql;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.SourceTable.ForeignKey;

/** Foreign keys go on after the rows are in, so tables load in any order and cycles do no harm. */
final class ForeignKeys {
  private final Session session;
  private final SchemaPlan plan;

  ForeignKeys(Session session, SchemaPlan plan) {
    this.session = session;
    this.plan = plan;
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
      for (ForeignKey key : missing(table)) {
        String what = "foreign key " + key.name + " of " + table.name;
        if (!hasParent(key)) {
          report.say("Not copied: " + what + ", since " + key.parent + " has not been copied");
        } else if (!report.failed(table.name) && !report.failed(key.parent)) {
          try {
            add(table, key, what);
          } catch (WriterException e) {
            report.problem(WriterException.describe(e));
          }
        }
      }
    }
  }

  private void add(SourceTable table, ForeignKey key, String what) {
    session.transactAtLength(
        "Adding " + what,
        connection -> {
          // With foreign_key_checks off, MySQL would not look at the stored rows.
          long orphans = orphans(connection, table, key);
          if (orphans > 0) {
            throw new WriterException(
                what + " does not hold: " + orphans + " rows have no parent in " + key.parent);
          }
          return connection.execute(sql(table, key));
        });
  }

  /** Whether any row of the target's table points at a parent that is not there. */
  boolean hasOrphans(SourceTable table, Report report) {
    return table.foreignKeys.stream()
        .filter(key -> hasParent(key) && !report.failed(key.parent))
        .anyMatch(
            key ->
                session.transactAtLength(
                        "Checking " + key.name, connection -> orphans(connection, table, key))
                    > 0);
  }

  private long orphans(TargetConnection connection, SourceTable table, ForeignKey key)
      throws SQLException {
    StringJoiner joined = new StringJoiner(" AND ");
    for (int part = 0; part < key.columns.size(); part++) {
      joined.add(
          "c." + Sql.name(key.columns.get(part)) + " = p." + Sql.name(key.parentColumns.get(part)));
    }
    return Session.count(
        connection,
        String.format(
            "%s c LEFT JOIN %s p ON %s WHERE p.%s IS NULL AND %s",
            session.name(table.name),
            session.name(key.parent),
            joined,
            Sql.name(key.parentColumns.get(0)),
            Sql.each(key.columns, "c.%s IS NOT NULL", " AND ")));
  }

  private boolean hasParent(ForeignKey key) {
    return plan.wasCopied(key.parent)
        || plan.tables.stream().anyMatch(table -> table.name.equals(key.parent));
  }

  private List<ForeignKey> missing(SourceTable table) {
    List<ForeignKey> missing = new ArrayList<>(table.foreignKeys);
    if (!missing.isEmpty() && plan.exists(table.name)) {
      for (matrixonewriter.schema.ForeignKey had : plan.stored(table.name).visibleForeignKeys()) {
        missing.removeIf(
            key ->
                key.parent.equalsIgnoreCase(had.parent.name())
                    && Sql.names(key.columns).equalsIgnoreCase(Sql.names(had.columns)));
      }
    }
    return missing;
  }

  private String sql(SourceTable table, ForeignKey key) {
    return String.format(
        "ALTER TABLE %s ADD CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s) %s",
        session.name(table.name),
        Sql.name(key.name),
        Sql.names(key.columns),
        session.name(key.parent),
        Sql.names(key.parentColumns),
        key.actions);
  }

  /**
   * The tables in rounds, each child in an earlier round than its parents except within a cycle.
   */
  static List<List<SourceTable>> childrenFirst(List<SourceTable> tables) {
    List<SourceTable> waiting = new ArrayList<>(tables);
    List<List<SourceTable>> rounds = new ArrayList<>();
    while (!waiting.isEmpty()) {
      List<SourceTable> round =
          waiting.stream()
              .filter(
                  table ->
                      descendants(table, waiting).stream()
                          .allMatch(below -> descendants(below, waiting).contains(table)))
              .collect(toList());
      rounds.add(round);
      waiting.removeAll(round);
    }
    return rounds;
  }

  /** The tables that point at {@code parent}, directly or through others. */
  static List<SourceTable> descendants(SourceTable parent, List<SourceTable> tables) {
    List<SourceTable> found = new ArrayList<>();
    for (int next = -1; next < found.size(); next++) {
      String name = next < 0 ? parent.name : found.get(next).name;
      for (SourceTable table : tables) {
        if (table.foreignKeys.stream().anyMatch(key -> key.parent.equals(name))
            && !found.contains(table)) {
          found.add(table);
        }
      }
    }
    return found;
  }
}
