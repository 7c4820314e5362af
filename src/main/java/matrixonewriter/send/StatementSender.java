package matrixonewriter.send;

import static java.util.stream.Collectors.joining;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import matrixonewriter.server.Fault;
import matrixonewriter.server.Link;
import matrixonewriter.server.ServerInfo;
import matrixonewriter.server.Sql;
import org.jspecify.annotations.Nullable;

/** Sends rows as PreparedStatement batches, which the driver joins into multi-row statements. */
public final class StatementSender implements Sender {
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
    } else if (action.kind == Action.Kind.UPDATE) {
      updateEach(link, rows, action);
    } else {
      write(link, rows, action);
    }
  }

  private void write(Link link, Rows rows, Action action) throws SQLException {
    int[] all = layout.allFields();
    String text = sql.write(action.kind, sql.oneRow(), action.assigned);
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
      if (found == 0) {
        throw new SQLException("a row to update was removed meanwhile", Fault.TRY_AGAIN);
      }
    }
  }

  private void delete(Link link, Rows rows, Action action) throws SQLException {
    for (int[] chunk : KeyCondition.chunks(action.rows)) {
      KeyCondition.among(layout, action.key(), rows, chunk)
          .run(link, "DELETE", PreparedStatement::executeLargeUpdate);
    }
  }

  private int bind(PreparedStatement statement, int first, byte[] @Nullable [] values, int[] fields)
      throws SQLException {
    int next = first;
    for (int field : fields) {
      layout.fields.get(field).codec.bind(statement, next++, values[field]);
    }
    return next;
  }

  @Override
  public void touch(Link link) throws SQLException {
    link.execute(sql.insertNothing());
  }

  /** Does what the action would to no row, which proves the privileges. */
  public void touch(Link link, Action action) throws SQLException {
    String table = Sql.name(layout.table);
    if (layout.matrixOne) {
      link.query(
          "SELECT " + Sql.names(layout.keyFields().columns) + " FROM " + table + " WHERE 1 = 0");
    }
    if (action.kind == Action.Kind.UPSERT || action.kind == Action.Kind.REPLACE) {
      link.execute(sql.write(action.kind, sql.noRows(), action.assigned));
      return;
    }
    link.execute(
        action.kind == Action.Kind.DELETE
            ? "DELETE FROM " + table + " WHERE 1 = 0"
            : sql.updateNothing(action.assigned));
  }
}
