package matrixonewriter.source.mysql;

import static java.util.Arrays.asList;
import static java.util.stream.Collectors.joining;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.TableDefinition;
import matrixonewriter.server.Sql;
import matrixonewriter.source.Finding;
import matrixonewriter.source.SourceConnection;

/** What a MySQL database holds besides tables and views, and the DDL of what was not copied. */
final class MysqlObjects {
  private final SourceConnection source;

  MysqlObjects(SourceConnection source) {
    this.source = source;
  }

  /** Each row has a finding's kind, its owner, its part and its detail. */
  List<List<String>> rows(String schema) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    for (String sql :
        asList(
            "'SEQUENCE', table_name, '', '' FROM information_schema.tables WHERE table_type = 'SEQUENCE' AND table_schema",
            "'TRIGGER', event_object_table, trigger_name, '' FROM information_schema.triggers WHERE trigger_schema",
            "'ROUTINE', routine_name, '', LOWER(routine_type) FROM information_schema.routines WHERE routine_schema",
            "'EVENT', event_name, '', '' FROM information_schema.events WHERE event_schema")) {
      rows.addAll(source.query("SELECT " + sql + " = ? ORDER BY 2, 3", schema));
    }
    List<String> grants = source.values("SHOW GRANTS");
    Map<String, String> unseen = new LinkedHashMap<>();
    if (!isGranted(grants, "TRIGGER", schema)) {
      unseen.put("triggers", "TRIGGER");
    }
    if (!isGranted(grants, "EXECUTE|ALTER ROUTINE|CREATE ROUTINE|SHOW_ROUTINE", schema)
        && !isGranted(grants, "SELECT", "*")) {
      unseen.put("routines", "EXECUTE");
    }
    if (!isGranted(grants, "EVENT", schema)) {
      unseen.put("events", "EVENT");
    }
    if (!unseen.isEmpty()) {
      rows.add(
          asList(
              Finding.Kind.UNSEEN.name(),
              "",
              "",
              "any "
                  + String.join(" or ", unseen.keySet())
                  + "; to list them, grant "
                  + String.join(", ", unseen.values())));
    }
    return rows;
  }

  private static boolean isGranted(List<String> grants, String privileges, String schema) {
    String granted =
        "GRANT [A-Z_, ]*\\b(ALL PRIVILEGES|"
            + privileges
            + ")\\b[A-Z_, ]* ON (\\*|"
            + Pattern.quote(Sql.name(schema))
            + ")\\.\\* .*";
    return grants.stream().anyMatch(grant -> grant.replace("\\_", "_").matches(granted));
  }

  String definition(Finding leftover) throws SQLException {
    TableName owner = leftover.owner;
    switch (leftover.kind) {
      case TRIGGER:
        return compound(show("TRIGGER", owner.sibling(leftover.part), 2));
      case ROUTINE:
        return compound(show(leftover.detail, owner, 2));
      case EVENT:
        return compound(show("EVENT", owner, 3));
      default:
        String whole = owner.name().isEmpty() ? "" : show("TABLE", owner, 1);
        if (whole.isEmpty() || leftover.part.isEmpty()) {
          return whole.isEmpty() ? "" : whole + ";";
        }
        return new TableDefinition(whole)
            .clausesOf(leftover.part).stream()
                .filter(clause -> clause.startsWith("`") == leftover.kind.isOfColumn())
                .map(clause ->
                    "ALTER TABLE "
                        + Sql.name(owner)
                        + (leftover.kind.isOfColumn() ? " MODIFY " : " ADD ")
                        + clause
                        + ";")
                .collect(joining("\n"));
    }
  }

  /** Its body has semicolons of its own. */
  private static String compound(String definition) {
    return definition.isEmpty() ? "" : "DELIMITER ;;\n" + definition + " ;;\nDELIMITER ;";
  }

  private String show(String kind, TableName name, int field) throws SQLException {
    try {
      return source.query("SHOW CREATE " + kind + " " + Sql.name(name)).get(0).get(field);
    } catch (SQLException e) {
      if (source.engine.isTransient(e)) {
        throw e;
      }
      // The user may see that it exists, and not what it is.
      return "";
    }
  }
}
