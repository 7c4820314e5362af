package matrixonewriter.migration;

import static java.util.Collections.singletonMap;
import static java.util.stream.Collectors.toMap;

import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterException;
import matrixonewriter.ddl.TableCreation;
import matrixonewriter.ddl.TableRecord;
import matrixonewriter.ddl.ViewDdl;
import matrixonewriter.server.Fault;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceTable;
import matrixonewriter.translate.Untranslatable;

/** The source's views. They go on after the tables. */
final class Views {
  private final SchemaPlan plan;
  private final TargetDatabase target;

  /** The statement of each view that the target lacks, or has in another form. */
  private final Map<TableName, String> pending = new LinkedHashMap<>();

  private final Map<TableName, Finding> findings = new LinkedHashMap<>();

  /** Reads and translates them. */
  Views(SchemaPlan plan, TargetDatabase target) {
    this.plan = plan;
    this.target = target;
    Map<TableName, SourceTable> tables =
        plan.tables.stream().collect(toMap(table -> table.table.name, table -> table));
    for (TableName view : plan.names.views) {
      try {
        String sql =
            new ViewDdl(plan.names, tables, target::table)
                .create(
                    view,
                    plan.snapshot.use(connection -> connection.catalog().view(view)),
                    plan.snapshot.source.engine.syntax());
        String label = plan.names.label(view);
        String before = plan.stored.record(label).get(TableRecord.Entry.VIEW, "");
        if (before == null && plan.exists(label)) {
          throw new Untranslatable("the target has a table or a view of its own by that name");
        }
        findings.put(view, new Finding(Finding.Kind.READ_ONLY_VIEW, view, "", ""));
        if (!sql.equals(before)) {
          pending.put(view, sql);
        }
      } catch (Untranslatable e) {
        leaveOut(view, e.reason());
      }
    }
  }

  private void leaveOut(TableName view, String why) {
    boolean outdated = plan.stored.record(plan.names.label(view)).has(TableRecord.Entry.VIEW, "");
    findings.put(
        view,
        new Finding(
            Finding.Kind.VIEW,
            view,
            "",
            why + (outdated ? "; the target keeps its earlier form" : "")));
  }

  Collection<String> statements() {
    return pending.values();
  }

  Collection<Finding> findings() {
    return findings.values();
  }

  /** Runs the statements. */
  void create() {
    try {
      createEach((view, sql) ->
          target.retry.attempt(
              "Creating a view",
              () ->
                  target
                      .server()
                      .transact(connection -> {
                        connection.execute(sql);
                        target.records.save(
                            connection,
                            singletonMap(plan.names.label(view), TableRecord.ofView(sql)));
                        return true;
                      })));
    } catch (SQLException e) {
      throw new WriterException("Creating the views failed", e);
    }
  }

  /** Finds out which the server takes, in a transaction that the caller undoes. */
  void rehearse(TargetConnection connection) throws SQLException {
    createEach((view, sql) -> connection.execute(sql));
  }

  private interface Creation {
    void run(TableName view, String sql) throws SQLException;
  }

  /** A view that reads a later one is refused at first, and taken in the next round. */
  private void createEach(Creation creation) throws SQLException {
    Map<TableName, String> created = new LinkedHashMap<>();
    Map<TableName, String> refusals = new LinkedHashMap<>();
    for (int before = -1; created.size() > before; ) {
      before = created.size();
      refusals.clear();
      for (Map.Entry<TableName, String> view : pending.entrySet()) {
        try {
          if (!created.containsKey(view.getKey())) {
            creation.run(view.getKey(), view.getValue());
            created.put(view.getKey(), view.getValue());
          }
        } catch (SQLException e) {
          if (Fault.of(e) == Fault.TRANSIENT) {
            throw e;
          }
          refusals.put(view.getKey(), TableCreation.refused(e));
        }
      }
    }
    refusals.forEach(this::leaveOut);
    pending.clear();
    pending.putAll(created);
  }
}
