package matrixonewriter.job;

import static java.util.Objects.requireNonNull;

import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.server.Link;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.StopSignal;
import matrixonewriter.server.TableColumn;
import matrixonewriter.source.ReaderSchema;
import matrixonewriter.value.DateFormats;
import matrixonewriter.write.Rejection;
import matrixonewriter.write.Source;
import matrixonewriter.write.Tally;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One job from start to end. DataX's Job and Tasks are adapters over this. */
public final class LoadJob {
  private static final Logger LOG = LoggerFactory.getLogger(LoadJob.class);

  /** Outlasts a server's restart. */
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private static final Duration CLEAN_UP_PATIENCE = Duration.ofSeconds(15);
  private static final Duration STOP_GRACE = Duration.ofSeconds(5);

  /** The start in UTC, then enough chance to tell apart the jobs of one second. */
  public final String id =
      DateTimeFormatter.ofPattern("yyyyMMddHHmmss").format(LocalDateTime.now(ZoneOffset.UTC))
          + Long.toString(
              ThreadLocalRandom.current().nextLong(78_364_164_096L, 2_821_109_907_456L),
              Character.MAX_RADIX);

  private final WriterConfig config;
  private final StopSignal stop = new StopSignal();
  private final ReaderSchema reader;
  private final Retry retry;
  private final Setup setup;
  private final List<JobTask> tasks = new CopyOnWriteArrayList<>();
  private final JobLog log = new JobLog(id, () -> totals(task -> true));
  private volatile @Nullable RejectFile rejects;
  private volatile boolean succeeded;
  private long skippedAtPublish;
  private boolean closed;

  /** Touches nothing yet. */
  public LoadJob(WriterConfig config, ReaderSchema reader, DateFormats dates) {
    this.reader = reader;
    this.config = config;
    retry = new Retry(PATIENCE, config.secrets, stop);
    setup = new Setup(config, reader, dates, retry, id);
  }

  public void dryRun() {
    try {
      guard(
          () -> {
            connect();
            setup.dryRun();
          });
    } finally {
      release();
    }
  }

  /** With several tables, preSql waits for {@link #split}, which may yet refuse the job. */
  public void prepare() {
    guard(
        () -> {
          connect();
          if (config.destinations.size() == 1) {
            setup.prepare();
          }
        });
  }

  private void connect() {
    rejects = config.rejectDir == null ? null : new RejectFile(config.rejectDir, id);
    setup.connect(stop);
  }

  /** Makes one task for each of the reader's. */
  public void split(int count) {
    guard(
        () -> {
          int tables = config.destinations.size();
          if (tables > 1 && tables != count) {
            throw new WriterException(
                "table names "
                    + tables
                    + " tables, but the reader has "
                    + count
                    + " tasks; they pair by position, so the counts must match");
          }
          if (tables > 1) {
            setup.prepare();
          }
          List<JobTask> all = new ArrayList<>();
          Map<StatusTable, Map<Integer, TableName>> statusRows = new HashMap<>();
          for (int number = 0; number < count; number++) {
            Target target = setup.target(config.destinations.get(number % tables));
            StatusTable status = setup.statusTables.get(target.server);
            all.add(new JobTask(number, target, setup.outlet(target), status));
            if (status != null) {
              statusRows
                  .computeIfAbsent(status, unused -> new TreeMap<>())
                  .put(number, target.table.name);
            }
          }
          tasks.addAll(all);
          statusRows.forEach((status, rows) -> status.register(retry, rows));
          setup.servers.values().forEach(Server::spread);
          log.startProgress();
        });
  }

  /** Writes one task's records, and returns after its last commit. */
  public void runTask(int number, Source source, Consumer<Rejection> dirtyRecords) {
    JobTask task = tasks.get(number);
    RejectFile file = rejects;
    Consumer<Rejection> rejections =
        rejection -> {
          if (file != null) {
            file.add(task.target.table.name, task.target.layout.listed, rejection);
          }
          log.count(rejection);
          dirtyRecords.accept(rejection);
        };
    Target target = task.target;
    List<TableColumn> columns =
        target.layout.listed.stream().map(target.table::column).collect(Collectors.toList());
    guard(
        () ->
            task.run(
                reader.adapt(source, target.destination, columns),
                rejections,
                retry,
                stop,
                tasks.size() == 1));
  }

  /** Runs once every task has succeeded and errorLimit has been judged. */
  public void finish() {
    guard(
        () -> {
          stop.check();
          if (!tasks.stream().allMatch(JobTask::succeeded)) {
            throw new WriterException("the job was ended before all of its tasks had succeeded");
          }
          if (rejects != null) {
            rejects.close();
          }
          if (setup.publisher != null) {
            skippedAtPublish =
                setup.publisher.publish(
                    requireNonNull(tasks.get(0).status),
                    target -> totals(task -> task.target == target));
            LOG.info("Job {} has published its rows", id);
          }
          for (Target target : setup.targets) {
            new Script("postSql", config.postSql, target.destination)
                .run(target.server, retry, link -> catchUp(link, target));
          }
          setup.statusTables.values().forEach(status -> status.jobSucceeded(retry));
          succeeded = true;
        });
  }

  /** The last batch may have gone to another node, and postSql must see it. */
  private boolean catchUp(Link link, Target target) throws SQLException {
    if (target.server.info().matrixOne) {
      setup.outlet(target).sender.touch(link);
    }
    return true;
  }

  /**
   * Ends the job however far it got: stops its tasks, records the outcome, and leaves nothing
   * behind.
   */
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    Retry brief = new Retry(CLEAN_UP_PATIENCE, config.secrets, new StopSignal());
    if (!succeeded) {
      stop.raise(
          "the job failed outside the writer: in its reader, on errorLimit or by a signal; DataX's log has the cause");
      stopTasks();
      for (StatusTable status : setup.statusTables.values()) {
        tidy(() -> status.jobFailed(brief, String.valueOf(stop.reason())));
      }
    }
    if (setup.publisher != null) {
      setup.publisher.dropTables(brief);
    }
    release();
    log.summarize(
        succeeded, skippedAtPublish, retry.count(), rejects == null ? null : rejects.path);
  }

  /** Senders get a moment to end their statement and roll back; then their connections are cut. */
  private void stopTasks() {
    tasks.forEach(JobTask::interrupt);
    try {
      for (int round = 0; round < 2; round++) {
        long deadline = System.nanoTime() + STOP_GRACE.toNanos();
        for (JobTask task : tasks) {
          task.awaitEnd(deadline);
        }
        setup.servers.values().forEach(Server::interrupt);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void release() {
    if (rejects != null) {
      tidy(rejects::close);
    }
    setup.servers.values().forEach(Server::close);
  }

  private Tally totals(Predicate<JobTask> counted) {
    return tasks.stream().filter(counted).map(JobTask::totals).reduce(Tally.ZERO, Tally::plus);
  }

  /** Any failure stops the whole job, and reaches DataX without a secret in it. */
  private void guard(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      stop.raise(config.secrets.describe(e));
      throw config.secrets.clean(e);
    }
  }

  /** A failure while cleaning up must not hide the job's own. */
  private void tidy(Runnable work) {
    try {
      work.run();
    } catch (WriterException e) {
      LOG.warn("While ending job {}: {}", id, config.secrets.describe(e));
    }
  }
}
