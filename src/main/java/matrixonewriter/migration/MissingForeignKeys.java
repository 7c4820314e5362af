package matrixonewriter.migration;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toMap;

import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.TableCreation;
import matrixonewriter.ddl.TableRecord;
import matrixonewriter.schema.ForeignKey;
import matrixonewriter.schema.Table;
import matrixonewriter.server.Dialect;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Sql;
import matrixonewriter.server.Trait;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceTable;
import org.jspecify.annotations.Nullable;

/** Foreign keys go on after the rows are in, so tables load in any order and cycles do no harm. */
final class MissingForeignKeys {
  private final TargetDatabase target;
  private final SchemaPlan plan;
  private final Report report;
  private final Dialect dialect;
  private final Map<String, SourceTable> planned;

  MissingForeignKeys(CopyRun run) {
    target = run.target;
    plan = run.plan();
    report = run.report;
    dialect = target.server().dialect();
    planned = plan.sound().stream().collect(toMap(table -> table.name, table -> table));
  }

  /** The ALTER TABLE statements that {@link #add} would run. */
  List<String> statements() {
    List<String> all = new ArrayList<>();
    for (SourceTable table : plan.sound()) {
      missing(table).forEach(key -> all.add(sql(target.table(table.name), inTarget(key))));
    }
    return all;
  }

  /** Adds the keys that the target lacks, between tables that have not failed. */
  void add() {
    for (SourceTable table : plan.sound()) {
      for (ForeignKey key :
          report.failed(table.name) ? Collections.<ForeignKey>emptyList() : missing(table)) {
        try {
          if (!report.failed(key.parent.name()) && holds(table, key)) {
            add(target.table(table.name), inTarget(key), table.table.name);
          }
        } catch (WriterException e) {
          report.problem(table.name, e);
        }
      }
    }
  }

  /** Puts back those that had to go while a table changed, among them the user's own. */
  void restore(Map<TableName, List<ForeignKey>> detached) {
    detached.forEach((child, keys) -> {
      for (ForeignKey key : keys) {
        try {
          Table copy =
              target.read(
                  "Describing " + child, connection -> target.catalog(connection).describe(child));
          // Under a column's new name, the source's key has taken its place.
          if (copy.visibleForeignKeys().stream().noneMatch(had -> had.name.equals(key.name))) {
            add(child, key, child);
          }
        } catch (WriterException e) {
          report.problem(child.name(), e);
        }
      }
    });
  }

  private ForeignKey inTarget(ForeignKey key) {
    return key.toParent(target.table(key.parent.name()));
  }

  private void add(TableName child, ForeignKey key, TableName owner) {
    try {
      target.ensure(
          "Adding foreign key " + key.name,
          connection ->
              has(target.catalog(connection).describe(child), key)
                  ? emptyList()
                  : singletonList(sql(child, key)));
    } catch (WriterException e) {
      if (!(e.getCause() instanceof SQLException)
          || !Fault.isRefusal((SQLException) e.getCause())) {
        throw e;
      }
      report.findings.add(
          new Finding(
              Finding.Kind.FOREIGN_KEY, owner, key.name, TableCreation.refused(e.getCause())));
    }
  }

  /** With foreign_key_checks off, the server would not look at the stored rows. */
  private boolean holds(SourceTable table, ForeignKey key) {
    String what = "foreign key " + key.name;
    long orphans =
        target.read(
            "Checking " + what,
            connection -> connection.atLength(patient -> patient.queryNumber(orphans(table, key))));
    if (orphans == 0) {
      return true;
    }
    String parent = key.parent.name();
    boolean caseBlind =
        key.columns.stream().anyMatch(column -> table.table.column(column).caseBlind);
    boolean filtered =
        plan.stored.record(parent).has(TableRecord.Entry.FILTER, "")
            || (planned.containsKey(parent) && !planned.get(parent).filter.isEmpty());
    Set<Instant> instants = instants(table.name);
    instants.addAll(instants(parent));
    if (instants.size() > 1 && !caseBlind && !filtered) {
      throw new WriterException(
          what
              + " does not hold: "
              + orphans
              + " rows have no parent in "
              + parent
              + "; run sync on both tables");
    }
    report.findings.add(
        new Finding(
            Finding.Kind.FOREIGN_KEY,
            table.table.name,
            key.name,
            orphans
                + " rows of "
                + String.join(", ", key.columns)
                + " have no parent in "
                + parent
                + (filtered
                    ? " under --where"
                    : caseBlind ? " once case counts" : ", as at the source")));
    return false;
  }

