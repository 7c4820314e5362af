package matrixonewriter.job;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import matrixonewriter.server.Sql;
import matrixonewriter.server.Threads;
import matrixonewriter.write.Rejection;
import matrixonewriter.write.RowCounts;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What an operator reads: progress while the job runs, and one summary at its end. */
final class JobLog {
  private static final Logger LOG = LoggerFactory.getLogger(JobLog.class);
  private static final long PROGRESS_SECONDS = 10;
  private static final int MAX_KINDS = 1000;
  private static final int SHOWN_KINDS = 5;
  private static final String RULE = Sql.repeat("!", 80, "");

  private final String jobId;
  private final Supplier<RowCounts> totals;
  private final Map<String, LongAdder> kinds = new ConcurrentHashMap<>();
  private final Map<String, LongAdder> rounded = new ConcurrentHashMap<>();
  private final LongAdder rejected = new LongAdder();
  private final ScheduledThreadPoolExecutor timer = Threads.timer("progress");
  private final long start = System.nanoTime();
  private @Nullable Future<?> progress;
  private long lastWritten;

  JobLog(String jobId, Supplier<RowCounts> totals) {
    this.jobId = jobId;
    this.totals = totals;
  }

  void startProgress() {
    progress =
        timer.scheduleAtFixedRate(
            this::progress, PROGRESS_SECONDS, PROGRESS_SECONDS, TimeUnit.SECONDS);
  }

  private void progress() {
    RowCounts now = totals.get();
    LOG.info(
        "Job {}: {} rows committed, {} rows/s; {} skipped, {} rejected",
        jobId,
        now.written,
        (now.written - lastWritten) / PROGRESS_SECONDS,
        now.skipped,
        rejected);
    lastWritten = now.written;
  }

  void count(Rejection rejection) {
    rejected.increment();
    kinds
        .computeIfAbsent(
            kinds.size() < MAX_KINDS ? rejection.kind : "other reasons", kind -> new LongAdder())
        .increment();
  }

  void countRounded(String column, long values) {
    rounded.computeIfAbsent(column, unused -> new LongAdder()).add(values);
  }

  /** {@code atPublish} is the change to the tasks' counts that publishing made. */
  void summarize(boolean succeeded, RowCounts atPublish, long retries, @Nullable Path rejectFile) {
    if (progress != null) {
      progress.cancel(false);
    }
    timer.shutdown();
    RowCounts all = totals.get().plus(atPublish);
    double seconds = (System.nanoTime() - start) / 1e9;
    StringBuilder summary =
        new StringBuilder(
            String.format(
                Locale.ROOT,
                "Job %s %s: %d rows written, %s%d skipped, %d rejected, %d retries, %.1f s, %.0f rows/s",
                jobId,
                succeeded ? "succeeded" : "failed",
                all.written,
                all.deleted == 0 ? "" : all.deleted + " deleted, ",
                all.skipped,
                rejected.sum(),
                retries,
                seconds,
                all.written / seconds));
    kinds.entrySet().stream()
        .sorted(Comparator.comparingLong(kind -> -kind.getValue().sum()))
        .limit(SHOWN_KINDS)
        .forEach(kind ->
            summary.append("\n  ").append(kind.getValue()).append(" x ").append(kind.getKey()));
    new TreeMap<>(rounded)
        .forEach((column, count) ->
            summary
                .append("\n  ")
                .append(count)
                .append(" x column ")
                .append(column)
                .append(": a value was rounded to fit"));
    LOG.info("{}", summary);
    if (rejected.sum() > 0) {
      String where =
          rejectFile == null ? "Set rejectDir to keep every such row" : "They are in " + rejectFile;
      if (succeeded) {
        LOG.warn(
            "\n{}\n  {} ROWS WERE REJECTED AND ARE NOT IN THE TABLE, although job {} succeeded.\n  {}. Set job.setting.errorLimit to fail such a job.\n{}",
            RULE,
            rejected,
            jobId,
            where,
            RULE);
      } else {
        LOG.warn("{} rows were rejected. {}", rejected, where);
      }
    }
  }
}
