package matrixonewriter.migration;

import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import matrixonewriter.config.WriterException;
import matrixonewriter.write.Rejection;
import org.jspecify.annotations.Nullable;

/** What has happened to one table so far. */
final class TableResult {
  final String table;
  final LongAdder read = new LongAdder();
  final LongAdder rejected = new LongAdder();
  volatile long deleted;
  double seconds;
  volatile boolean running;
  volatile boolean failed;
  volatile String outcome = "not started";
  private final AtomicReference<@Nullable String> firstReason = new AtomicReference<>();

  TableResult(String table) {
    this.table = table;
  }

  void reject(Rejection rejection) {
    firstReason.compareAndSet(null, rejection.reason);
    rejected.increment();
  }

  void failIfRejected() {
    if (rejected.sum() > 0) {
      throw new WriterException("rows were rejected, the first because " + firstReason.get());
    }
  }
}
