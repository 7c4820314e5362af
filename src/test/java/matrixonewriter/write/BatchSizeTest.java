package matrixonewriter.write;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Sizing against a model of a server: a batch takes a fixed time, and a time for each row. */
class BatchSizeTest {
  private static final int ROW_BYTES = 140;
  private static final double MILLIS = 1e6;

  /** One job's view of the model. */
  private static final class Job {
    final BatchSize size = new BatchSize(200_000, 48 << 20, true);
    final Random noise;
    double rowMillis;
    int rows;
    double millis;

    Job(long seed, double rowMillis) {
      noise = new Random(seed);
      this.rowMillis = rowMillis;
    }

    void send(double fixedMillis, double waitedMillis, boolean othersWait) {
      for (rows = 1; !size.isFull(rows, rows * ROW_BYTES); ) {
        rows += 1 + rows / 100;
      }
      millis = (fixedMillis + rows * rowMillis) * (0.85 + 0.3 * noise.nextDouble());
      Timing timing = new Timing();
      timing.transactions = 1;
      timing.checkNanos = (long) (3 * MILLIS);
      timing.busyNanos = (long) (millis * MILLIS);
      timing.lockedNanos = timing.busyNanos;
      timing.lockWaitNanos = (long) (waitedMillis * MILLIS);
      size.learn(rows, rows * ROW_BYTES, timing, othersWait, 1);
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, 20);
  }

  /**
   * The share of the model's time that went into rows, while each commit adds to the fixed cost.
   */
  private static double usefulShare(Job job, double firstFixedMillis, boolean othersWait) {
    double total = 0;
    long rows = 0;
    for (int commits = 0; rows < 2_000_000 && commits < 10_000; commits++) {
      job.send(firstFixedMillis + 3 * commits, 1, othersWait);
      total += job.millis;
      rows += job.rows;
    }
    return rows * job.rowMillis / total;
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aFixedCostAboveTheLockTargetDoesNotShrinkBatches(int seed) {
    double share = usefulShare(new Job(seed, 0.03), 130, true);
    assertTrue(share > 0.2, "share " + share);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void norDoesOneAboveTheUsualTimeOfABatch(int seed) {
    double share = usefulShare(new Job(seed, 0.03), 2000, false);
    assertTrue(share > 0.5, "share " + share);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void twoJobsTakeLittleLongerTogetherThanInTurn(int seed) {
    double inTurn = 0;
    double together = 0;
    Job alone = new Job(seed, 0.03);
    for (int commits = 0, rows = 0; rows < 1_000_000; rows += alone.rows) {
      alone.send(130 + 3 * commits++, 1, false);
      inTurn += alone.millis;
    }
    Job[] rivals = {new Job(seed, 0.03), new Job(-seed, 0.03)};
    for (int commits = 0, rows = 0; rows < 1_000_000; commits++) {
      Job job = rivals[commits % 2];
      job.send(130 + 3 * commits, rivals[1 - commits % 2].millis, true);
      together += job.millis;
      rows += job.rows;
    }
    assertTrue(together < 1.3 * inTurn, together + " against " + inTurn);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anApplicationsWaitsStayShortThroughStalls(int seed) {
    Job job = new Job(seed, 0.003);
    for (int batch = 0; batch < 5; batch++) {
      job.send(30, 0, false);
    }
    int longLocks = 0;
    for (int batch = 0; batch < 200; batch++) {
      boolean stall = batch % 40 == 20;
      job.send(stall ? 600 : 30, stall ? 400 : 3, true);
      longLocks += !stall && job.millis > 200 ? 1 : 0;
    }
    assertTrue(longLocks <= 4, longLocks + " long locks");
  }

  @ParameterizedTest
  @CsvSource({"50, 14000, 16000", "100, 20000, 25000", "200, 25000, 30000"})
  void batchesOnASlowLinkGrowOnlyIfTheyQueueForTheTable(int lockedMillis, int least, int most) {
    BatchSize size = new BatchSize(200_000, 48 << 20, true);
    for (int rows : new int[] {2000, 14_000, 14_000, 14_000}) {
      Timing timing = new Timing();
      timing.transactions = 1;
      timing.lockedNanos = (long) (lockedMillis * MILLIS);
      timing.busyNanos = (long) (rows / 10 * MILLIS);
      size.learn(rows, rows * ROW_BYTES, timing, false, Concurrency.MAX_AT_ONCE);
    }
    assertTrue(!size.isFull(least, 0) && size.isFull(most, 0));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aBusySpellOfTheServerDoesNotLengthenBatches(int seed) {
    Job job = new Job(seed, 0.004);
    for (int batch = 0; batch < 30; batch++) {
      job.send(20, 3, batch > 1);
    }
    job.rowMillis *= 2.5;
    for (int batch = 0; batch < 6; batch++) {
      job.send(50, 3, true);
      assertTrue(batch == 0 || job.millis < 300, job.millis + " ms");
    }
  }
}
