package matrixonewriter.server;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/** Tells every thread of a job that it has failed, and why. The first cause stays. */
public final class StopSignal {
  private final CountDownLatch raised = new CountDownLatch(1);
  private final AtomicReference<@Nullable Throwable> cause = new AtomicReference<>();

  public void raise(Throwable failure) {
    cause.compareAndSet(null, failure);
    raised.countDown();
  }

  public @Nullable Throwable cause() {
    return cause.get();
  }

  public void check() {
    Throwable failure = cause.get();
    if (failure != null) {
      throw new WriterException("the job has stopped", failure);
    }
  }

  void sleep(long millis) {
    try {
      raised.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      throw Threads.interrupted(e);
    }
  }
}
