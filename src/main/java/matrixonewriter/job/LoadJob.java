package matrixonewriter.job;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Predicate;
import matrixonewriter.config.TableName;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.reader.ReaderSchema;
import matrixonewriter.reader.Records;
import matrixonewriter.server.Retry;
import matrixonewriter.server.Server;
import matrixonewriter.server.StopSignal;
import matrixonewriter.value.DateFormats;
import matrixonewriter.write.RejectFile;
import matrixonewriter.write.Rejection;
import matrixonewriter.write.RowCounts;
import matrixonewriter.write.RunId;
import matrixonewriter.write.WriterContext;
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

  public final String id = RunId.next();

  private final WriterConfig config;
  private final ReaderSchema reader;
  private final StopSignal stop = new StopSignal();
  private final Retry retry;
  private final Servers servers;
  private final Targets targets;
  private final StatusTables statusTables = new StatusTables();
  private final List<JobTask> tasks = new CopyOnWriteArrayList<>();
  private final JobLog log = new JobLog(id, () -> totals(task -> true));
  private final List<String> doubts = new CopyOnWriteArrayList<>();
  private volatile @Nullable Publisher publisher;
  private volatile @Nullable RejectFile rejects;
  private volatile boolean succeeded;
  private RowCounts atPublish = RowCounts.ZERO;
  private boolean closed;

  /** Touches nothing yet. */
  public LoadJob(WriterConfig config, ReaderSchema reader, DateFormats dates) {
    this.config = config;
    this.reader = reader;
    retry = new Retry(PATIENCE, config.secrets, stop);
    servers = new Servers(config);
    targets = new Targets(config, reader, dates, servers, retry);
  }

  public void dryRun() {
    try {
      guard(() -> {
        connect();
        openStatusTables(config.statusTable, true);
        new Preparation(config, servers, targets, retry).dryRun();
      });
    } finally {
      release();
    }
  }

  /** With several tables, preSql waits for {@link #split}, which may yet refuse the job. */
  public void prepare() {
    guard(() -> {
      connect();
      if (config.destinations.size() == 1) {
        prepareTables();
      }
    });
  }

  private void connect() {
    rejects = config.rejectDir == null ? null : new RejectFile(config.rejectDir, id);
    publisher =
        config.publish == null
            ? null
            : new Publisher(config, config.publish, servers.all(), retry, id);
    reader.check();
    servers.connect(id, stop);
    if (publisher != null) {
      publisher.preSql.checkDialect();
    }
  }

  private void prepareTables() {
    openStatusTables(config.statusTable, false);
    new Preparation(config, servers, targets, retry).run(publisher);
    if (publisher != null && config.statusTable == null) {
      openStatusTables(publisher.privateStatusTable(), false);
    }
  }

  private void openStatusTables(@Nullable TableName name, boolean dryRun) {
    if (name != null) {
      statusTables.open(name, config, servers, retry, id, dryRun);
    }
  }

  /** Makes one task for each of the reader's. */
  public void split(int count) {
    guard(() -> {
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
        prepareTables();
      }
      List<JobTask> all = new ArrayList<>();
      for (int number = 0; number < count; number++) {
        Target target = targets.of(config.destinations.get(number % tables));
        all.add(new JobTask(number, target, statusTables.on(target.server)));
      }
      tasks.addAll(all);
      statusTables.register(all, retry);
      servers.all().forEach(Server::spread);
      log.startProgress();
    });
  }

  /** Writes one task's records, and returns after its last commit. */
  public void runTask(int number, Records source, Consumer<Rejection> dirtyRecords) {
    JobTask task = tasks.get(number);
    Target target = task.target;
    WriterContext.Listener listener = new TaskReports(target, log, rejects, doubts, dirtyRecords);
    guard(() -> {
      try {
        Records records = reader.adapt(source, target.listedColumns());
        task.run(records, listener, retry, stop, tasks.size() == 1, reader.readsFiles());
      } catch (RuntimeException e) {
        // DataX shows only the first failure, so that must name every task's records in doubt.
        stop.raise(e);
        stopTasks();
        throw e;
      }
    });
  }

  /** Runs once every task has succeeded and errorLimit has been judged. */
  public void finish() {
    guard(() -> {
      stop.check();
      if (!tasks.stream().allMatch(JobTask::succeeded)) {
        throw new WriterException("the job was ended before all of its tasks had succeeded");
      }
      if (rejects != null) {
        rejects.close();
      }
      if (publisher != null) {
        atPublish =
            publisher.publish(
                requireNonNull(tasks.get(0).status),
                target -> totals(task -> task.target == target));
        LOG.info("Job {} has published its rows", id);
      }
      for (Target target : targets.all()) {
        new Script("postSql", config.postSql, target.destination)
            .run(target.server, retry, target::catchUp);
      }
      statusTables.all().forEach(status -> status.jobSucceeded(retry));
      succeeded = true;
    });
  }

  /** Ends the job however far it got: stops its tasks, records the outcome, and leaves nothing. */
  public synchronized void close() {
    if (closed) {
      return;
    }
    closed = true;
    Retry brief = new Retry(CLEAN_UP_PATIENCE, config.secrets, new StopSignal());
    if (!succeeded) {
      stop.raise(
          new WriterException(
              "the job failed outside the writer: in its reader, on errorLimit or by a signal; DataX's log has the cause"));
      stopTasks();
      String error = failure().getMessage();
      if (!doubts.isEmpty()) {
        LOG.error("Job {}: {}", id, error);
      }
      statusTables
          .all()
          .forEach(status -> tidy(() -> status.jobFailed(brief, String.valueOf(error))));
    }
    if (publisher != null) {
      publisher.dropTables(brief);
    }
    release();
    log.summarize(succeeded, atPublish, retry.count(), rejects == null ? null : rejects.path);
  }

  /** Senders get a moment to end their statement and roll back; then their connections are cut. */
  private void stopTasks() {
    tasks.forEach(JobTask::interrupt);
    for (int round = 0; round < 2; round++) {
      long deadline = System.nanoTime() + STOP_GRACE.toNanos();
      if (tasks.stream().allMatch(task -> task.awaitEnd(deadline))) {
        return;
      }
      servers.all().forEach(Server::interrupt);
    }
  }

  private void release() {
    if (rejects != null) {
      tidy(rejects::close);
    }
    servers.all().forEach(Server::close);
  }

  private RowCounts totals(Predicate<JobTask> counted) {
    return tasks.stream()
        .filter(counted)
        .map(JobTask::totals)
        .reduce(RowCounts.ZERO, RowCounts::plus);
  }

  /** Any failure stops the whole job, and reaches DataX with its causes and without a secret. */
  private void guard(Runnable work) {
    try {
      work.run();
    } catch (RuntimeException e) {
      stop.raise(e);
      throw failure();
    }
  }

  private WriterException failure() {
    Throwable cause = requireNonNull(stop.cause());
    if (doubts.isEmpty()) {
      return config.secrets.clean(cause);
    }
    String cure =
        statusTables.all().isEmpty()
            ? "With statusTable set, the writer finds out by itself"
            : "The status rows show whether they landed";
    return config.secrets.clean(
        new WriterException(
            String.join("; ", doubts)
                + ": the commit was not confirmed. A task's earlier records are stored or reported, and no later one is. "
                + cure
                + ". Cause",
            cause));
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
