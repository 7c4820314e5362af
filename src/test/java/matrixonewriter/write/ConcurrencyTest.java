package matrixonewriter.write;

import static java.util.Collections.emptyList;
import static java.util.Collections.emptySet;
import static java.util.Collections.singletonList;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.concurrent.TimeUnit;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriteMode;
import matrixonewriter.config.WriteOptions;
import matrixonewriter.schema.Column;
import matrixonewriter.schema.Index;
import matrixonewriter.schema.MysqlTypes;
import matrixonewriter.schema.Table;
import matrixonewriter.schema.TableFeatures;
import matrixonewriter.send.ColumnMapping;
import matrixonewriter.send.Layout;
import matrixonewriter.send.Route;
import matrixonewriter.send.RouteChoice;
import matrixonewriter.send.Routes;
import matrixonewriter.server.ServerInfo;
import matrixonewriter.server.ServerValues;
import matrixonewriter.value.Codecs;
import matrixonewriter.value.DateFormats;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a table's batches leave the direct route, or try more at once. There is no server. */
class ConcurrencyTest {
  private static final int ROWS = 100_000;

  private static Concurrency ofKeyedTable(boolean mayUseScratch) {
    Table table =
        new Table(
            new TableName("d", "t"),
            singletonList(Column.of("id", MysqlTypes.parse("int"))),
            singletonList(new Index(Index.PRIMARY, singletonList("id"))),
            emptyList(),
            emptyList(),
            TableFeatures.NONE);
    ServerInfo info = ServerValues.matrixOne();
    Layout layout =
        new Layout(
            table,
            table.keys,
            ColumnMapping.of(table.columnNames(), false),
            new Codecs(info.dialect, false, DateFormats.NONE, second -> 0),
            true);
    RouteChoice direct =
        new RouteChoice("", Route.DIRECT, RouteChoice.Locking.BY_LOAD, false, emptySet());
    return new Concurrency(
        new Routes(
            layout, direct, () -> mayUseScratch, WriteOptions.forExactCopy(WriteMode.INSERT), info),
        true,
        true);
  }

  @ParameterizedTest
  @CsvSource({
    "800, 50 60 70 80, true, DIRECT",
    "800, 50 900 50 900, true, DIRECT",
    "20, 80 80 80, true, DIRECT",
    "800, 50 500 600, true, SCRATCH",
    "800, 500 600 10 10, true, SCRATCH",
    "800, 500 600 700, false, DIRECT"
  })
  void onlyAKeyCheckThatStaysSlowEndsDirectLoads(
      long loadMillis, String commitMillis, boolean mayUseScratch, Route expected) {
    Concurrency concurrency = ofKeyedTable(mayUseScratch);
    for (String millis : commitMillis.split(" ")) {
      Timing timing = new Timing();
      timing.transactions = 1;
      timing.loadNanos = TimeUnit.MILLISECONDS.toNanos(loadMillis);
      timing.commitNanos = TimeUnit.MILLISECONDS.toNanos(Long.parseLong(millis));
      timing.lockedNanos = timing.loadNanos + timing.commitNanos;
      timing.busyNanos = timing.lockedNanos;
      concurrency.noteCost(concurrency.setting(), ROWS, timing);
    }
    assertEquals(expected, concurrency.route(concurrency.setting(), ROWS));
  }

  @ParameterizedTest
  @CsvSource({"false, 4", "true, 1"})
  void noTrialStartsOnceOtherSessionsWait(boolean othersWait, int atOnce) {
    Concurrency concurrency = ofKeyedTable(true);
    concurrency.noteBatch(concurrency.setting(), 1 << 20, 0, false);
    concurrency.noteSourceWaited();
    concurrency.noteBatch(concurrency.setting(), 1 << 20, TimeUnit.MINUTES.toNanos(1), othersWait);
    assertEquals(atOnce, concurrency.setting().atOnce);
  }

  @ParameterizedTest
  @CsvSource({"7, 6, 1", "9, 6, 4", "9, 20, 1", "26, 20, 4"})
  void aQuickDirectLoadWaitsLongerForItsTrial(long seconds, long megabytesASecond, int atOnce) {
    Concurrency concurrency = ofKeyedTable(true);
    concurrency.noteBatch(concurrency.setting(), 1 << 20, 0, false);
    concurrency.noteSourceWaited();
    concurrency.noteBatch(
        concurrency.setting(),
        seconds * megabytesASecond * 1_000_000,
        TimeUnit.SECONDS.toNanos(seconds),
        false);
    assertEquals(atOnce, concurrency.setting().atOnce);
  }

  @ParameterizedTest
  @CsvSource({"500, 16", "50 500, 1", "50 500 50 500, 1", "50 500 500, 16"})
  void oneStallIsNotTakenForASlowNetwork(String loadMillis, int atOnce) {
    Concurrency concurrency = ofKeyedTable(true);
    for (String millis : loadMillis.split(" ")) {
      concurrency.noteLoad(
          concurrency.setting(), 1_000_000, TimeUnit.MILLISECONDS.toNanos(Long.parseLong(millis)));
    }
    assertEquals(atOnce, concurrency.setting().atOnce);
  }
}
