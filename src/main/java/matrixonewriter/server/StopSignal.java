package matrixonewriter.server;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import matrixonewriter.config.WriterException;
import org.jspecify.annotations.Nullable;

/** Tells every thread of a job that it has failed, and why. The first reason stays. */
public final class StopSignal {
  private final CountDownLatch raised = new CountDownLatch(1);
  private final AtomicReference<@Nullable String> reason = new AtomicReference<>();

  public void raise(String why) {
    reason.compareAndSet(null, why);
    raised.countDown();
  }

  public @Nullable String reason() {
    return reason.get();
  }

  public void check() {
    String why = reason.get();
    if (why != null) {
      throw new WriterException(why);
    }
  }

  void sleep(long millis) {
    try {
      raised.await(millis, TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new WriterException("interrupted");
    }
  }
}
