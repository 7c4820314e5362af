package matrixonewriter.job;

import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriteMode;
import matrixonewriter.config.WriterException;
import matrixonewriter.send.Action;
import matrixonewriter.send.Key;
import matrixonewriter.send.Layout;
import matrixonewriter.send.WriteSql;
import matrixonewriter.server.Link;
import matrixonewriter.server.Sql;

/** The table where one target's rows wait, and the statements that move them into the target. */
final class Staging {
  static final String MARK = "__datax_staging_";

  /** What is left of a name's 64 characters after the mark, the job id and a number. */
  private static final int STEM_LENGTH = 20;

  final Target target;
  final Layout layout;
  private final WriteSql sql;

  Staging(Target target, String jobId, int number) {
    this.target = target;
    layout =
        target.stagedIn(
            target.table.name.sibling(prefix(target.table.name) + jobId + "_" + number));
    sql = new WriteSql(layout, target.table.name);
  }

  /** How the names of a table's staging tables begin, whichever job made them. */
  static String prefix(TableName table) {
    return table.name().substring(0, Math.min(table.name().length(), STEM_LENGTH)) + MARK;
  }

  String createSql() {
    return "CREATE TABLE IF NOT EXISTS "
        + sql.emptyCopy(layout.table, layout.allFields(), layout.keys);
  }

  /** Writes nothing, but makes this node wait for what the others committed. */
  void catchUp(Link link) throws SQLException {
    link.execute(new WriteSql(layout, layout.table).insertNothing());
  }

  long count(Link link) throws SQLException {
    return Long.parseLong(link.queryRow("SELECT COUNT(*) FROM " + Sql.name(layout.table)).get(0));
  }

  void deleteFromTarget(Link link, String condition) throws SQLException {
    link.execute("DELETE FROM " + Sql.name(target.table.name) + " WHERE " + condition);
  }

  /** Moves the rows in, and gives how many were skipped. No two staged rows share a key by now. */
  long merge(Link link, WriteMode mode, long staged) throws SQLException {
    long matched = 0;
    for (Key key : mode == WriteMode.INSERT ? Collections.<Key>emptyList() : layout.keys) {
      if (mode == WriteMode.REPLACE) {
        link.execute(
            sql.from(layout.table, new Action(Action.Kind.DELETE, Action.NO_ROWS, key), "1 = 1"));
        continue;
      }
      int[] assigned = layout.updatableBesides(key);
      if (mode == WriteMode.UPDATE && assigned.length > 0) {
        Action update = Action.update(target.layout, Action.NO_ROWS, key, assigned);
        if (update.kind == Action.Kind.UPSERT && layout.keys.size() == 1) {
          // It inserts the new rows too.
          inGroups(link, update);
          return 0;
        }
        inGroups(link, new Action(Action.Kind.UPDATE, Action.NO_ROWS, key, assigned));
      }
      matched += link.execute(sql.deleteMatchedFromSource(layout.table, key));
    }
    long inserted = inGroups(link, new Action(Action.Kind.INSERT, Action.NO_ROWS, null));
    if (matched + inserted != staged) {
      throw new WriterException(
          staged
              + " rows were staged, but "
              + (matched + inserted)
              + " reached "
              + target.table.name);
    }
    return mode == WriteMode.INSERT_IGNORE ? matched : 0;
  }

  private long inGroups(Link link, Action action) throws SQLException {
    long count = 0;
    for (String condition : groups()) {
      count += link.execute(sql.from(layout.table, action, condition));
    }
    return count;
  }

  /**
   * Conditions that part the staged rows into those that may share a statement. Given numbers go
   * first, so that none is drawn for another row.
   */
  private List<String> groups() {
    List<List<String>> nullable = new ArrayList<>();
    if (layout.autoIncrement != Layout.NONE) {
      nullable.add(layout.names(new int[] {layout.autoIncrement}));
    }
    target.layout.quirks.nullSensitiveKeys.forEach(key -> nullable.add(key.columns));
    List<String> groups = singletonList("1 = 1");
    for (List<String> columns : nullable) {
      String whole = Sql.each(columns, "s.%s IS NOT NULL", " AND ");
      groups =
          groups.stream()
              .flatMap(
                  group -> Stream.of(group + " AND " + whole, group + " AND NOT (" + whole + ")"))
              .collect(toList());
    }
    return groups;
  }
}
