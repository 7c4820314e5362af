package matrixonewriter.testing;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.stream.Collectors.toList;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import com.alibaba.datax.common.element.Record;
import com.alibaba.datax.common.plugin.TaskPluginCollector;
import com.alibaba.datax.common.spi.Writer;
import com.alibaba.datax.common.util.Configuration;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.slf4j.LoggerFactory;

/** Drives the packaged plugin through a job's life in DataX's order, in this JVM. */
public final class TestHost {
  private static ClassLoader pluginLoader;
  private static String pluginClass;

  public final Map<String, Object> parameter;
  private final List<Outcome.Dirty> dirty = Collections.synchronizedList(new ArrayList<>());
  private final StringBuffer log = new StringBuffer();
  private Runnable onDirtyRecord = () -> {};
  private long errorLimit = Long.MAX_VALUE;
  private String reader = "streamreader";
  private Map<String, Object> reading = Json.map();

  public TestHost(Map<String, Object> parameter) {
    this.parameter = parameter;
  }

  /** Sets writer parameters from keys and values in turn; null removes one. */
  public TestHost with(Object... pairs) {
    parameter.putAll(Json.map(pairs));
    parameter.values().removeIf(Objects::isNull);
    return this;
  }

  /** What the writer is told of its reader. The rows still come from the test. */
  public TestHost reader(String name, Map<String, Object> parameter) {
    reader = name;
    reading = parameter;
    return this;
  }

  public TestHost onDirtyRecord(Runnable action) {
    onDirtyRecord = action;
    return this;
  }

  public TestHost errorLimit(long records) {
    errorLimit = records;
    return this;
  }

  public Outcome run(Object[]... rows) {
    return run(asList(rows));
  }

  public Outcome run(Iterable<Object[]> rows) {
    return runTasks(singletonList(rows));
  }

  public Outcome runTasks(List<? extends Iterable<Object[]>> tasks) {
    return logged(() -> {
      Writer.Job job = newJob();
      job.init();
      try {
        job.prepare();
        write(job.split(tasks.size()), tasks);
        if (dirty.size() > errorLimit) {
          throw new IllegalStateException("errorLimit was passed");
        }
        job.post();
      } finally {
        job.destroy();
      }
      return null;
    });
  }

  public Outcome dryRun() {
    return logged(() -> {
      with("dryRun", true).newJob().preCheck();
      return null;
    });
  }

  /** Like DataX, it gives up at the first failure and leaves the other tasks running. */
  private void write(List<Configuration> slices, List<? extends Iterable<Object[]>> tasks)
      throws Exception {
    CompletableFuture<Void> end = new CompletableFuture<>();
    AtomicInteger running = new AtomicInteger(tasks.size());
    for (int index = 0; index < tasks.size(); index++) {
      Writer.Task task = (Writer.Task) create("$Task");
      task.setPluginJobConf(slices.get(index));
      task.setTaskPluginCollector(new Collector());
      log.append(slices.get(index).getInternal()).append('\n');
      Records records = new Records(tasks.get(index).iterator(), end::completeExceptionally);
      new Thread(
              () -> {
                try {
                  task.init();
                  task.prepare();
                  task.startWrite(records);
                  task.post();
                  if (running.decrementAndGet() == 0) {
                    end.complete(null);
                  }
                } catch (RuntimeException | Error e) {
                  end.completeExceptionally(e);
                } finally {
                  task.destroy();
                }
              },
              "host-task")
          .start();
    }
    end.get();
  }

  private Writer.Job newJob() throws Exception {
    Writer.Job job = (Writer.Job) create("$Job");
    job.setPluginJobConf(Configuration.from(parameter));
    job.setPeerPluginName(reader);
    job.setPeerPluginJobConf(Configuration.from(reading));
    return job;
  }

  private static Object create(String half) throws Exception {
    return loader().loadClass(pluginClass + half).getConstructor().newInstance();
  }

  static synchronized ClassLoader loader() throws IOException {
    if (pluginLoader == null) {
      Path folder = Folders.scratch();
      Folders.unzipPlugin(folder);
      List<URL> jars = new ArrayList<>();
      for (Path file : Folders.below(folder)) {
        if (file.toString().endsWith(".jar")) {
          jars.add(file.toUri().toURL());
        }
      }
      pluginLoader = pluginLoader(jars.toArray(new URL[0]));
      pluginClass =
          Json.MAPPER
              .readTree(folder.resolve("matrixonewriter/plugin.json").toFile())
              .get("class")
              .asText();
    }
    return pluginLoader;
  }

  /** Loads a plugin's jars, in this order, as DataX would. */
  public static URLClassLoader pluginLoader(URL[] jars) throws IOException {
    List<URL> shared = new ArrayList<>();
    for (Path jar : Installation.hostLibraries()) {
      shared.add(jar.toUri().toURL());
    }
    return new URLClassLoader(
        jars, new URLClassLoader(shared.toArray(new URL[0]), new HostLoader()));
  }

  private Outcome logged(Callable<Void> work) {
    dirty.clear();
    log.setLength(0);
    Logger logger = (Logger) LoggerFactory.getLogger("matrixonewriter");
    AppenderBase<ILoggingEvent> appender =
        new AppenderBase<ILoggingEvent>() {
          @Override
          protected void append(ILoggingEvent event) {
            log.append(
                event.getLevel()
                    + " "
                    + event.getFormattedMessage()
                    + ThrowableProxyUtil.asString(event.getThrowableProxy())
                    + "\n");
          }
        };
    appender.start();
    logger.addAppender(appender);
    StringWriter error = new StringWriter();
    try {
      work.call();
    } catch (Exception e) {
      e.printStackTrace(new PrintWriter(error));
    } finally {
      logger.detachAppender(appender);
    }
    return new Outcome(
        error.getBuffer().length() == 0 ? null : error.toString(),
        log.toString(),
        new ArrayList<>(dirty));
  }

  private final class Collector extends TaskPluginCollector {
    @Override
    public void collectDirtyRecord(Record record, Throwable cause, String reason) {
      List<Object> values =
          IntStream.range(0, record.getColumnNumber())
              .mapToObj(index -> record.getColumn(index).getRawData())
              .collect(toList());
      onDirtyRecord.run();
      dirty.add(new Outcome.Dirty(values, reason));
    }

    @Override
    public void collectMessage(String key, String value) {}
  }

  /** Shows the plugin only what DataX would, so that the rest must come from the zip. */
  private static final class HostLoader extends ClassLoader {
    HostLoader() {
      super(ClassLoader.getSystemClassLoader().getParent());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      if (name.startsWith("com.alibaba.datax.") || name.startsWith("org.slf4j.")) {
        return TestHost.class.getClassLoader().loadClass(name);
      }
      throw new ClassNotFoundException(name);
    }
  }
}
