package matrixonewriter.write;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import matrixonewriter.server.Threads;

/** A batch's place in its writer's order of commits. */
final class CommitOrder {
  private final CountDownLatch before;
  private final CountDownLatch done = new CountDownLatch(1);

  private CommitOrder(CountDownLatch before) {
    this.before = before;
  }

  static CommitOrder first() {
    return new CommitOrder(new CountDownLatch(0));
  }

  CommitOrder next() {
    return new CommitOrder(done);
  }

  /** Waits for the batch before this one, which ends within the bounds of its own retries. */
  void awaitEarlier() {
    awaitEarlier(Long.MAX_VALUE);
  }

  boolean awaitEarlier(long millis) {
    try {
      return before.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
  }

  void finish() {
    done.countDown();
  }
}
