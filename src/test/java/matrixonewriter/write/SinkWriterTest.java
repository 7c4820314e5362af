package matrixonewriter.write;

import static java.util.Arrays.asList;
import static java.util.Collections.emptyList;
import static java.util.Collections.emptySet;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import matrixonewriter.config.JdbcUrl;
import matrixonewriter.config.Login;
import matrixonewriter.config.Secrets;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriteMode;
import matrixonewriter.config.WriteOptions;
import matrixonewriter.config.WriterException;
import matrixonewriter.conflict.BatchPlan;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TableFeatures;
import matrixonewriter.send.ColumnMapping;
import matrixonewriter.send.Route;
import matrixonewriter.send.RouteChoice;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.ServerInfo;
import matrixonewriter.server.ServerValues;
import matrixonewriter.server.Sql;
import matrixonewriter.server.StopSignal;
import matrixonewriter.server.Threads;
import matrixonewriter.value.Codecs;
import matrixonewriter.value.DateFormats;
import org.junit.jupiter.api.Test;

/**
 * When a writer cuts its batches. The clock and the threads are the test's, and there is no server.
 */
class SinkWriterTest implements BatchConsumer, WriterContext.Listener {
  private final AtomicLong clock = new AtomicLong();
  private final ScheduledThreadPoolExecutor timer = Threads.timer("test");
  private final StopSignal stop = new StopSignal();
  private final List<String> batches = new ArrayList<>();
  private final List<Long> heapBytes = new ArrayList<>();
  private final List<String> reasons = new ArrayList<>();
  private RowCounts totals = RowCounts.ZERO;
  private int lostRows;

  private SinkWriter writer(long heap) {
    Table table =
        new Table(
            new TableName("d", "t"),
            asList(
                Column.of("id", MysqlTypes.parse("int")), Column.of("v", MysqlTypes.parse("text"))),
            emptyList(),
            emptyList(),
            emptyList(),
            TableFeatures.NONE);
    TargetTable target =
        new TargetTable(
            ServerValues.entry(table),
            ColumnMapping.of(table.columnNames(), false),
            WriteOptions.forExactCopy(WriteMode.INSERT),
            DateFormats.NONE);
    ServerInfo info = ServerValues.matrixOne();
    Secrets secrets = Secrets.of(null);
    Retry retry = new Retry(Duration.ZERO, secrets, stop);
    TableSink sink =
        new TableSink(
            new SinkPlan(
                target,
                new RouteChoice("", Route.DIRECT, RouteChoice.Locking.NONE, false, emptySet()),
                info),
            target.layout(new Codecs(info.dialect, false, DateFormats.NONE, second -> 0)),
            new Server(
                new Login(
                    new JdbcUrl("jdbc:mysql://127.0.0.1:1/d"),
                    "d",
                    "u",
                    null,
                    emptyList(),
                    secrets)),
            retry,
            new SinkRuntime(heap, Runnable::run, timer, clock::get));
    SinkWriter writer =
        new SinkWriter(new WriterContext("The test", sink, retry, stop, null, this), true, this);
    timer.shutdownNow();
    return writer;
  }

  private static void push(SinkWriter writer, int from, int to, String text) {
    IntStream.range(from, to)
        .forEach(id ->
            writer.write(
                RowKind.STORE, new Object[] {Integer.toString(id), text}, () -> "after " + id));
  }

  @Test
  void theFirstBatchIsSmallAndEachCarriesItsLastRowsPosition() {
    try (SinkWriter writer = writer(1 << 30)) {
      push(writer, 0, 3000, "a");
      assertEquals(3000, writer.flush().written);
    }
    assertEquals(asList("2048 after 2047", "952 after 2999"), batches);
  }

  @Test
  void aSlowSourcesRowsGoAfterASecond() {
    try (SinkWriter writer = writer(1 << 30)) {
      push(writer, 0, 2, "a");
      clock.addAndGet(TimeUnit.MILLISECONDS.toNanos(999));
      writer.sendIfOld();
      assertEquals(emptyList(), batches);
      clock.addAndGet(TimeUnit.MILLISECONDS.toNanos(1));
      writer.sendIfOld();
      assertEquals(singletonList("2 after 1"), batches);
    }
  }

  @Test
  void aBatchStaysWithinItsShareOfTheHeap() {
    try (SinkWriter writer = writer(10 << 20)) {
      push(writer, 0, 2000, Sql.repeat("x", 10_000, ""));
      assertEquals(2000, writer.flush().written);
    }
    assertTrue(Collections.max(heapBytes) < (1 << 20) + 11_000, heapBytes::toString);
  }

  @Test
  void aRefusedRowIsReportedAndCounted() {
    try (SinkWriter writer = writer(1 << 30)) {
      writer.write(RowKind.STORE, new Object[] {"seven", "a"}, null);
      assertEquals(1, writer.flush().rejected);
    }
    assertEquals(singletonList("column id (int): 'seven' is not a finite number"), reasons);
  }

  @Test
  void aRowThatNoBatchAccountsForFailsTheFlush() {
    lostRows = 1;
    try (SinkWriter writer = writer(1 << 30)) {
      push(writer, 0, 5, "a");
      assertEquals(
          "The test read 5 rows, but accounts for 4",
          assertThrows(WriterException.class, writer::flush).getMessage());
    }
  }

  @Override
  public void write(PendingBatch pending) {
    Batch batch = pending.batch;
    batches.add(batch.rows.count() + " " + (batch.position == null ? "" : batch.position.get()));
    heapBytes.add(batch.heapBytes());
    totals =
        totals
            .plus(batch.unsent())
            .plus(RowCounts.of(BatchPlan.insertAll(0, batch.rows.count() - lostRows), batch.rows));
  }

  @Override
  public RowCounts totals() {
    return totals;
  }

  @Override
  public void rejected(Rejection rejection) {
    reasons.add(rejection.reason);
  }

  @Override
  public void rounded(String column, long values) {
    reasons.add("rounded " + column);
  }

  @Override
  public void inDoubt(String records) {
    reasons.add(records);
  }
}
