package matrixonewriter.send;

import com.mysql.cj.jdbc.JdbcPreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Sql;
import matrixonewriter.server.SqlBuffer;
import matrixonewriter.server.TargetConnection;
import matrixonewriter.server.Trait;

/** Sends rows in statements. */
final class StatementSender {
  /** The server's parser is quickest below this, and the buffer stays small. */
  private static final int STATEMENT_BYTES = 1 << 19;

  private static final int JOINED_ROWS = 500;

  private final TargetConnection connection;
  private final Layout layout;
  private final Rows rows;
  private final WriteSql sql;
  private final int statementRows;
  private final int statementBytes;
  private final SqlBuffer buffer = new SqlBuffer();

  StatementSender(TargetConnection connection, Routes routes, Rows rows) {
    this.connection = connection;
    this.rows = rows;
    layout = routes.layout;
    sql = new WriteSql(layout);
    statementRows = routes.statementRows;
    // Escapes and hexadecimal digits can double a value.
    statementBytes = Math.min(STATEMENT_BYTES, routes.maxPacketBytes / 4);
  }

  void send(Action action) throws SQLException {
    if (sql.inserts(action)) {
      insert(action);
    } else if (action.kind == Action.Kind.DELETE) {
      for (Action chunk : action.chunks(KeyCondition.MAX_KEYS)) {
        chunk.requireFound(
            connection.execute("DELETE FROM " + layout.sqlName() + " WHERE " + among(chunk)));
      }
    } else if (joinsValues(action)) {
      for (Action chunk : bySize(action, JOINED_ROWS)) {
        ValuesTable.append(buffer.clear(), layout, rows, chunk.rows, involved(action));
        JoinedRows.inQuery(layout, buffer.toString())
            .apply(connection, chunk, rows, KeyCondition.ALWAYS);
      }
    } else {
      for (Action single : action.chunks(1)) {
        update(single);
      }
    }
  }

  private void insert(Action action) throws SQLException {
    // Only a SELECT clause is free of the fault, and it holds one row.
    boolean bySelect = layout.fields.stream().anyMatch(layout.quirks::valuesConvertTwice);
    Placeholders placeholders = new Placeholders(layout.fields);
    for (Action chunk : bySize(action, bySelect ? 1 : statementRows)) {
      // The driver would hold several copies of a large row.
      if (bySelect || rows.bytes(chunk.rows[0]) > statementBytes) {
        insertAlone(chunk, bySelect);
      } else {
        connection.prepared(
            sql.head(action) + placeholders.values + sql.tail(action),
            statement ->
                executeBatch(
                    statement.unwrap(JdbcPreparedStatement.class), placeholders, chunk.rows));
      }
    }
  }

  /** With rewriteBatchedStatements, the driver sends the batch as one statement. */
  private int[] executeBatch(
      JdbcPreparedStatement statement, Placeholders placeholders, int[] chosen)
      throws SQLException {
    for (int row : chosen) {
      placeholders.bind(statement, rows, row);
      statement.addBatch();
    }
    return statement.executeBatch();
  }

  private void insertAlone(Action single, boolean bySelect) throws SQLException {
    buffer.clear().sql(sql.head(single) + (bySelect ? "SELECT " : "VALUES ("));
    for (int field = 0, start = rows.start(single.rows[0]); field < layout.fields.size(); field++) {
      start =
          Literals.appendField(
              field == 0 ? buffer : buffer.sql(','), layout.fields.get(field), rows.buffer, start);
    }
    connection.execute(buffer.sql((bySelect ? " FROM dual" : ")") + sql.tail(single)));
  }

  private List<Action> bySize(Action action, int mostRows) {
    List<Action> chunks = new ArrayList<>();
    for (int from = 0, to = 0; from < action.rows.length; from = to) {
      for (long bytes = 0; to < action.rows.length && to - from < mostRows; to++) {
        bytes += rows.bytes(action.rows[to]);
        if (bytes > statementBytes && to > from) {
          break;
        }
      }
      chunks.add(action.forRows(Arrays.copyOfRange(action.rows, from, to)));
    }
    return chunks;
  }

  /** A statement for each row would cost MatrixOne a hundred times as much. */
  private boolean joinsValues(Action action) {
    return layout.dialect.has(Trait.TUPLE_LISTS_EXPAND)
        && (action.rows.length > 1 || layout.quirks.updateMishandlesPartitions)
        && Arrays.stream(involved(action))
            .mapToObj(layout.fields::get)
            .allMatch(ValuesTable::carries);
  }

  private static int[] involved(Action action) {
    return IntStream.concat(Arrays.stream(action.key().fields), Arrays.stream(action.assigned))
        .distinct()
        .toArray();
  }

  private void update(Action single) throws SQLException {
    sql.requireAssignable(single);
    if (layout.quirks.updateMishandlesPartitions) {
      throw new WriterException(
          "MatrixOne's UPDATE can store a row of the partitioned table "
              + layout.table.name
              + " twice. List every column, or let the job use a scratch table");
    }
    List<String> resets = sql.resets(single, "");
    if (resets.isEmpty() && single.assigned.length == 0) {
      return;
    }
    buffer.clear().sql("UPDATE " + layout.sqlName() + " SET " + String.join(", ", resets));
    for (int index : single.assigned) {
      Field field = layout.fields.get(index);
      buffer
          .sql(resets.isEmpty() && index == single.assigned[0] ? "" : ", ")
          .sql(Sql.name(field.column.name) + " = ");
      Literals.appendField(buffer, field, rows.buffer, rows.start(single.rows[0], index));
    }
    single.requireFound(connection.execute(buffer.sql(" WHERE " + among(single))));
  }

  private String among(Action action) {
    return KeyCondition.among(layout, action.key(), rows, action.rows);
  }
}
