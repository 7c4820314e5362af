package matrixonewriter.send;

import static java.util.stream.Collectors.joining;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import matrixonewriter.server.Link;
import matrixonewriter.server.ServerInfo;
import matrixonewriter.server.Sql;
import org.jspecify.annotations.Nullable;

/** Sends rows as PreparedStatement batches, which the driver joins into multi-row statements. */
public final class StatementSender implements Sender {
  /** MatrixOne expands a list of tuples into a chain of ORs, which is slow when long. */
  private static final int MAX_TUPLES = 256;

  private final Layout layout;
  private final WriteSql sql;
  private final int statementRows;
  private final int statementBytes;

  public StatementSender(Layout layout, ServerInfo server, int statementRows) {
    this.layout = layout;
    this.statementRows = statementRows;
    sql = new WriteSql(layout, layout.table);
    // Escapes and hexadecimal can double a value, and the driver holds several copies of a
    // statement.
    statementBytes = Math.min(1 << 20, server.maxPacketBytes / 4);
  }

  @Override
  public void send(Link link, Rows rows, Action action) throws SQLException {
    if (action.kind == Action.Kind.DELETE) {
      delete(link, rows, action);
    } else if (action.kind != Action.Kind.UPDATE) {
      write(link, rows, action, action.kind);
    } else if (upsertsAlike(action)) {
      write(link, rows, action, Action.Kind.UPSERT);
    } else {
      updateEach(link, rows, action);
    }
  }

  /**
   * MatrixOne's upsert finds a row by its primary key only, assigns no key column, and checks the
   * whole row.
   */
  private boolean upsertsAlike(Action update) {
    boolean wholeRow = layout.fields.stream().allMatch(field -> field.updatable);
    return update.key().isPrimary()
        && Arrays.stream(update.assigned).noneMatch(field -> layout.fields.get(field).inKey)
        && (wholeRow || (layout.keys.size() == 1 && !layout.serverJudges));
  }

  private void write(Link link, Rows rows, Action action, Action.Kind kind) throws SQLException {
    int[] all = layout.allFields();
    String text =
        sql.write(kind, "VALUES (" + Sql.repeat("?", all.length, ",") + ")", action.assigned);
    link.prepared(
        text,
        statement -> {
          int pendingRows = 0;
          long pendingBytes = 0;
          for (int row : action.rows) {
            if (pendingRows == statementRows
                || (pendingRows > 0 && pendingBytes + rows.bytes(row) > statementBytes)) {
              statement.executeBatch();
              pendingRows = 0;
              pendingBytes = 0;
            }
            bind(statement, 1, rows.values(row), all);
            statement.addBatch();
            pendingRows++;
            pendingBytes += rows.bytes(row);
          }
          return statement.executeBatch();
        });
  }

  private void updateEach(Link link, Rows rows, Action action) throws SQLException {
    String text =
        "UPDATE "
            + Sql.name(layout.table)
            + " SET "
            + Sql.each(layout.names(action.assigned), "%s = ?", ", ")
            + " WHERE "
            + layout.comparables(action.key()).stream()
                .map(column -> column + " = ?")
                .collect(joining(" AND "));
    for (int row : action.rows) {
      byte[] @Nullable [] values = rows.values(row);
      long found =
          link.prepared(
              text,
              statement -> {
                bind(
                    statement,
                    bind(statement, 1, values, action.assigned),
                    values,
                    action.key().fields);
                return statement.executeLargeUpdate();
              });
      requireCount(found, 1);
    }
  }

  private void delete(Link link, Rows rows, Action action) throws SQLException {
    int[] key = action.key().fields;
    String tuple = key.length == 1 ? "?" : "(" + Sql.repeat("?", key.length, ",") + ")";
    int most = key.length == 1 ? KeyLookup.MAX_LIST : MAX_TUPLES;
    for (int from = 0; from < action.rows.length; from += most) {
      int[] chunk =
          Arrays.copyOfRange(action.rows, from, Math.min(action.rows.length, from + most));
      String text =
          "DELETE FROM "
              + Sql.name(layout.table)
              + " WHERE ("
              + String.join(", ", layout.comparables(action.key()))
              + ") IN ("
              + Sql.repeat(tuple, chunk.length, ",")
              + ")";
      link.prepared(
          text,
          statement -> {
            int next = 1;
            for (int row : chunk) {
              next = bind(statement, next, rows.values(row), key);
            }
            return statement.executeLargeUpdate();
          });
    }
  }

  private int bind(PreparedStatement statement, int first, byte[] @Nullable [] values, int[] fields)
      throws SQLException {
    int next = first;
    for (int field : fields) {
      layout.fields.get(field).codec.binding.bind(statement, next++, values[field]);
    }
    return next;
  }

  static void requireCount(long reported, int sent) throws SQLException {
    if (reported != sent) {
      throw new SQLException(
          "the server reports " + reported + " rows where " + sent + " were sent");
    }
  }

  @Override
  public void touch(Link link) throws SQLException {
    link.execute(sql.insertNothing());
  }

  /** Does what the action would to no row, which proves the privileges. */
  public void touch(Link link, Action action) throws SQLException {
    String table = Sql.name(layout.table);
    if (action.kind == Action.Kind.UPSERT || action.kind == Action.Kind.REPLACE) {
      link.execute(sql.write(action.kind, sql.noRows(), action.assigned));
      return;
    }
    link.query("SELECT " + Sql.names(action.key().columns) + " FROM " + table + " WHERE 1 = 0");
    String change =
        action.kind == Action.Kind.DELETE
            ? "DELETE FROM " + table
            : "UPDATE "
                + table
                + " SET "
                + Sql.each(layout.names(action.assigned), "%s = %s", ", ");
    link.execute(change + " WHERE 1 = 0");
  }

  @Override
  public boolean lockTable(Link link) {
    return false;
  }
}
