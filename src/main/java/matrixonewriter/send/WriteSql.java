package matrixonewriter.send;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;
import static matrixonewriter.schema.TypeKind.ENUM;
import static matrixonewriter.schema.TypeKind.GEOMETRY;
import static matrixonewriter.schema.TypeKind.SET;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import matrixonewriter.config.WriterException;
import matrixonewriter.schema.Index;
import matrixonewriter.server.Sql;

/** The parts of a statement that are the same wherever its rows come from. */
public final class WriteSql {
  private final Layout layout;

  public WriteSql(Layout layout) {
    this.layout = layout;
  }

  /** What stands before the VALUES or SELECT clause. */
  String head(Action action) {
    return head(action, layout.allFields());
  }

  private String head(Action action, int[] fields) {
    return (action.kind == Action.Kind.REPLACE ? "REPLACE" : "INSERT")
        + " INTO "
        + layout.sqlName()
        + " ("
        + Sql.names(layout.names(fields))
        + ") ";
  }

  /** What stands after it. */
  String tail(Action action) {
    if (action.kind == Action.Kind.INSERT || action.kind == Action.Kind.REPLACE) {
      return "";
    }
    String unchanged = layout.sqlName() + "." + Sql.name(layout.fields.get(0).column.name);
    return " ON DUPLICATE KEY UPDATE "
        + (action.assigned.length == 0
            ? unchanged + " = " + unchanged
            : Sql.each(layout.names(action.assigned), "%s = VALUES(%s)", ", "));
  }

  /**
   * Whether the action goes as an INSERT of some kind. An update does where an upsert is the same,
   * for that is quicker. It finds a row by its primary key only, assigns no key column, and checks
   * the whole row.
   */
  boolean inserts(Action action) {
    if (action.kind != Action.Kind.UPDATE) {
      return action.kind != Action.Kind.DELETE && action.kind != Action.Kind.RESET;
    }
    return !layout.quirks.upsertFails
        && action.key().isPrimary()
        && Arrays.stream(action.assigned).noneMatch(field -> layout.fields.get(field).inKey)
        && (layout.updatesWholeRow() || (layout.table.keys.size() == 1 && !layout.serverJudges));
  }

  /** The assignments that give unsent columns their defaults, but for those that name the row. */
  List<String> resets(Action action, String alias) {
    List<String> naming = new ArrayList<>();
    layout.table.keys.stream().filter(Index::isPrimary).forEach(key -> naming.addAll(key.columns));
    if (layout.table.referencedColumns != null) {
      layout.table.referencedColumns.forEach(naming::addAll);
    }
    return layout.unsentColumns().stream()
        .filter(column -> action.kind == Action.Kind.RESET && !column.autoIncrement)
        .filter(column -> naming.stream().noneMatch(column.name::equalsIgnoreCase))
        .map(column -> alias + Sql.name(column.name) + " = DEFAULT")
        .collect(toList());
  }

  /** Refuses an UPDATE that would store another value than the one it is given. */
  void requireAssignable(Action action) {
    for (int index : action.assigned) {
      Field field = layout.fields.get(index);
      if (layout.quirks.updateMishandlesPartitions && field.inKey && action.rows.length > 0) {
        throw new WriterException(
            "a row would change the key column "
                + field.column.name
                + " of a stored row, and MatrixOne cannot UPDATE that in the partitioned table "
                + layout.table.name
                + ". Leave it out of updateColumn, or use writeMode replace");
      }
      if (layout.quirks.updateConvertsTwice(field)) {
        throw new WriterException(
            "this job would UPDATE the ENUM column "
                + field.column.name
                + ", and MatrixOne then stores the wrong label if some labels are numbers, "
                + (field.column.type.labels.isEmpty()
                    ? "which this user needs SHOW TABLES to rule out"
                    : "as here")
                + ". Leave it out of updateColumn, or rename the labels");
      }
    }
  }

  /**
   * The action on no row, which proves the privilege. On MatrixOne an insert of nothing also makes
   * this node wait for the commits of the others.
   */
  public String withoutRows(Action action) {
    if (action.kind == Action.Kind.DELETE) {
      return "DELETE FROM " + layout.sqlName() + " WHERE 1 = 0";
    }
    if (inserts(action)) {
      return withoutRows(action, "dual");
    }
    requireAssignable(action);
    Field field = layout.fields.get(action.assigned.length == 0 ? 0 : action.assigned[0]);
    String column = Sql.name(field.column.name);
    return "UPDATE "
        + layout.sqlName()
        + " SET "
        + column
        + " = "
        + (field.column.type.is(ENUM, SET) ? "1" : column)
        + " WHERE 1 = 0";
  }

  public String insertNothing() {
    return insertNoneOf("dual");
  }

  String insertNoneOf(String source) {
    return withoutRows(Action.insert(new int[0]), source);
  }

  private String withoutRows(Action action, String source) {
    // A server without shapes cannot make one of a selected NULL.
    int[] fields =
        layout.select(field -> layout.dialect.hasShapes() || !field.column.type.is(GEOMETRY));
    return head(action, fields)
        + "SELECT "
        + Arrays.stream(fields)
            .mapToObj(field -> layout.fields.get(field).codec.fromText("NULL"))
            .collect(joining(", "))
        + " FROM "
        + source
        + " WHERE 1 = 0"
        + tail(action);
  }
}
