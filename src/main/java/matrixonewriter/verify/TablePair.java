package matrixonewriter.verify;

import static java.util.stream.Collectors.toList;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import matrixonewriter.config.TableName;
import matrixonewriter.schema.Column;
import matrixonewriter.server.RowHandler;
import matrixonewriter.server.Server;
import matrixonewriter.server.Sql;
import matrixonewriter.server.Threads;
import matrixonewriter.server.Trait;
import matrixonewriter.source.Selection;
import matrixonewriter.source.Snapshot;
import matrixonewriter.source.SourceTable;
import matrixonewriter.source.TableReader;

/**
 * Some columns of a table and of its copy, read so that equal values get equal hashes. Nothing is
 * sorted, so the servers need not agree on an order.
 */
public final class TablePair {
  public final TableReader reader;

  final List<String> names;

  /** The places of the source's key among the columns. */
  final int[] key;

  private final Server target;
  private final TableName copy;
  private final List<ColumnReading> sourceColumns = new ArrayList<>();
  private final List<ColumnReading> targetColumns = new ArrayList<>();

  /** {@code columns} include the key. {@code copies} gives the target's column for each name. */
  public TablePair(
      Snapshot snapshot,
      SourceTable table,
      List<Column> columns,
      Server target,
      TableName copy,
      Function<String, Column> copies) {
    this.target = target;
    this.copy = copy;
    reader = new TableReader(snapshot, table);
    names = columns.stream().map(column -> column.name).collect(toList());
    List<Column> rowKey = table.table.rowKey();
    key = rowKey.stream().mapToInt(columns::indexOf).toArray();
    for (Column column : columns) {
      Column stored = copies.apply(column.name);
      ColumnPair pair = new ColumnPair(snapshot.source.engine.sql(), column, stored);
      // A caller may use a key as the server spelt it.
      boolean asIntegers =
          target.dialect().has(Trait.PRINTS_ONLY_INTEGERS_QUICKLY)
              && IntegerSpelling.suits(stored.type)
              && !rowKey.contains(column);
      sourceColumns.add(pair.source);
      targetColumns.add(asIntegers ? pair.target.asIntegers() : pair.target);
    }
  }

  /** Gives the number of rows. The columns are added to what the caller has selected. */
  public long scanSource(Selection selection, String condition, Consumer<Row> rows) {
    return reader.scan(selection, condition, handler(selection, rows));
  }

  /** See {@link TableReader#scanWhole}. */
  public long scanWholeSource(long most, Consumer<Row> rows) {
    Selection selection = new Selection();
    return reader.scanWhole(selection, most, handler(selection, rows));
  }

  /** Whether the copy has just the rows whose hashes a scan of the source has summed. */
  public boolean targetHolds(LongSummaryStatistics hashes) throws SQLException {
    LongSummaryStatistics stored = new LongSummaryStatistics();
    scanTarget(row -> stored.accept(row.hash));
    return stored.getCount() == hashes.getCount() && stored.getSum() == hashes.getSum();
  }

  private RowHandler handler(Selection selection, Consumer<Row> rows) {
    Row row = new Row(sourceColumns, key, selection);
    return values -> {
      row.read(values);
      rows.accept(row);
    };
  }

  /** A row's values are in the order of the columns. */
  public void scanTarget(Consumer<Row> rows) throws SQLException {
    scanTarget(new Selection(), rows);
  }

  /** The columns are added to what the caller has selected. */
  public void scanTarget(Selection selection, Consumer<Row> rows) throws SQLException {
    Row row = new Row(targetColumns, key, selection);
    RowHandler handler =
        values -> {
          row.read(values);
          rows.accept(row);
        };
    target.withRollback(connection ->
        connection.atLength(patient -> {
          patient.stream(selection.sql() + " FROM " + Sql.name(copy), handler);
          return true;
        }));
  }

  /** Reads both sides whole, at once. */
  public void scanBoth(Consumer<Row> sourceRows, Consumer<Row> targetRows) throws SQLException {
    CompletableFuture<Long> source =
        Threads.inBackground("verify-source", () -> scanWholeSource(Long.MAX_VALUE, sourceRows));
    try {
      scanTarget(targetRows);
    } finally {
      Threads.await(source);
    }
  }
}
