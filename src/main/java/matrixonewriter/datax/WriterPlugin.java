package matrixonewriter.datax;

import static java.util.Objects.requireNonNull;

import com.alibaba.datax.common.plugin.RecordReceiver;
import com.alibaba.datax.common.spi.Writer;
import com.alibaba.datax.common.util.Configuration;
import java.net.URL;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import matrixonewriter.config.WriterConfig;
import matrixonewriter.config.WriterException;
import matrixonewriter.job.LoadJob;
import matrixonewriter.reader.ReaderSchema;
import org.jspecify.annotations.Nullable;

/** The plugin as DataX sees it. */
public final class WriterPlugin extends Writer {
  /**
   * How a task finds its job. DataX logs a task's configuration, so that holds only the job's id.
   */
  private static final Map<String, LoadJob> RUNNING = new ConcurrentHashMap<>();

  /** The job's half. */
  public static final class Job extends Writer.Job {
    private @Nullable LoadJob job;
    private boolean decimalComma;
    private @Nullable ReaderSchema reader;
    private final Thread onSignal = new Thread(this::close, "matrixonewriter-signal");

    /** Creates nothing: DataX skips {@link #destroy} if this throws. */
    @Override
    public void init() {
      refuseOldJar();
      WriterConfig config = new WriterConfig(getPluginJobConf().getInternal(), System.getenv());
      decimalComma = config.options.decimalComma;
      reader =
          new ReaderSchema(
              getPeerPluginName(), (Map<?, ?>) getPeerPluginJobConf().getInternal(), config);
      job = new LoadJob(config, reader, CommonColumn.dateFormats());
    }

    /**
     * Unzipping over 0.1.0 leaves its jar, whose classes DataX would mix with these. This uses only
     * the JDK, since any class of the writer's might be the old one.
     */
    private static void refuseOldJar() {
      URL old = Job.class.getResource("MatrixOneWriter.class");
      if (old != null) {
        throw new IllegalStateException(
            "An older matrixonewriter lies beside this one. Remove "
                + old.getPath().replaceAll("^file:|!/.*", ""));
      }
    }

    /** A dry run calls this and nothing else. */
    @Override
    public void preCheck() {
      init();
      if (!requireNonNull(reader).createMissingDatabases(true)) {
        job().dryRun();
      }
    }

    @Override
    public void prepare() {
      RUNNING.put(job().id, job());
      Runtime.getRuntime().addShutdownHook(onSignal);
      requireNonNull(reader).createMissingDatabases(false);
      job().prepare();
    }

    @Override
    public List<Configuration> split(int tasks) {
      job().split(tasks);
      List<Configuration> slices = new ArrayList<>();
      for (int task = 0; task < tasks; task++) {
        Map<String, Object> slice = new HashMap<>();
        slice.put("jobId", job().id);
        slice.put("task", task);
        slice.put("decimalComma", decimalComma);
        slices.add(Configuration.from(slice));
      }
      return slices;
    }

    @Override
    public void post() {
      job().finish();
    }

    @Override
    public void destroy() {
      close();
      try {
        Runtime.getRuntime().removeShutdownHook(onSignal);
      } catch (IllegalStateException e) {
        // The JVM is ending already, and the hook finds the job closed.
      }
    }

    private void close() {
      if (job != null && RUNNING.containsKey(job.id)) {
        job.close();
        RUNNING.remove(job.id);
      }
    }

    private LoadJob job() {
      return requireNonNull(job, "init has not run");
    }
  }

  /**
   * A task's half. It keeps DataX's default of no fail-over: a rerun would start at its first row.
   */
  public static final class Task extends Writer.Task {
    @Override
    public void init() {}

    @Override
    public void startWrite(RecordReceiver receiver) {
      Map<?, ?> slice = (Map<?, ?>) getPluginJobConf().getInternal();
      LoadJob job = RUNNING.get(String.valueOf(slice.get("jobId")));
      if (job == null) {
        throw new WriterException("the task's job has ended, or runs in another process");
      }
      job.runTask(
          Integer.parseInt(String.valueOf(slice.get("task"))),
          new RecordSource(receiver, Boolean.TRUE.equals(slice.get("decimalComma"))),
          rejection ->
              getTaskPluginCollector()
                  .collectDirtyRecord(new PlainRecord(rejection.values), null, rejection.reason));
    }

    @Override
    public void destroy() {}
  }
}