  /** When a table's rows were read. */
  private Set<Instant> instants(String table) {
    Set<Instant> instants = report.instants(table);
    Checkpoints.Checkpoint whole = plan.wholeCopy(table);
    if (whole != null && (instants.isEmpty() || instants.remove(TableResult.EARLIER))) {
      instants.add(whole.readAt);
    }
    return instants;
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

  /** Those that the target lacks and can hold. It notes what it cannot, or does differently. */
  private List<ForeignKey> missing(SourceTable table) {
    List<ForeignKey> missing = new ArrayList<>();
    for (ForeignKey key : table.table.visibleForeignKeys()) {
      boolean present =
          plan.exists(table.name) && has(plan.stored(table.name).table, inTarget(key));
      String obstacle = present ? null : obstacle(table, key);
      if (obstacle != null) {
        report.findings.add(
            new Finding(Finding.Kind.FOREIGN_KEY, table.table.name, key.name, obstacle));
        continue;
      }
      noteIgnoredRules(table, key);
      if (!present) {
        missing.add(key);
      }
    }
    return missing;
  }

  private @Nullable String obstacle(SourceTable table, ForeignKey key) {
    String parent = key.parent.name();
    if (!planned.containsKey(parent) && plan.wholeCopy(parent) == null) {
      return parent + " has not been copied";
    }
    Table referred =
        planned.containsKey(parent) ? planned.get(parent).table : plan.stored(parent).table;
    String columns = TableRecord.columnSet(key.parentColumns);
    if (referred.keys.stream()
        .noneMatch(unique -> TableRecord.columnSet(unique.columns).equals(columns))) {
      return "it points at columns of " + parent + " that are not unique";
    }
    return parent.equals(table.name)
            && key.onDelete == ForeignKey.Rule.SET_NULL
            && dialect.has(Trait.SELF_SET_NULL_HANGS)
        ? "on this server a DELETE would never end"
        : null;
  }

  private void noteIgnoredRules(SourceTable table, ForeignKey key) {
    boolean self = key.parent.name().equals(table.name);
    StringJoiner ignored = new StringJoiner("; ");
    if (self && key.onDelete == ForeignKey.Rule.CASCADE) {
      ignored.add("ON DELETE CASCADE to its own table leaves orphans");
    }
    if (self && key.onUpdate != ForeignKey.Rule.RESTRICT) {
      ignored.add("ON UPDATE to its own table acts as RESTRICT");
    }
    if (key.onDelete == ForeignKey.Rule.SET_DEFAULT
        || key.onUpdate == ForeignKey.Rule.SET_DEFAULT) {
      ignored.add("SET DEFAULT acts as RESTRICT");
    }
    if (ignored.length() > 0 && dialect.has(Trait.IGNORES_SOME_CASCADES)) {
      report.findings.add(
          new Finding(Finding.Kind.KEY_RULE, table.table.name, key.name, ignored.toString()));
    }
  }

  private static boolean has(Table copy, ForeignKey key) {
    return copy.visibleForeignKeys().stream()
        .anyMatch(had ->
            key.parent.name().equalsIgnoreCase(had.parent.name())
                && Sql.names(key.columns).equalsIgnoreCase(Sql.names(had.columns)));
  }

  private static String sql(TableName child, ForeignKey key) {
    return String.format(
        "ALTER TABLE %s ADD CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s) ON DELETE %s ON UPDATE %s",
        Sql.name(child),
        Sql.name(key.name),
        Sql.names(key.columns),
        Sql.name(key.parent),
        Sql.names(key.parentColumns),
        key.onDelete.sql(),
        key.onUpdate.sql());
  }
}
